- talk: >-
    We have two methods that start from the same correlations and end in a table of loadings, and
    many people treat them as two buttons for one job. Ask the room what factor analysis assumes,
    and collect the answer: common factors, plus a unique part for each variable. Now ask what PCA
    assumes. Expect silence, because we have only ever drawn it. Today we find the model behind it,
    and then let data judge between the two.

- point: The same correlations, and two different answers
  figure: one-model-shares
  talk: >-
    Each row is one of the pupils' nine tests. The dot is the share of it that three components
    hold, and the ring is the share that three factors hold. The dot is always further right. Point
    at cubes: more than half by one method, and a quarter by the other. Then point at the three
    verbal tests, where the methods nearly agree. Ask what is different about cubes. Take guesses,
    and promise to come back to this picture with a formula.

- point: Make the noise equal, and the factor model has PCA's axes
  figure: one-model-noise
  lines:
    - The factor picks a place on the line
    - Noise pushes the point off it
    - Equal noise gives probabilistic PCA, or PPCA
  talk: >-
    These points are simulated. Make one with your finger: slide along the line to choose the
    factor, and then jump off it by some noise. On the right the second variable is much noisier
    than the first, so the outline is a tall ellipse. Ordinary factor analysis allows that. On the
    left we insist on one amount of noise for every variable, and the outline is a circle. Ask
    whether adding round noise can tilt a cloud. It cannot, and that is the key to the next slide.

- point: Equal noise puts a level floor under every eigenvalue
  figure: one-model-floor
  talk: >-
    Read the bars from the bottom. The grey part is noise, and it is the same height in all nine
    directions. The factors add the blue parts, in three directions only. The dots are the real
    eigenvalues of the tests. The model meets the first three exactly, and runs level through the
    other six. Ask where PCA would draw the line between signal and noise. It takes the first three
    bars whole, grey included. Students often think that all the noise lives in the dropped
    components, and this picture shows that it does not.

- point: PPCA is PCA with the floor taken off
  equation: 'L &= U(\Lambda - \psi I)^{1/2}'
  lines:
    - ψ is the mean of the p − k dropped eigenvalues
    - U and Λ are the k kept eigenvectors and eigenvalues
    - With ψ = 0, these are PCA's loadings
  talk: >-
    This is the last picture in symbols, and it is the maximum-likelihood fit, with no searching.
    First average the eigenvalues that we drop, which for the tests gives {eval}`f"{floor:.2f}"`.
    Then take that off each eigenvalue that we keep. The directions are untouched. Cover the ψ with
    your hand, and ask what is left. So we have three methods in a row: PCA takes nothing off the
    diagonal, PPCA takes the same from every variable, and factor analysis takes what each needs.

- question: which_scree_plot

- point: One loop fits both models, with one line of difference
  figure: one-model-em
  lines:
    - "E step: estimate the factors from the loadings"
    - "M step: regress the tests on the factors"
    - For PPCA, then average the uniquenesses
  talk: >-
    If we knew the factors, the loadings would be a regression. If we knew the loadings, we could
    estimate the factors. EM takes turns, allowing for the uncertainty in those estimates, and no
    round can lower the likelihood. Follow the lines down to the rings, which are the answers that
    we had by other means. Then compare the panels. Left free, cubes asks for far more noise than
    the verbal tests. PPCA makes them all share {eval}`f"{floor:.2f}"`.

- question: grams_to_kilograms

- point: Change one test's units, and only PPCA changes its story
  figure: one-model-units
  talk: >-
    Here is that experiment on the pupils. We multiply the marks for cubes by anything from a tenth
    to ten, and fit the covariances. No pupil has changed. Factor analysis gives the level line,
    because the noise of cubes changes units along with its loadings. PPCA goes from explaining
    none of the test to explaining all of it. On the right, cubes has more variance than the shared
    floor can cover, and gets a factor to itself. So the old question of whether to standardise is
    really a question about the units in which noise is equal.

