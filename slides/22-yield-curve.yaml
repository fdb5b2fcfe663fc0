- talk: >-
    Until now we have standardised almost without thinking. Today we meet data for which the units
    are the whole point. You need no finance: I will explain the little that we use. By the end, a
    loading will be a movement in interest rates, and a component will have a price in dollars.

- point: A yield curve can differ in height, in tilt and in bend
  figure: yields-curves
  talk: >-
    A government pays one rate to borrow for a month, and another to borrow for ten years. The length
    of the loan is its maturity, along the bottom. Each line joins the ten rates of one real month
    in the United States. Ask the room to describe how the lines differ, without numbers. You will
    hear higher, steeper and humped. Write those words on the board. A bank that holds all these
    loans wants to know whether it has ten things to worry about, or only a few.

- point: The rates share one long rise and fall
  figure: yields-history
  talk: >-
    Here are the shortest and the longest rate through time. If we give the ten rates to PCA as they
    stand, one component takes {eval}`f"{pcafa.pca(yields, 1, scale=False).variance.share.PC1:.0%}"`
    of the variance. Is that a discovery? Trace the hill with your hand. It mostly says that 1980 was
    not like 1950. Notice also how much more jagged the blue line is than the orange, because we
    shall want to keep that fact.

- point: Wandering series make a large component out of nothing
  table: 'first.to_frame("median share of PC1")'
  lines:
    - Simulated tables of ten unrelated series
  talk: >-
    To see how little that proves, we simulated tables of ten series with no connection at all. Each
    just adds a random step every month. A fair share for one component would be a tenth. On the
    levels, it typically takes {eval}`f"{first['levels']:.0%}"`, since any two things that drift seem
    to move together or in opposition. On the monthly changes it takes
    {eval}`f"{first['changes']:.0%}"`. So from now on we analyse changes, which are also what makes a
    bondholder gain or lose.

- question: longer_wandering

- point: The spreads differ, and the difference is a fact worth keeping
  table: 'changes.std().round().astype(int)'
  lines:
    - Standard deviations of the monthly changes
    - r1 is the one-month rate; r120 is the ten-year rate
    - A basis point is a hundredth of a percentage point
  talk: >-
    These are the standard deviations of the monthly changes. Compare the top with the bottom: the
    shortest rate moves about twice as far as the longest. When one column was in years and another
    in pounds, such a difference was an accident, and we divided it out. Here all ten have the same
    unit, and we want to keep as much movement in that unit as we can. So we centre, we do not
    scale, and we decompose the covariance matrix.

- point: With covariances, a loading is a movement in basis points
  equation: 'x &= \sum_j y_j u_j'
  lines:
    - x is one month's changes; u is an eigenvector
    - y is a score; f is that score in standard deviations
    - The loadings, √λ u, are the moves when f rises by 1
  talk: >-
    The first line says that a month is a mixture of the eigenvectors, with the scores as the amounts.
    In the second we move the score's standard deviation across, onto the eigenvector, and that makes
    it a loading. Warn the room that loadings are no longer correlations, and can be far above one.
    When the first component rises by a standard deviation, the one-month rate goes up
    {eval}`f"{fit.loadings.PC1.r1:.0f}"` basis points, and the ten-year rate
    {eval}`f"{fit.loadings.PC1.r120:.0f}"`.

- point: The curve shifts, tilts and bends
  figure: yields-shapes
  talk: >-
    Have the room count how often each line crosses zero. Blue never does, so all the rates rise
    together, though not equally. That is called the level, even though we are analysing changes.
    Orange crosses once, pushing short rates down and long ones up. Green crosses twice, and sets the
    middle against the ends. Compare the words on the board. These three hold
    {eval}`f"{fit.variance.cumulative.PC3:.1%}"` of the movement, and need no rotation. One caution:
    variables along a line, with smoothly fading correlations, tend to give these shapes whatever
    they measure.

- question: one_months_move

- point: One component keeps under half of the ten-year rate
  table: 'choice.table[["minimum", "weakest"]]'
  lines:
    - For each k, the smallest share kept of any one rate
  talk: >-
    Kaiser's rule would stop at one component, and that sounds fine, for it holds
    {eval}`f"{fit.variance.share.level:.1%}"` of the total. But read the first row. The ten-year rate
    keeps only {eval}`f"{choice.table.minimum[1]:.1%}"`. Why is it always the weakest? It is the
    quietest column, and most of the others are short rates, so a covariance analysis pays it little
    attention. If we insist on 85% of every rate, go down the column until we have it. That takes
    three.

- point: A portfolio's variance is the sum of its squared exposures
  equation: 'w^\top S w ='
  lines:
    - w holds the dollars gained for a basis point of each rate
    - S is the covariance matrix of the changes
    - The bracket is the exposure, in dollars, to a component
  talk: >-
    Now for money. When its rate rises a bond loses value, and a longer bond loses more. So a month's
    gain is a weighted sum of the ten changes, and on the left is its variance. On the right we ask,
    for each component, how many dollars a move of one standard deviation would bring. That is the
    exposure. Why are there no cross terms? Because the components are uncorrelated. Stress that it
    is the squares that add, and that the sum runs over all ten components.

- question: risk_after_a_hedge

- point: Hedge twice, and the risk left is in the small components
  table: 'risk.round().astype(int)'
  lines:
    - Standard deviations, in dollars a month
  talk: >-
    We own a million dollars of five-year bonds. In the top row, three components account for nearly
    all the actual risk. Then we borrow and sell one-year bonds, just enough to cancel the level. With
    ten-year bonds too, we cancel the slope. Cover the last column, and ask how risky the bottom row
    is. It looks almost safe. Uncover it: {eval}`f"{risk.actual.iloc[2]:,.0f}"` dollars a month. We
    removed what the large components could see, and kept what they could not. A plain regression on
    the same two bonds leaves somewhat less.

- point: Three wild years supply more than half of the level's variance
  figure: yields-scores
  talk: >-
    Covariances favour restless columns, and they favour restless rows as well. This is the first
    score, month by month. The shaded band is only
    {eval}`f"{len(turbulent) / len(changes):.0%}"` of the months, but each month counts by its
    square, so the band gives {eval}`f"{turbulent.sum():.0f}"`% of the variance. Ask which years our
    one figure for risk describes. It would have been much too gloomy in the 1950s, and much too
    cheerful in 1980.

- question: shapes_in_a_lake

- point: When one unit means the same in every column, keep it
  lines:
    - Use covariances when one unit matters equally everywhere
    - Analyse the changes of a series that wanders
    - Squared exposures add up to a portfolio's variance
    - The most volatile columns and rows get the most say
  talk: >-
    We asked in how many ways the curve moves, and the answer is mostly three. But remember the
    hedged portfolio: components that are small for the table can be nearly everything for your own
    question. Our hedges were also judged on the very months that they were fitted to. The last
    exercise fits them on the early years and tries them on the later ones. Guess first whether they
    will last.
