- talk: >-
    Most tables have more columns than anybody can take in. Today is about two things that we can do
    with such a table: shorten it, and try to explain it. There is no algebra in this lecture. We
    shall look at pictures of real data, first with two columns, then three, then sixty-four, and the
    idea will be the same each time. If you can see why one shadow is better than another, you
    already have most of it.

- point: Two marks, but nearly one direction
  figure: look-marks
  lines:
    - Each black dot is a child
    - The report has room for one number
  talk: >-
    Fifteen children, two tests, and a report with room for only one number. Ask the room what they
    would put there. Somebody will say the average, and somebody the more important test. Take both
    answers, and then point at the shape: the dots make a long cloud, because a child who is good at
    one test tends to be good at the other. If I tell you how far along that cloud a child is, you
    can guess both marks quite well. So what we want is the line that runs the long way through it.

- point: A score says how far along the best line a child lies
  figure: look-marks
  lines:
    - The solid line is the first principal component
    - It keeps {eval}`f"{line.variance['share']['PC1']:.1%}"` of the spread
    - The rest lies along the dashed line
  talk: >-
    Follow one grey stroke from a black dot to its small blue dot. The child has slid onto the line
    by the shortest route, and where they land is their score. Of all the lines we could draw, this
    one leaves the blue dots most spread out. Now find the child at the lower right, with the longest
    stroke. What has their score failed to tell us? That they did much worse at words than their
    sentences would suggest. That is what the second component records, and it is what we lose.

- question: share_of_the_first

- point: A cloud casts many shadows, and PCA finds the widest
  figure: look-shadow
  talk: >-
    Now three columns, so the cloud hangs in space, and a shadow on the wall gives each point two
    numbers. These are three shadows of the very same cloud. Before saying what it is, ask whether
    anybody recognises it. The one on the right is California: the points are districts, placed where
    they lie on the globe. PCA knew no geography. It simply chose the wall on which the shadow is most
    spread out. The direction that it threw away is the curve of the Earth.

- point: Nearly all the spread is not the same as nearly all you need
  figure: look-shadow
  lines:
    - 'Length of the state: {eval}`f"{held[''PC1'']:.1%}"`'
    - 'Width of the state: {eval}`f"{held[''PC2'']:.1%}"`'
  talk: >-
    Look again at the middle picture, and read out the figure above it. If a paper told you that it
    had kept that much, you would be impressed. But it is a streak, and you could not find a town on
    it. The width of the state is a very small part of the spread, and it is the part that makes a
    map. People often hear a share of the variance as a share of what matters. It only measures
    distance, and knows nothing of your purpose.

- question: potholes_in_a_road

- point: A picture is the average, plus some of each pattern
  figure: look-recipe
  lines:
    - Blue adds ink, and red removes it
    - The amounts are the picture's scores
  talk: >-
    A small picture is a row of sixty-four numbers, one for the ink in each pixel. We cannot see that
    cloud, but it has long directions too, and we can draw each one as a pattern. Start at the bottom
    left with the average of all the digits, a grey blur. Add some of the first pattern, then the
    second, then the third, and a six appears. Ask what would change if we wanted a three. The
    patterns would not: they belong to the whole collection. Only the three amounts would.

- point: The first few components give the shape, and the rest the detail
  figure: look-digits
  lines:
    - Ten of 64 keep {eval}`f"{every.variance['cumulative']['PC10']:.0%}"` of the spread
    - Twenty keep {eval}`f"{every.variance['cumulative']['PC20']:.0%}"`
    - Digits from Alpaydin and Kaynak (CC BY 4.0)
  talk: >-
    The top row is what people wrote, and each row below is rebuilt from more components. Go down the
    rows, and have people raise a hand when they could read every digit. The hands will not all go up
    together, and that is the lesson. There is no row at which the copies suddenly become right. How
    many to keep is a judgement, and it depends on whether you want to read the digit or to recognise
    the handwriting. We shall come back to that judgement many times.

- point: In the best shadow, like lands near like
  figure: look-map
  talk: >-
    Here every picture is placed by just its first two scores. Find the zeros at the top, the threes
    on the left and the fours on the right. Nobody told PCA which digit was which. We added the labels
    afterwards. Now read the two axes: this shadow keeps well under half of the spread. And look at
    the grey dots, the other five digits, many of them heaped in the middle. PCA looks for spread, and
    not for groups. Digits that overlap here may be far apart in a direction that we cannot see.

- question: overlap_in_a_shadow

- point: Factor analysis asks what could have made the correlations
  figure: look-factors
  talk: >-
    Now a different question. These are nine tests taken by schoolchildren, and each cell says how
    closely two of them go together. Point at the dark block in the middle. Why should a child who is
    good at sentences be good at words? Perhaps both draw on one ability that we cannot measure. That
    is a factor, one of the circles. We have only the grid, and work backwards to the arrows. We asked
    for three factors, and the method found the groups. Notice the question marks: the names are ours,
    and other causes could leave the same grid.

- question: traces_of_a_factor

- point: PCA shortens a table, and factor analysis tries to explain it
  lines:
    - A table is a cloud, with a dimension for each column
    - PCA keeps the cloud's longest directions
    - A large share may still miss what you need
    - A factor is a hidden cause, and may be wrong
  talk: >-
    Ask everybody to tell a neighbour, in one sentence, what the map of California had in common with
    the handwritten six. Both were the same move: find the directions in which the rows differ most,
    and keep those. That can always be done, whether or not it is useful. Factor analysis makes a
    claim about why, and a claim can fail. Next time we take a bank's table of clients, and ask
    whether there is anything in it to shorten.
