- talk: >-
    When we explored the questionnaire, we came away saying that each item measures one of five
    traits. Ask what result would have made us say otherwise. It is hard to name one, because we let
    the program load anything on anything, rotated until it looked tidy, and read the large numbers.
    Today we write the claim down first, and give it a chance to fail. Take a vote now on whether it
    will survive.

- point: We found 125 loadings, and spoke as if there were 25
  figure: confirming-zeros
  lines:
    - A confirmatory model fixes the blank cells at zero
    - We explore on half of the people, and test on the rest
  talk: >-
    The upper grid is what the analysis gave us, and the lower is what we said about it. Point at
    some pale cells that have vanished, such as the red one for N4. To leave them out is to make a
    hundred claims that we never tested. A model suggested by some people's answers will tend to
    suit those people, so we split the sample into halves of {eval}`f"{half:,}"`. Admit that we
    have already seen them all. In a real study the split comes before the first look.

- point: Every covariance must come from a route through the factors
  equation: '\operatorname{cov}(x_i, x_j) &= l_i\,\phi_{ab}\,l_j'
  lines:
    - Item i measures factor a, and item j factor b
    - ℓ is a loading, and φ the factors' correlation
    - ψ is the item's residual variance
  talk: >-
    Sketch two factors on the board, with an item under each, and trace the route: up one loading,
    across the correlation, and down the other loading. Multiply as you go. That is the only way in
    which two items may be related. Now count with the room. Twenty-five items have 325 variances
    and covariances. We have 25 loadings, 25 residual variances and 10 correlations to match them
    with, which leaves 265 ways to be wrong. The zeros also pin the axes down, so there is nothing
    to rotate.

- question: follow_the_arrows

- point: In the new half, the estimates look respectable
  figure: confirming-path
  lines:
    - Ovals are factors, and boxes are items
    - Arrows are loadings, and curves are correlations
  talk: >-
    This is the model fitted to the people whom we set aside. Every loading is positive, though O4
    is feeble: openness accounts for {eval}`f"{fit.communalities.O4:.0%}"` of it. Point at the curve
    from agreeableness to extraversion, {eval}`f"{fit.phi.A.E:.2f}"`. No two exploratory factors
    correlate beyond {eval}`f"{np.abs(np.triu(free.phi, 1)).max():.2f}"`. With cross-loadings
    forbidden, that curve is the only way to relate the two scales. Ask whether this diagram
    confirms the model. It cannot, since it shows only the best values if the model is true.

- point: But the model does not fit
  table: 'both = {"confirmatory": fit.fit_statistics.table'
  lines:
    - A true model has a chi-square near its df
    - 80 more claims, if true, would cost about 80
  talk: >-
    Read the top row first. The chi-square is about
    {eval}`f"{fit.fit_statistics.chi_square / 265:.0f}"` times its degrees of freedom, and the CFI
    is far from 0.95. Then have the room subtract the rows. The zeros add 80 degrees of freedom, and
    about {eval}`f"{round(fit.fit_statistics.chi_square - free.fit_statistics.chi_square, -2):,.0f}"`
    to the chi-square. If someone asks why 80 and not 100, twenty of the zeros could be had by
    rotation alone. Settle the opening vote: the five traits are there, but the pale cells were not
    zeros.

- point: Stripes in the residuals mark items with a second trait
  figure: confirming-residuals
  lines:
    - A cell is a real correlation less the model's
    - Follow N4, on sadness, under the E items
  talk: >-
    Each cell is a real correlation less the model's. If the model were right, the whole square
    would be nearly white. Ask where the colour is: mostly between the scales, and not within them.
    Run along the row for N4, which is about sadness. It turns red under the extraversion items,
    reaching {eval}`f"{fit.residuals.N4.E2:.2f}"` with E2. Sad people are less outgoing than the
    model allows. Ask the room which arrow they would add to the diagram.

- point: A modification index predicts the gain from freeing one zero
  figure: confirming-parabola
  talk: >-
    Let us try that arrow, back in the first half, since we are exploring again. Each dot is a whole
    fit, with the new loading held at one value. Our model is at the top right, at zero. The dots
    lie close to a parabola, and a parabola is known from its slope and curvature at one point. So
    the fit at zero predicts where the bottom is, and how deep. It predicts a gain of
    {eval}`f"{row.mi:.0f}"`, and really freeing the loading gains {eval}`f"{gain:.0f}"`. A program
    can do that for all 400 candidates at once.

