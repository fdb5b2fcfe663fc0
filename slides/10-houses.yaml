- talk: >-
    Suppose that you have run a PCA of nine columns about housing in California. Kaiser's rule says
    three components. The rule of 80% says three as well. Hands up if you would now write three in
    your report, and go home. Most of us would. Today we look at what that report would have left
    out, measure the loss in years, and find a short formula that explains it.

- point: Three components keep the prices, and wipe out the ages
  figure: houses-maps
  talk: >-
    Each dot is a neighbourhood. The left column is the census, and the right is what we can rebuild
    from three components. Start with the top pair, the value of the houses. The costly coast and
    the cheap interior are both there, and you would struggle to tell the maps apart. Now the bottom
    pair, the age of the houses. Ask the room where the old districts are, using only the map on the
    right. They cannot say, for almost the whole state has become middle-aged.

- point: The nine columns are three blocks and a loner
  figure: houses-correlations
  talk: >-
    Let the room find the blocks, and explain each. The big one is four totals, and a larger
    neighbourhood has more of everything. Value goes with income. Latitude runs against longitude,
    simply because the state slants across the map. That leaves the bottom row, age, with only weak
    ties to the totals. Did the usual checks warn us? Age has an adequacy of
    {eval}`f"{adequacy.msa['age']:.3f}"`, which is better than the table's
    {eval}`f"{adequacy.overall:.3f}"`. They gave no warning about it at all.

- point: The fourth eigenvalue just misses Kaiser's line
  figure: houses-scree
  talk: >-
    Three points stand clear of the dashed line, one for each block, and together they explain
    {eval}`f"{table.cumulative[3]:.1%}"`. So two rules agree. But put your finger on the fourth
    point, at {eval}`f"{table.eigenvalue[4]:.3f}"`. Does it look like one of the flat tail to its
    right? It stands well above them. Ask for guesses about what it holds. And remind the room that
    the share explained is an average over nine variables, so we do not yet know how any one of them
    has fared.

- question: the_one_not_reported

- point: The average looks healthy while age is mostly missing
  figure: houses-minimum
  talk: >-
    Stand at three components, and look at the gap between the curves. Eight variables each keep
    more than four fifths of their variance, and age keeps
    {eval}`f"{choice.table.minimum[3]:.1%}"`. One step to the right, the weakest variable has
    {eval}`f"{choice.table.minimum[4]:.1%}"`. People sometimes object that the threshold is
    arbitrary, so slide a ruler up and down the picture. Anywhere within that long jump, the answer
    is four. For these data the choice of threshold hardly matters.

- point: From three components, old and new districts look alike
  figure: houses-age
  lines:
    - The typical error is s√(1−h²)
    - s is the standard deviation, and h² the communality
  talk: >-
    This is what a low communality looks like. A perfect copy would follow the diagonal, as the
    right panel nearly does. The left cloud is almost flat: whatever the true age, we guess
    something near the middle. The errors have the share of the variance that was not held, and we
    take a square root to get back to years. With three components we miss by
    {eval}`f"{miss[k_classical]:.1f}"` years, and with four by {eval}`f"{miss[choice.k]:.1f}"`.
    Guessing the mean everywhere would miss by {eval}`f"{houses.age.std():.1f}"`. The upright stripe
    is there because the published ages were capped.

- question: error_in_minutes

- point: The four components are size, position, wealth and age
  figure: houses-loadings
  talk: >-
    We have rotated the four components so that they are easier to read, which changes no
    communality. Match each name to its column. They are the three blocks and the loner from the
    correlation matrix. Now count the dark cells in each column: four, two, two and one. Is size
    four times as important as age? Or did the census just happen to count size in four ways? The
    next slide shows what that count does.

- point: Measure a theme more often, and its eigenvalue grows
  equation: '\lambda = 1 + (m - 1)r'
  lines:
    - m is the number of variables in a block
    - r is their correlation with one another
    - The block is taken to be unrelated to all the rest
  talk: >-
    Derive this on the board, since it takes one line. Multiply the correlation matrix by a vector
    with ones for the block and zeros elsewhere. Each row of the block adds its own 1 to the
    correlations with its partners, and every other row gives nothing. So that sum is an eigenvalue.
    Now ask what happens when a theme is measured only once. The second term vanishes, and we get
    exactly 1, however much the theme matters.

- point: That one formula comes close to all four eigenvalues
  table: 'pd.DataFrame({"formula": guess'
  talk: >-
    Our blocks are not perfectly tidy, so we put in the average size of the correlations within
    each. Compare the two columns, row by row. For age the formula gives exactly 1. Why is the real
    one a little lower, and the real one for size a little higher? Age has weak ties to the totals,
    so some of its variance has moved into the first component. That small leak is all that it took
    to put age on the wrong side of Kaiser's line.

- question: which_theme_comes_first

- point: With many variables, the average is a poorer guard still
  figure: crows-curves
  lines:
    - 123 variables on genes in crows, quoted from the paper
  talk: >-
    This is the paper's largest example, with 123 variables on gene expression in crows. We do not
    have the data, so these curves are only quoted from its tables. On the right, four components
    explain {eval}`f"{crows.AverVar[4]:.1%}"`, and leave one variable with
    {eval}`f"{crows.MinVar[4]:.1%}"`. Ask what it would cost the average to lose one variable
    entirely. Less than one percentage point. The weakest variable crosses the threshold only at
    seven components, and then narrowly. Here Kaiser's rule also keeps seven.

- question: reading_a_low_communality

- point: An eigenvalue counts repetition, and not importance
  lines:
    - Two rules can agree, and both lose a variable
    - A lone, unrelated variable has an eigenvalue near 1
    - Rebuild the rows to see a loss in its own units
    - The choice of columns shapes the components
  talk: >-
    Go back to the show of hands at the start. Two rules agreed, but both were looking at the same
    eigenvalues, and those reflect how often each theme was measured. So look at the smallest
    communality, and turn it into years or dollars before you decide that you can bear the loss. And
    remember that somebody chose these columns. With rooms per household in place of total rooms,
    the same neighbourhoods give other components, as one of the exercises shows.
