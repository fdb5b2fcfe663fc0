- talk: >-
    What happens to PCA when we have a few dozen rows and thousands of columns? It still runs, and it
    still draws a handsome picture. The first half of today is about when to believe that picture.
    In the second half we put components to work on rows that they have never seen. If time is
    short, the slide on new scores is a good place to begin a second lecture.

- point: Like cancers lie together, though PCA never saw the labels
  figure: wide-scores
  talk: >-
    Each point is a sample of cancer cells grown in a laboratory. There are {eval}`n` of them, with
    thousands of genes measured in each. The colours were added afterwards. Point out the leukaemias
    on the left, the kidney cancers on the right, and the melanomas hanging below. Ask for a show of
    hands: who is convinced? Then ask what else could make clusters in such a table. We shall look
    at two suspects, chance and the laboratory.

- point: Three rows lie on a plane, however many columns they have
  figure: wide-plane
  talk: >-
    Start with some geometry. Here are three samples, measured on three genes. A flat sheet passes
    through all of them, and through their mean. Would a fourth gene change that? Would a thousand?
    No, so two components describe three rows perfectly. In the same way {eval}`n - 1` components
    rebuild our whole table, and would rebuild random numbers just as well. There is a gift in this.
    We can get all the components from a small matrix that compares rows with rows, the Gram matrix,
    and never form the huge one.

- point: Wide noise has eigenvalues far above their true value of 1
  figure: wide-noise
  talk: >-
    This is simulated noise, in a table the size of ours. Every direction truly has a variance of
    one. Ask where one would be on this axis: far off to the left. The reason is simple. The variance
    of thousands of columns has to be shared among only {eval}`n - 1` components, so they average
    {eval}`f"{p / (n - 1):.0f}"`. Kaiser's rule would keep the lot. But see how sharply the curve
    ends on the right. Noise has an edge, and we can calculate it.

- point: The shape of the table tells us where the noise ends
  equation: 'a &= (1 - \sqrt\gamma)^2'
  lines:
    - γ = p / (n − 1), for p columns and n rows
    - Noise of variance 1 has its eigenvalues from a to b
    - The cells must be independent, with equal variances
  talk: >-
    Gamma says how wide the table is. The result is Marchenko and Pastur's, and we take it on trust.
    Try it aloud with a gamma of nine: the root is three, so the upper edge is sixteen. An eigenvalue
    has to beat that to be interesting. For the real genes, after allowing for their average variance,
    {eval}`int((whole.eigenvalues > b * genes.var().mean()).sum())` eigenvalues are past the edge.
    Parallel analysis, which simulates the noise, keeps {eval}`rules["parallel_analysis"].k`. So our
    opening picture is not chance.

- question: which_study_beats_noise

- point: A real component that is too weak disappears in the noise
  figure: wide-threshold
  lines:
    - One direction, planted in simulated noise
    - The dashed line is at 1 + √γ
    - A squared cosine of 1 would be the true direction
  talk: >-
    Now we plant one real direction in simulated noise, with a gamma of nine, and turn up its variance
    from left to right. Left of the dashed line, the top panel stays at the edge of the noise. The
    bottom panel says that the fitted direction has almost nothing in common with the true one. The
    threshold is one plus the root of gamma. Even beyond it, go to ten on the axis: the eigenvalue is
    about double the truth, and the direction is less than half right. More rows would help. More
    columns of noise would hurt.

- point: A batch effect can take over the first component
  figure: wide-batch
  lines:
    - Real samples, with a planted batch effect
  talk: >-
    Have we found two new kinds of cancer? No, we planted this. We chose half of the real samples at
    random, and shifted each gene by the same error in all of them, as a different day in the
    laboratory might. Those errors add up over thousands of genes, to a variance of about
    {eval}`f"{p * shift**2 / 4:,.0f}"`, where the first real component has
    {eval}`f"{values[0]:.0f}"`. No test against noise will object, because this is not chance. So
    colour your scores by batch. Centring each batch repairs this one. Will it always?

- question: planning_the_batches