- point: New pupils are predicted better with unequal noise
  figure: one-model-held-out
  lines:
    - Fit to four fifths of the pupils, and score the rest
    - Higher means that the new rows were less surprising
  talk: >-
    A model says how probable a new row is, so we can hold a contest. Follow the squares: factor
    analysis climbs until three factors, and then has almost nothing more to gain. Follow the dots:
    PPCA climbs until seven. Ask whether it has found four more abilities. It has not. It
    is using extra factors to imitate the unequal noise that we forbade. The best number for
    predicting need not be the number of causes.

- point: The simpler model wins when its restriction is true
  table: 'contest = pd.DataFrame(0.0'
  lines:
    - Held-out log-likelihood, so less negative is better
    - "Simulated: 30 variables, and only 40 rows to learn from"
  talk: >-
    Before anyone decides that the freer model must always win, read across each row. When the
    noise really is equal, PPCA is ahead, because factor analysis has spent a small sample on
    estimating thirty uniquenesses that were all the same. When the noise is unequal, the order
    reverses. Ask for examples of tables whose columns might be equally noisy. Pixels from one
    camera are a good answer, and nine different tests are a poor one.

- point: A model that knows about noise fills gaps better
  table: 'to_frame("typical error")'
  lines:
    - A fifth of the marks were hidden, and then guessed
    - Errors are in standard deviations
  talk: >-
    To guess a missing mark, estimate the pupil's factors from the other marks, and apply the
    missing test's loadings. The first row is the score to beat, from guessing the mean. Plain PCA
    fails to beat it, because it believes every mark, luck included. Both models discount the marks,
    and do better. Their errors are still large, since nobody can predict a test's own noise. But
    they know how large: the 95% intervals of factor analysis catch
    {eval}`f"{(misses['factor analysis'].abs() < 1.96 * errors[gaps]).mean():.0%}"` of the true marks.

- question: the_missed_test

- point: A component takes in some of each variable's own noise
  equation: 'l_{\text{PCA}} = \sqrt'
  lines:
    - One factor drives p variables, each with the loading ℓ
    - ψ = 1 − ℓ² is the noise in each
    - The number of rows does not appear
  talk: >-
    Now the promised formula. A component is a sum of the variables, so each variable finds a piece
    of its own noise in there, and correlates with it. That is the second term under the root. Ask
    for two ways to make it small, and wait for both: little noise, or many variables for the
    factor. Then ask what a larger sample would do. Many will say that it helps, so have them look
    for n in the formula.

- point: PCA overstates most with few variables and much noise
  figure: factors-bias
  talk: >-
    Each dashed line is a true loading, and the curve above it is what PCA reports. Start at the
    bottom left: with three variables, a loading of 0.3 comes out about twice as large. Move right,
    or move up, and the gap closes. Now recall the opening picture. The verbal tests have little
    noise, so the methods nearly agreed about them. Cubes is noisy and has few companions. When the
    loadings are unequal there is a second effect too, which pulls them towards each other.

- question: the_most_overstated

- point: For ranking the pupils, the choice hardly matters
  table: 'nearest.to_frame("correlation")'
  lines:
    - Each factor score, with the nearest rotated component
  talk: >-
    After all those differences, look at the scores. Each factor score is almost a copy of a rotated
    component, so the two methods would pick out much the same pupils. This is why one hears both
    that the methods agree and that they do not. They agree about the rows, and disagree about the
    variables. PCA's loadings are correct as correlations with a summary. The mistake is to read
    them as correlations with a hidden cause.

- point: PCA and factor analysis differ in what they assume of noise
  lines:
    - PPCA is factor analysis with equal noise
    - Units sway PCA, but not maximum-likelihood factors
    - Held-out rows can compare the two models
    - Summarise rows by PCA; measure causes by factors
  talk: >-
    Ask the opening question again: what does PCA assume? Read as a model, it assumes noise that is
    equal in every variable, and small enough to ignore. Have each student name a table from their
    own subject, and tell a neighbour whether they would believe that of it, and whether they want a
    summary or a cause. Next time we take factor analysis to a real questionnaire, where the noise
    is large and the choice matters.
