- talk: >-
    We know how to make a scale reliable. Today we ask two things that reliability cannot tell us.
    Does the score mean what we say it means? And when we put it into a regression, do we get the
    slope that we wanted? To begin, I am going to hand a scale to a computer, and tell it to raise
    alpha by any means.

- point: Each swap raises alpha, and moves the scale off its subject
  figure: validity-swaps
  talk: >-
    The top row is five real items on agreeableness. The computer may trade one at a time for any
    other item in the questionnaire, and takes the trade that helps alpha most. Read down the alpha
    column: it goes up every time. Would you publish the bottom row? Now look at the orange tiles.
    They are extraversion items, and they have become the majority. The last column confirms it, with
    two extraversion items that were never in the scale. Alpha rewards items for agreeing, and has
    no idea what they agree about.

- point: One factor can fit perfectly and still be half something else
  equation: 'z_i = 0.5\,f + 0.5\,w'
  lines:
    - z is an item, and e is its own noise
    - f is the trait, and w is the wish to look good
    - Every item has the same mix, so f + w acts as one factor
  talk: >-
    There we could read the labels. Here is an invented case where nothing gives the fault away.
    Every item is part trait and part vanity. Ask the room what two items correlate: a quarter
    through f, and a quarter through w. All pairs are alike, which is exactly what a single factor
    predicts. The fit is perfect, and omega is {eval}`f"{12.5 / 15:.2f}"`. So validity cannot be one
    more coefficient. It is a case that we build, from the wording, the structure, and how the score
    relates to things outside itself.

- question: exposing_the_wish_to_look_good

- point: Three average correlations estimate how alike two factors are
  equation: '\text{HTMT} ='
  lines:
    - On top, the mean correlation between the scales' items
    - Below, the mean correlation within each scale
    - a and b are the loadings; φ is the factors' correlation
  talk: >-
    Most studies have just one questionnaire, so they settle for asking whether their scales are
    distinct. Items from different scales correlate weakly for two reasons: the factors differ, and
    the items are noisy. The correlations within each scale tell us about the noise. Divide by them,
    and watch a and b cancel. What remains is the correlation of the factors. This ratio is called
    the HTMT, and by custom it should be below 0.85.

- point: The two usual rules can disagree about the same pair of factors
  figure: validity-rules
  talk: >-
    An older rule, Fornell and Larcker's, says that two factors should correlate less than a typical
    item loads. That typical loading is the root of the average variance extracted. Each rule passes
    what is under its line. Find our two traits, in the blue wedge. They correlate
    {eval}`f"{evidence.fornell_larcker.A.E:.2f}"`, and fail the diagonal because their items are
    modest. Now find the square: two factors that are almost the same pass it, because their items
    are superb. Better than either verdict is to report the correlation and its interval. Ours goes
    up to {eval}`f"{evidence.pairs.high['A', 'E']:.2f}"`: overlapping, but not one trait.

- point: Error in a lone predictor flattens its slope
  equation: '\frac{\operatorname{cov}(s, y)}{\operatorname{var}(s)}'
  lines:
    - s is the score, which is the factor f plus error
    - β is the true slope of the outcome y on f
    - ρ is the reliability of the score
  talk: >-
    Now to regression. A slope is a covariance over a variance. Add noise to the predictor, and ask
    which of those two changes. The noise has nothing to do with the outcome, so the top stays put,
    and the bottom grows. We get the true slope times the reliability. This is attenuation. Students
    often expect a large sample to cure it, so point out that there is no n on this slide. What
    about noise in the outcome? It touches neither the top nor the bottom.

- question: controlling_for_a_noisy_score

- point: Of five kinds of score, only one recovers both slopes
  table: 'found["regression, together"] = slopes'
  lines:
    - Simulated, with factors f and g that correlate
  talk: >-
    These are simulated data, with so many people that what you see is bias. The top row is the
    truth: f matters and g does not, though the two factors correlate. With sums, f loses some of its
    slope and g picks up a false one. Do factor scores save us? Bartlett's do not, nor do ten
    Berge's. Only the bottom row works, regression scores made from all the items at once. What they
    miss is uncorrelated with both predictors, so it behaves as ordinary error. For an outcome the
    advice turns round: use Bartlett's scores, made apart from the predictors.

