- talk: >-
    Last time we wrote down a model, and today we put it to work on nine tests taken by school
    pupils. There are three jobs: to find the loadings, to judge whether they fit, and to give each
    pupil a score. Ask the room which of these sounds the easiest. Most will say the last, since in
    PCA it was just arithmetic. It will turn out to be the least certain of the three.

- point: After three factors, almost no correlation is left
  figure: factors-peeling
  talk: >-
    At the top left are the correlations, with their three blocks. Each later panel shows what
    remains when we subtract all that the factors can explain. These leftovers are the residuals.
    Ask which block the first factor removed. It took the verbal one. With two factors there is
    still a pattern among the visual and the timed tests. With three, the panel is almost white. But
    almost nothing is not nothing, and we shall have to decide whether chance could have left that
    much.

- point: Take out the uniquenesses, and three eigenvalues remain
  figure: factors-reduced
  lines:
    - Guess the uniquenesses, and find the loadings
    - Use the loadings to mend the guess, and repeat
  talk: >-
    The upper line is the ordinary scree plot. For the lower, we put communalities on the diagonal
    in place of the ones, and after the third point it lies along zero. So if we knew the
    uniquenesses, we could get the loadings just as in PCA. And if we knew the loadings, we could
    get the uniquenesses. How do we break the circle? Guess, and go round until nothing changes.
    That is principal axis factoring. Someone will notice the negative eigenvalues, which are normal
    for this reduced matrix.

- point: On these tests, the methods of fitting hardly differ
  table: 'uniquenesses[method] = fits[method].uniquenesses'
  lines:
    - Each cell is a uniqueness
    - PAF is principal axis factoring
    - ML is maximum likelihood
  talk: >-
    These are the uniquenesses, found in four ways. The first three columns agree because they all
    minimise the squared residuals, and minres just gets there faster. The last is maximum
    likelihood, which assumes normal data and works hardest on the tests with small uniquenesses.
    Ask whether any conclusion would change from column to column. None would. The verbal tests are
    mostly common variance, and cubes is mostly its own. We go on with maximum likelihood, because
    it brings a test with it.

- point: The three abilities are related, but far from being one
  figure: factors-path
  talk: >-
    We have rotated obliquely, and named each factor after its tests. Read one arrow aloud. A pupil
    who is one standard deviation higher in speed, and the same in the other two, is expected to be
    {eval}`f"{fit.loadings.speed.counting:.2f}"` standard deviations higher in counting. Which test
    has two arrows? Capitals, which is a timed test about shapes. The curves on the left are all
    positive, so a little of Spearman's general ability survives. Small loadings are left out of the
    drawing, but they are not zero.

- point: The residuals are small, and form no blocks
  figure: factors-residuals
  talk: >-
    Before any index of fit, look at the residuals themselves. This is the nearly white panel from
    the start, on a much more sensitive scale of colour. Ask what a missing factor would look like.
    It would be a group of tests with large residuals among themselves, and there is no such group.
    A typical correlation is missed by {eval}`f"{fit.fit_statistics.rmsr:.3f}"`, which is called the
    RMSR. But even a true model leaves something in a sample, so is this more than chance?

- point: The chi-square asks whether the model is exactly right
  equation: '\chi^2 = \left(n - 1'
  lines:
    - F is the discrepancy, which is 0 for a perfect fit
    - n counts people, p tests and k factors
    - A true model averages its degrees of freedom, here {eval}`df`
  talk: >-
    Do not dwell on the bracket, which is a little less than the number of pupils. The statistic is
    roughly the size of the sample times the misfit. If three factors were exactly right, a value as
    large as ours would turn up in {eval}`f"{fit.fit_statistics.pvalue:.1%}"` of samples. Ask
    whether that is good news. Students are used to hoping for a small p-value, but here our own
    model is on trial, and it is rejected. Then again, with enough pupils the slightest flaw would
    be.

- point: The RMSEA asks how wrong the model is
  equation: '\text{RMSEA} = \sqrt'
  lines:
    - χ² − df is the excess over what chance would give
    - Dividing by n − 1 takes out the size of the sample
    - Dividing by df shares it among the model's predictions
  talk: >-
    Build this from the inside. Chance alone gives the degrees of freedom, so subtract them. What is
    left grows with the sample, so divide by its size. Then share it among the predictions, and take
    a root. By convention, under 0.05 is close and over 0.1 is poor. Ours just misses being close,
    but it is an estimate, with an interval from
    {eval}`f"{fit.fit_statistics.table.rmsea_low:.3f}"` to
    {eval}`f"{fit.fit_statistics.table.rmsea_high:.3f}"`. We can rule out a poor fit, and cannot say
    on which side of 0.05 we are.

