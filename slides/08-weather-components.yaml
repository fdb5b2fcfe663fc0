- talk: >-
    For the next few lectures we take one published paper, by Gniazdowski, and redo it. It has a
    complaint against the usual ways of choosing the number of components, and it has a remedy.
    Today we find out what the complaint is, and then try the remedy on data that its author did not
    choose. Keep one question in mind: when a summary explains most of the variance, whose variance
    is that?

- point: A standard rule kept three components, and lost the time of day
  figure: weather-week
  lines:
    - Hourly weather in New York
    - Under each name is the share of its variance kept
  talk: >-
    These are some days of weather in New York. Grey is what was recorded, and blue is what we get
    back from three components, the number that Kaiser's rule chose. Look at temperature: the two
    lines travel together. Now run down the strips, and tell me which variable has been treated
    worst. It is the bottom one. The clock is a sawtooth, and the blue line barely stirs. Nothing in
    the rule would have told us so. We want a rule that notices.

- point: Most of the paper's weather variables have little in common
  figure: weather-correlations
  talk: >-
    Now to the paper's own weather. Its {eval}`f"{weather.n:,}"` records are private, but it prints
    this matrix, and that gives us everything in a PCA except the scores. Find the dark cells.
    Temperature shares {eval}`f"{R.temperature.dew_point**2:.0%}"` of its variance with the dew
    point, and {eval}`f"{R.temperature.visibility**2:.0%}"` with visibility. Then read along the
    bottom row, where the time of day is related to almost nothing. Ask the room how much reduction
    they expect from a table so pale. We should hope for only a modest one.

- point: A variable keeps the sum of its squared loadings
  equation: 'h_i^2 = l_{i1}^2'
  lines:
    - Each term is a squared loading of variable i
    - k is the number of components kept
    - h² is the communality, the share of the variable held
  talk: >-
    Square a loading, and you have the share of one variable that one component holds. Why may we
    simply add these shares? Wait for the answer: the components are uncorrelated, so none of them
    counts the same variance twice. Notice that we are adding along a row of the loadings, for one
    variable. The usual slip is to add down a column, which gives an eigenvalue. With all the
    components kept, every row comes to 1.

- point: Each variable is brought in at its own pace
  figure: weather-growth
  talk: >-
    Each line is one variable, and it climbs as we keep more components. Temperature starts near the
    top, so one component is nearly enough for it. The two winds leap at the second. Now follow
    pressure: it has {eval}`f"{held.PC2.pressure:.1%}"` with two components, and
    {eval}`f"{held.PC3.pressure:.1%}"` with three. The height of each step is a squared loading. Ask
    the room where they would stop, if they had promised to look after all seven. Leave their answer
    on the board, because we shall come back to it.

- question: loading_from_running_sums

- point: A correlation is the cosine of an angle
  figure: weather-angles
  talk: >-
    Here is a way to see all this. Give every variable an arrow of length 1. On the left, dew point
    and temperature correlate strongly, so their arrows nearly agree. Drop the dotted line, and it
    lands at the correlation. On the right the correlation is negative, so the angle is more than a
    right angle, and the line lands behind the start. What angle would mean no correlation? A right
    angle. The rows of the loadings place all seven arrows at their proper angles at once, but they
    need seven dimensions to do it.

- point: The circle shows shadows, and a short one is a lost variable
  figure: weather-circle
  talk: >-
    We cannot draw seven dimensions, so we draw the shadows on the first two. Hold a pen above the
    desk and tilt it: the pen keeps its length while its shadow shrinks. The squared length of a
    shadow is the communality, and the time of day has {eval}`f"{held.PC2.time_of_day:.1%}"` of
    itself here. Angles can deceive too. The two winds look {eval}`f"{wind_seeming:.0f}"` degrees
    apart, and the real arrows are {eval}`f"{angles.wind_speed.wind_direction:.0f}"` degrees apart.
    They part in a direction that we have not drawn.

- point: The eigenvalues do not settle how many to keep
  figure: weather-scree
  talk: >-
    Ask for a show of hands on where the elbow is. There is no good answer, because the line never
    levels off. Kaiser's rule takes the three points above the dashed line. The rule of half the
    variables also says three, while the rule of 80% says four. We could argue about which to
    believe, but look at what they have in common. Is there a variable's name anywhere on this plot?
    None of these rules can see what happens to any one variable.

- point: A share of explained variance is an average over the variables
  table: 'three.loc["average"] = three.mean()'
  lines:
    - Squared loadings, with their sums and averages
  talk: >-
    These are the squared loadings on three components. Go to the bottom row, where we have averaged
    each column. Those averages are exactly the shares of explained variance, since a column adds up
    to its eigenvalue. So when we say that two components explain {eval}`f"{held.PC2.mean():.1%}"`,
    we are quoting an average. Now add the first two entries for the time of day: it gets
    {eval}`f"{held.PC2.min():.1%}"`. A class can have a respectable average mark while one student
    has learned nothing.

- question: behind_a_share

- point: Replace the average by the minimum
  equation: '\min_i'
  lines:
    - The bracket is the communality of variable i
    - Keep the smallest k for which the weakest one passes
    - The paper's threshold is just over one half
  talk: >-
    This is the paper's whole proposal, and we call it the minimum-communality rule. Add one
    component at a time, look at whichever variable is doing worst, and stop when it has enough. Why
    just over a half? So that we keep more of each variable than we throw away. Ask whether the rule
    could ever fail to stop. It cannot, since with every component kept each sum is 1. And it needs
    only the loadings, so it costs next to nothing.

- point: Three components bring every variable over the line
  figure: weather-minimum
  talk: >-
    The upper curve is what explained variance looks at, and the lower one is what the new rule
    looks at. At two components the average has crossed the line, while the weakest variable is
    still on the floor. At three, in the ring, everyone is across. Compare that with the answer on
    the board. Kaiser also said three, but now we have a guarantee: no variable keeps less than
    {eval}`f"{choice.table.minimum[3]:.1%}"`. Ask what a threshold of 0.6 would do. The curve is
    nearly flat just there, so it would cost two more components.

- question: enough_for_the_weakest

- point: In New York it takes a fourth component to save the clock
  figure: nyc-minimum
  talk: >-
    Redoing a paper's sums tests its arithmetic. To test its idea we go back to New York, after
    removing one record with a wind of {eval}`f"{observed.wind_speed.max():,.0f}"` miles per hour.
    Kaiser's three components hold only {eval}`f"{in_nyc.table.minimum[3]:.0%}"` of the time of day,
    which is what we saw on the first slide. The fourth eigenvalue missed the cut-off by
    {eval}`f"{1 - replica.eigenvalues[4]:.3f}"`. That is typical. A variable related to almost
    nothing lives in components with eigenvalues near 1, just where Kaiser's rule cuts, so whether
    it survives is luck.

- question: months_go_round

- point: Ask what happens to the weakest variable
  lines:
    - A variable is an arrow, and we keep its shadow
    - Explained variance is an average, and can hide a loss
    - The minimum-communality rule protects every column
    - It cannot tell whether a column was a sensible one
  talk: >-
    Whenever you read that some components explain so much of the variance, ask for the smallest
    communality. That habit is the thing to take away. But remember the months in the last question.
    Our own time of day and wind direction go round in circles too, and the rule protects them just
    as they were coded. Nor has it told us that three causes drive the weather. It has compressed a
    table. Next time we try to give the components names.