- point: Sums are the steadiest, but around the wrong values
  figure: validity-methods
  talk: >-
    Each dot is a simulated study of a realistic size, and the dashed lines are the truth. There are
    two new rows. Croon's correction takes the error variance out of the scores' covariance matrix.
    The last row makes no scores, and fits the regression inside the confirmatory model. All three
    blue rows are centred properly, and pay with a little more spread. Now look at the top right.
    That false effect averages {eval}`f"{means[0, 1] / spreads[0, 1]:.1f}"` times its own standard
    deviation. Ask what more people would do. The band would narrow, and stay where it is.

- point: A structural equation model joins measurement to regression
  figure: validity-democracy
  lines:
    - ind60 is industry in 1960
    - dem60 and dem65 are democracy in 1960 and 1965
    - Above is measurement, and below is regression
  talk: >-
    Here are real data, on {eval}`len(democracy)` developing countries. Read the top first: three
    factors, each with its measures. The curves let related ratings share some error. Then read the
    triangle at the bottom. Democracy in 1965 mostly carries on from 1960, and industry adds a little.
    With plain sums we might suspect that small arrow of being a false effect, like g's. This model
    has allowed for the error in the ratings. Has it shown that industry causes democracy? Keep that
    in mind for the next question.

- question: what_an_arrow_shows

- point: One huge simulated study tells us how many people we need
  equation: 'n = N \left('
  lines:
    - β is the slope that we hope to detect
    - SE is its standard error among N simulated people
    - 2.8 = 1.96 for the test + 0.84 for a power of 80%
  talk: >-
    How large should such a study be? If the true slope were just 1.96 standard errors, we would
    reach significance half the time, because half of all estimates come out low. To succeed four
    times in five we need a margin, which brings us to 2.8. So simulate the study that you expect,
    read off the standard error, and rescale. Notice the square. Ask what happens if the slope is
    half as large as hoped: we need four times the people.

- point: Weak items and overlapping factors multiply the people needed
  table: 'needed.astype(int)'
  lines:
    - People for a power of 80%, by simulation
  talk: >-
    These four simulated studies have the same number of items, the same number of unknowns, and the
    same slope to find. Any rule of so many people for each item would give them one answer. Go down
    a column, and the items get weaker. Go along a row, and the predictors get harder to tell apart.
    We travel from about {eval}`f"{needed.min(axis=None):,.0f}"` people to about
    {eval}`f"{round(needed.max(axis=None), -2):,.0f}"`. The formula is for large samples, so check
    it by simulating studies of the size that it suggests.

- point: Which school is abler depends on which tests are added up
  figure: validity-schools
  talk: >-
    Factor analysis began with general intelligence, and tests of ability do nearly always correlate
    positively. But look at these two real schools. One leads on the verbal tests, and the other on
    lozenges and addition. Choose the tests, and you choose the winner. This has mattered. Early
    testers treated a total as one inborn quantity, and used it to rank races and immigrants. Scores
    helped to label people for compulsory sterilisation. Brigham, who published such a ranking, later
    withdrew it. That a factor is one thing, or inborn, or fixed, is each time a further claim, which
    loadings cannot support.

- question: within_and_between

- point: A good fit does not say what a scale measures
  lines:
    - A reliable scale can measure the wrong thing
    - Report the factors' correlation, with its interval
    - Noisy predictors flatten slopes, and can invent effects
    - A factor does not say why people or groups differ
  talk: >-
    Go back to the computer and its swaps. Every figure from inside the scale got better while the
    scale got worse, so the best evidence has to come from outside. And next time you read that
    something matters after controlling for a questionnaire score, ask how reliable that score was.
    For practice, try the exercise on democracy with plain means, and see which slope gains and
    which loses.