- question: the_same_misfit_in_a_larger_sample

- point: The third factor gains much, and the fourth too little for the BIC
  table: 'ladder.loc[["chi_square", "pvalue"'
  lines:
    - For the CFI and TLI, higher is better
    - For the RMSEA, SRMR and BIC, lower is better
  talk: >-
    Each column is a number of factors. There are three new rows to explain. The CFI and TLI say how
    far we have come from a model with no factors, and 0.95 is the usual standard. The BIC charges
    for each unknown, and lower is better. Now let the room choose. One and two are poor, although
    the SRMR alone would pass two, which shows that cut-offs are only conventions. The chi-square
    prefers four, and the BIC three. We shall soon see a better reason to refuse four.

- question: a_row_of_indices

- point: The fourth factor is one test, with its uniqueness on the floor
  table: 'pd.DataFrame({"uniqueness": four.uniquenesses'
  talk: >-
    Here are the uniquenesses with four factors, and the loadings on one of those factors. Ask the
    room whether they believe the row for addition. Addition has next to no uniqueness, as if a
    children's test of sums had no error at all. The fit wanted to go lower still, and the program
    stopped it. This is a Heywood case. Now look down the loadings: the factor is little more than
    addition itself. We asked for more factors than these tests can support.

- point: A true model can give a Heywood case in a small sample
  figure: factors-heywood
  talk: >-
    Does a Heywood case always mean a wrong model? Here we simulate one that is exactly right, and
    estimate a uniqueness in a thousand samples. The dashed line is the truth, and the shaded region
    is impossible. With a hundred rows, {eval}`f"{(estimates[100] <= 0).mean():.1%}"` of the samples
    land there. With a thousand rows, few do. So go through the suspects: too many factors, too few
    variables for a factor, too few rows, or the wrong kind of model. And never report the floor as
    an estimate.

- point: Scores can have the smallest error or be unbiased, but not both
  figure: factors-scores
  talk: >-
    Now for the people. Each has more unknowns than test results, so we can only estimate their
    factors. These people are simulated, so that we can plot the estimates against the truth.
    Regression scores, on the left, have the smaller error, but their trend is too flat. They put
    part of an extreme result down to luck. Bartlett's follow the dashed line on average, and
    scatter more. Ask why neither is perfect, when the model is true and the sample is huge. Each
    person still took only a few tests. To rank people, take regression scores. Take them too for
    predictors in a regression, and Bartlett's for an outcome.

- question: two_kinds_of_score

- point: Two valid versions of a factor can disagree about the pupils
  figure: factors-indeterminacy
  lines:
    - The determinacy ρ is the factor's correlation with its score
    - Two valid versions can correlate as little as 2ρ²−1
  talk: >-
    A factor is its regression score plus a part that the tests cannot see. Invent such a part, add
    it for one set of values, and subtract it for another. Both sets satisfy the model equally well,
    and here they are against each other. The visual factor has a determinacy of
    {eval}`f"{rho.visual:.3f}"`, which sounds good until you see that round cloud. Pick the best
    thirty pupils from each set, and only
    {eval}`len(set(one.visual.nlargest(30).index) & set(other.visual.nlargest(30).index))` are on
    both lists. This is the extreme case, but no analysis of these tests can exclude it.

- question: raising_the_determinacy

- point: A good fit is not yet a good measurement
  lines:
    - Look at the residuals before the indices
    - χ² tests an exact fit, and the RMSEA sizes the misfit
    - A Heywood case is a symptom, so look for its cause
    - Scores are estimates, so report their determinacy
  talk: >-
    Three factors describe these nine tests well, though not exactly, and a fourth only made
    trouble. Yet the same model leaves real doubt about which pupils have the best visual ability.
    Keep those two questions apart. More people tell you more about the tests, and it takes more
    tests, or better ones, to tell you more about a person. Next time we put this model beside PCA,
    and see how closely the two are related.