- question: repairs_in_a_fresh_sample

- point: The largest of many indices is partly luck
  figure: confirming-luck
  lines:
    - Simulated studies of a model that is exactly true
    - The dashed line is a gain of 1 for each parameter
  talk: >-
    There is nothing to repair in this model, so every repair is a mistake. Yet in the upper line
    the first one gains {eval}`f"{falls.iloc[1, 0]:.1f}"` on average, which anyone would call
    significant. It was the best of many tries. Take the same repairs to fresh people, and we get
    the lower line, which is what any useless parameter earns. Ask which line a paper reports if it
    has only one sample.

- point: The questionnaire's repairs hold up in the other half
  table: 'real = search(model, first, second)'
  lines:
    - The fall in chi-square from each repair in turn
    - =~ adds a loading, and ~~ links two residuals
  talk: >-
    So are our repairs luck too? This is why we kept half of the people. The left column chose the
    repairs, and the right column had no say. Together they gain
    {eval}`f"{gains.sum().iloc[1] / gains.sum().iloc[0]:.0%}"` as much there, so these faults are
    real. The first is our old pair, anger and irritation. The lesson is not that indices always
    mislead. They mislead most in small samples and nearly true models, and fresh data tell us which
    case we have.

- point: Nested models are compared by subtraction
  equation: '\Delta\chi^2 &='
  lines:
    - The simpler model adds claims to the fuller one
    - If those claims are true, Δχ² is about Δdf
    - For models that are not nested, use the AIC or BIC
  talk: >-
    Agreeableness and extraversion correlated highly, so might they be one trait? Merging them makes
    four more claims. The simpler model can never fit better, and so its being worse proves nothing.
    The question is how much worse. Four true claims would seldom cost more than 9.5, and these cost
    {eval}`f"{merged.compare(fit).chi_square:.0f}"`. We keep two traits. Add the caution that this
    test supposes the fuller model to be true, so we would not have trusted a close call.

- question: the_cost_of_equal_loadings

- point: Lopsided ratings need an estimator that knows they are ratings
  table: '"share rejected": [each.fit_statistics'
  lines:
    - A true model, with loadings of 0.7, cut into three ratings
    - MLR corrects the test and errors for heavy tails
    - WLSMV fits the polychoric correlations
  talk: >-
    These are 40 simulated studies in which half of the items are hard to agree with, and half easy.
    A good method would find loadings of 0.7, and reject one study in twenty. Ordinary maximum
    likelihood does neither. Many people expect the robust version to cure that, so point at the
    second row. It changes only how chance is judged, and here the correlations themselves are
    distorted. The last row models the thresholds, and gets both right. With five or more ratings
    that are not lopsided, the choice usually matters much less.

- question: better_items_same_mistake

- point: One mistake passes with poor items, and fails with good
  figure: confirming-cut-offs
  lines:
    - Two factors that correlate 0.8, fitted as one
    - No sampling error, and only the loadings change
  talk: >-
    The model is equally wrong all the way across. At the left the items are poor, and all three
    indices approve: with loadings of 0.35 the CFI is {eval}`f"{verdicts.cfi[0.35]:.3f}"`. Move
    right, and two of the curves enter the shaded regions. At 0.8 the CFI is
    {eval}`f"{verdicts.cfi[0.8]:.3f}"`. Noisy items have small correlations, and leave little to
    miss. Ask what a journal that enforces the cut-offs is rewarding here. Other mistakes can behave
    the opposite way, so simulate the one that worries you.

- point: A model is tested only where it could have failed
  lines:
    - State the model first, and test it on fresh people
    - A repair chosen from the data needs a new test
    - Choose the estimator by the data, and not by the fit
    - Read the loadings and residuals beside the indices
  talk: >-
    Our model failed, and we learnt more from where it failed than a pass would have taught us. Ask
    what we could have said if it had passed. Only that it had survived: another model may imply the
    same covariances, and good fit does not show that a factor deserves its name. Then ask which of
    our conclusions outlive the misfit. The sorting of the items does. The size of the correlations
    between the traits probably does not.
