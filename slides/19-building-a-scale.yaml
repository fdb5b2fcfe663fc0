- talk: >-
    Nobody who uses a questionnaire wants a table of loadings. They want one number for each person,
    and they will make decisions with it. Write 4.2 and 4.8 on the board. These are two people's
    scores for agreeableness, each the mean of five ratings from 1 to 6, with the reversed item
    turned round. Ask who would bet that the second person will come out higher again next week.
    Today we work out the size of the error, although each person answered only once.

- point: Two scores that look different may well change places
  figure: scale-two-people
  lines:
    - Two people, each with two standard errors to either side
  talk: >-
    The histogram is everybody, and our two people are above it. Each bar reaches two standard
    errors of measurement to either side. Drop your hands from the ends of one bar to the histogram:
    it covers more than half of the people. Ask whether anyone wants to withdraw their bet. This is
    a respectable scale, whose reliability would pass in most journals. By the middle of the lecture
    we shall be able to draw these bars ourselves.

- point: The variance of a sum is the total of all these cells
  figure: scale-covariances
  lines:
    - Five variances, and twenty covariances
    - Call their total V
  talk: >-
    Almost everything today comes from this square, the covariances of the five items. To get the
    variance of the sum, add up every cell. Students usually add only the diagonal, so recall the
    variance of x plus y, with its two covariances. The diagonal is darkest, but it is outnumbered.
    Ask how many cells of each kind there would be with ten items: ten and ninety. What the items
    share piles up faster than what they do not.

- question: a_scale_of_dice

- point: Judge an item against the rest, and not against the total
  table: 'belonging = pd.DataFrame(index=six.columns)'
  lines:
    - Five real items, and one simulated die
  talk: >-
    We have slipped a die in among the real items. Read its row. By its correlation with the total
    it passes the usual rule of 0.3, merely because it is part of that total. Take it out of the
    total, and it is exposed. Every real item drops as well, so the first column flatters them all.
    Ask which real item is weakest. It is A1, the reversed one. Keep that in mind for when we are
    tempted to drop items.

- point: Reliability is the correlation between two repeats
  figure: scale-twice
  lines:
    - A score is a true score plus an error
    - Reliability is the true share of the variance
  talk: >-
    Imagine asking someone again and again, with their memory wiped in between. Their average is
    their true score, and true here means only repeatable. These simulated people were measured
    twice. The two scores have the true part in common and nothing else, so their correlation is
    the true share of the variance. Warn the room not to square it. Then raise the difficulty: our
    people answered once. Where could we find a repeat? Wait for someone to say the other items.

- point: Alpha fills the diagonal with the average covariance
  equation: '\alpha &= \frac{p^2 \bar c}{V}'
  lines:
    - p items, whose sum has the variance V
    - c with a bar is the mean cell off the diagonal
    - It assumes that the items' errors are uncorrelated
  talk: >-
    Think of the square again. If the errors are unrelated, they sit only on the diagonal, and every
    other cell is true variance. We cannot see the true part of the diagonal, so we fill it with the
    average of the others. That is the top line, and the rest is algebra. For agreeableness,
    {eval}`f"{alpha(C):.0%}"` comes out true. Unequal items make that an underestimate. The
    remainder is error: multiply the score's standard deviation by the root of one less alpha, and
    double it, and we have the bars of the opening picture.

- question: the_error_of_one_score

- point: Omega lets each item have its own loading
  equation: '\omega &= \frac{\big(\sum_i l_i\big)^2}'
  lines:
    - ℓ is a loading, and ψ a uniqueness
    - Add the loadings first, and then square
  talk: >-
    Alpha treats the items as equally good, but their loadings here run from
    {eval}`f"{found.items.loading.min():.3f}"` to {eval}`f"{found.items.loading.max():.3f}"`. So use
    the factor model. In a sum, the factor is multiplied by the total of the loadings, and its
    variance by the square of that. The unique variances merely add. Ask what doubling the items
    does to each part: four times, and twice. Students expect omega to differ greatly from alpha.
    With one factor it is usually only a little higher.

- point: Enough items will give a high alpha, however weakly related
  figure: scale-length
  lines:
    - r is the average correlation between items
  talk: >-
    Now for the ways in which alpha is misread. Run along the dashed line at 0.8, and stop at each
    dot. Four items that correlate 0.5 get there. So do twelve at 0.25, and thirty-six at 0.1, which
    are hardly related at all. Ask whether alpha is lying about the long scale. It is not, for that
    sum really is reliable. The mistake is to take alpha for a description of the items. Never
    report it without their number.