- point: Held-out cells find the true k, and held-out rows do not
  figure: wide-validation
  talk: >-
    Can cross-validation choose the number of components? This table was simulated with three. For the
    orange line we hold out a row, compute its scores, and rebuild it. The error never turns up. Ask
    where the cheating is: the row was used to predict itself. For the blue line we get the scores
    from half of its cells, and predict the other half. Now a useless component does harm. On the real
    genes such a rule keeps {eval}`rules["cross_validation"].k`, so helping to predict is a much
    lower bar than having a name.

- point: New rows score nearer the centre than the fitted rows did
  figure: wide-shrinkage
  lines:
    - Two halves of one table of simulated noise
  talk: >-
    The circles and the triangles are two halves of the same simulated noise. We fitted to the
    circles, and scored the triangles with the same means and weights. Why the huddle? A component is
    a weighted sum of the fitted rows, so each circle is partly being compared with itself, and
    matches its own noise perfectly. A new row gets no such bonus. Strong components shrink much less
    than this. Still, do not call a new sample an in-between case just because it lands nearer the
    middle.

- point: A new row can be far along the components, or far from them
  equation: 'T^2 &= \frac{y_1^2}{\lambda_1}'
  lines:
    - y are the row's scores, and λ their variances
    - x is the centred row, and UUᵀx is its rebuilt copy
    - T² measures along the components; Q measures off them
  talk: >-
    Hold up a sheet of paper: that is the space of the components. A point can be on the paper but out
    near its edge. That is the usual pattern in an unusual dose, and T squared measures it, counting
    each score in its own standard deviations. Or a point can hover above the middle of the paper.
    Its scores are quite ordinary, but it holds something that the components cannot rebuild. That is
    Q. We need both.

- question: along_or_off_the_component

- point: One spoilt reading shows in Q, and not in T²
  figure: wide-outliers
  lines:
    - Spectra of meat, made public by Tecator
    - From its Infratec Food and Feed Analyzer
  talk: >-
    These are new data: real spectra of chopped meat, each with a hundred readings of how much light
    was absorbed. We fitted four components, and then spoilt one reading in one new sample. It stays
    within that column's usual range, so a check of each column would pass it. Find it at the top
    left. The dashed limits are set so that about one ordinary row in a hundred crosses each. A real
    sample has crossed too. Should we delete it? A flag only tells us to go and look.

- point: The components that predict fat are not the first ones
  figure: wide-regression
  lines:
    - PLS is partial least squares
    - Spectra from a Tecator Infratec Food and Feed Analyzer
  talk: >-
    Last, we predict each sample's fat from its scores. Start at the top of the blue line. The first
    component has {eval}`f"{optical.variance.share.PC1:.1%}"` of the variance, and predicts badly. The
    second adds nothing. The gains come from tiny components. Orange is partial least squares, which
    looks at the fat when choosing directions, so it gets down sooner and overfits sooner. Green is
    ridge, which shrinks the slopes of small components and does not drop them. Compare the two rings
    with that line: at their best, the three are about tied.

- point: Components, ridge and PLS have no steady winner
  table: 'rename_axis(columns="RMSE")'
  lines:
    - The typical miss, in percentage points of fat
  talk: >-
    Each column sets aside a different quarter of the samples, and repeats everything on the rest,
    including the choice of settings. Ask the room to name the winner among the bottom three rows.
    It changes from column to column. Now read along the row for ordinary regression on all the
    channels. Sometimes it is respectable, and in the last column it is worse than guessing the mean.
    Taming the small components matters a great deal. How you tame them matters little here.

- point: In a wide table, noise can pass for structure
  lines:
    - Wide noise has eigenvalues up to (1 + √γ)²
    - Colour the scores by batch, and mix groups across batches
    - Never let a value take part in its own prediction
    - New scores shrink; judge a new row by both T² and Q
  talk: >-
    So should we have believed the first picture? Its components are well clear of the noise, and they
    follow labels that the analysis never saw. That last part needs care. If we had first picked the
    genes that best separate the labels, even noise would have shown groups. One of the exercises has
    you do exactly that, and it is worth seeing once with your own eyes.