- point: A high alpha does not show that there is one factor
  figure: scale-two-factors
  talk: >-
    Both scales are invented. On the left, ten items measure one thing. On the right, five measure
    one thing, and five measure something wholly unrelated. Read the two alphas. They are the same,
    because alpha averages the cells and never sees their pattern. Ask what a middling score on the
    right-hand scale says about a person. They could be high on either trait and low on the other.
    Count the factors first, and compute alpha afterwards.

- point: Shared errors lower the reliability, and raise alpha and omega
  table: 'errors = pd.DataFrame(columns=["reliability", "alpha", "omega"]'
  lines:
    - Five invented items, each with a loading of 0.5
    - In the second row, a passing mood affects three
  talk: >-
    In the top row the assumptions hold, and all three figures agree. Now let something put some
    people in a bad mood just before three of the questions. The mood will be gone next time, so the
    real reliability falls. But it makes those items correlate, and both coefficients count that as
    true. Point out that changing to omega is no protection. Ask for the cheapest way to a high
    alpha. It is to ask one question five times.

- question: pruned_and_tried_again

- point: Dropping the worst-looking items only seems to be free
  figure: scale-pruning
  lines:
    - Simulated studies of 50 people
    - All twelve items are equally good
  talk: >-
    Read from left to right, as items are thrown away. The upper line is what the researchers see,
    and at eight items they report {eval}`f"{reported[8]:.2f}"`, so they think that four were dead
    weight. The lower line is the truth, which has gone from {eval}`f"{real[12]:.2f}"` to
    {eval}`f"{real[8]:.2f}"`. They chose the lucky items, and then measured the luck. A die should
    certainly go. But choose in one sample and report from another, and remember that A1 is our
    only guard against people who agree with everything.

- point: A general factor can lie behind several group factors
  figure: scale-hierarchy
  lines:
    - g is general, and each d is the rest of a group factor
    - Multiply along the arrows to go from left to right
  talk: >-
    Many tests have parts, and report a total too. The pupils' verbal, visual and speed factors all
    correlate, so we explain that as we explain any correlations, by a factor behind them. That is
    the left-hand drawing. The right-hand one is the same model, with each group factor split into
    its general part and a remainder. We redraw it because those four are uncorrelated, and their
    variances can be added. Stress that fitting three correlations with three loadings is no
    evidence that g exists.

- point: The total is reliable, but less than half of it is general
  figure: scale-shares
  lines:
    - Omega hierarchical is the first bar
    - Omega total is all but the last bar
  talk: >-
    Here is the variance of the total of the nine tests, cut into its sources. Have the room work
    out both omegas from the bars. They answer different questions. Omega total asks how much is
    common to any tests at all, and it is high. Omega hierarchical asks how much is the one thing
    that the total claims to measure, and it is under a half. Ask whether they would send parents
    one score or three.

- point: With similar items, factor scores hardly beat a sum
  figure: scale-weights
  lines:
    - Simulated studies of six items
  talk: >-
    Surely weighting the better items more must beat adding them up? On the right, where the items
    range from poor to excellent, it does. On the left the items are alike, as in most finished
    scales. There the best weights gain almost nothing, and in a small study the noise in estimating
    them costs more than that. A sum has one further virtue. It depends only on your own answers,
    and not on who else happened to be in the study.

- point: How many people you need depends most on the loadings
  figure: scale-people
  lines:
    - Simulated studies of three factors
    - Above the dashed line, the factors are recovered
  talk: >-
    Ask which rules of thumb the room has heard. Someone will say ten people for each item. Now find
    where each curve crosses the dashed line. With loadings of 0.8, the smallest study is already
    there. With loadings of 0.4 and three items to a factor, it takes about
    {eval}`f"{needed.loc[3, 0.4]:,}"` people. Then compare that weakest curve in the two panels. The
    longer questionnaire needs fewer people, so the rule points the wrong way. To plan a study,
    simulate it.

- point: Every score has an error, so say how large it is
  lines:
    - Reliability is the repeatable share of a score's variance
    - Alpha describes the sum, and does not count factors
    - Choose items in one sample, and report from another
    - A scale fit for groups may be too rough for one person
  talk: >-
    Go back to 4.2 and 4.8 on the board. Their difference is smaller than its own standard error, so
    the bet was a poor one, although the same scale would serve for comparing two large groups.
    Leave the room with two cautions. Reliability depends on the people as well as the items, so
    compute it in your own sample. And a scale can repeat itself perfectly while measuring the wrong
    thing, which is the question of validity.
