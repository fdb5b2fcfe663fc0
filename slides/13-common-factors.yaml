- talk: >-
    Children who are good at French tend to be good at mathematics, and even at telling two musical
    notes apart. Ask the room why that should be. Someone will say that some children are just
    cleverer. That is a claim about something that nobody can observe, so how could we ever check
    it? Until now we have summarised tables, and a summary cannot be wrong. Today we build a model,
    which can.

- point: Spearman's correlations fade in step, row after row
  figure: factors-hierarchy
  talk: >-
    Spearman published these in 1904, from the boys of one school. Everything is positive, but there
    is more to it than that. Have the room divide the row for classics by the row for English, in
    any column where both have a number. They will all get between
    {eval}`f"{rows.loc['ratio'].min():.3f}"` and {eval}`f"{rows.loc['ratio'].max():.3f}"`. Nothing
    obliges correlations to do that. And which pair would you expect to have a special bond? Music
    and pitch, surely. Theirs is the smallest number in the table.

- point: One hidden ability is the only route between subjects
  figure: factors-spearman
  talk: >-
    Here is his explanation. Boxes are things that we observe, and circles are things that we do
    not. Each result is a loading times the boy's general ability, plus a part that belongs to that
    subject alone. The ability differs from boy to boy, while the loadings are the same for all. Now
    ask which arrows are missing. There is none from box to box, and none between the small circles.
    Those absences are the theory. Trace the only way from French to music: up to the factor, and
    down again.

- point: With one factor, a correlation is a product of two loadings
  equation: 'r_{ij} = l_i l_j .'
  lines:
    - r is the correlation of two different subjects, i and j
    - On the right are their two loadings on the factor
    - So any two rows of correlations are in proportion
  talk: >-
    Work this on the board. The covariance of two subjects multiplies out into four terms. Three of
    them involve a unique part, and the missing arrows make those zero. The one that survives is the
    two loadings times the factor's variance, which we set to 1. Now the puzzle is solved. Divide
    the correlation of classics with any subject by that of English with the same subject. That
    subject's loading cancels, and you get the same ratio every time.

- point: Three correlations reveal a loading on the hidden factor
  equation: '\frac{r_{12}\,r_{13}}{r_{23}}'
  lines:
    - Subjects 1, 2 and 3 are classics, French and English
    - The loading of classics comes to {eval}`f"{first:.3f}"`
  talk: >-
    Cancel the loadings aloud, and then pause over what has happened. From three things that we can
    observe, we have the correlation of classics with one that we cannot. Does this show that
    Spearman was right? Not yet, since three equations in three unknowns were likely to have a
    solution anyway. The test is that every other pair of subjects must give the same value. They
    nearly do, and six loadings reproduce all fifteen correlations to within
    {eval}`f"{general.residuals.abs().max().max():.2f}"`.

- question: the_missing_correlation

- point: What is unique to a test is not all error
  figure: factors-variance
  talk: >-
    This bar is the variance of one simulated test. The left part comes from the factor, and is the
    squared loading. Think of the middle as years of piano lessons: real and lasting, but no help in
    any other subject. The right part is a cold on the day. A factor analysis cuts the bar at the
    first join, and testing twice cuts it at the second. The usual mistake is to read a low
    communality as a bad test. It only says that the test has little in common with these particular
    companions.

- question: new_company_for_a_test

- point: Three blocks are more than one factor can produce
  figure: factors-correlations
  talk: >-
    These are nine tests, taken by {eval}`len(tests)` pupils: three visual, three verbal, and three
    against the clock. Try Spearman's check on the rows for sentences and addition. In the column
    for words, sentences is far ahead. In the column for counting, it is far behind. No constant
    ratio will do that, so here is a table that contradicts one factor. This is what we meant by a
    model that can be wrong. We need several factors.

- point: The factors must account for every correlation
  equation: 'R = L\Phi L^\top + \Psi .'
  lines:
    - R holds the correlations, and L the loadings
    - Φ holds the correlations between the factors
    - Ψ is diagonal, and holds the uniquenesses
  talk: >-
    This is the whole model, and it rests on three assumptions. The factors are standardised. The
    unique parts are uncorrelated with the factors. And the unique parts are uncorrelated with each
    other. Ask which is the bold one. It is the last, which makes psi diagonal, so that it adds
    nothing to any correlation. Read the first term as routes: up a loading, across between factors,
    and down a loading, added over all the ways. Notice that nobody's hidden ability appears here,
    which is why we can check it.

- question: add_up_the_routes

- point: Different loadings can imply exactly the same correlations
  table: 'pd.DataFrame(compared, ["z1 on F1"'
  talk: >-
    Can we go backwards, from the correlations to the model? There are three obstacles, and this is
    the first. We simulated two correlated factors, and here are three rotations of one fit. Read
    across the top rows. The loadings disagree, and so does phi, the correlation between the
    factors. Now read across the bottom row. Ask how many more people we would need in order to
    choose between the columns. No number would do. Oblimin recovered our loadings only because we
    had made them simple, which is what it looks for.

- point: A model can be tested only if it has equations to spare
  table: 'counts.set_index("variables")'
  lines:
    - Each cell is the degrees of freedom of k factors
    - Correlations, minus loadings, plus angles of rotation
  talk: >-
    The second obstacle is a shortage of equations. Each correlation is an equation, and each
    loading is an unknown, except that the angles of rotation are ours to choose. Do Spearman's case
    together: fifteen correlations and six loadings leave {eval}`freedom(6, 1)` predictions that
    could have failed. Now find the zeros. There the model will often fit perfectly, and that is no
    evidence for it. Below zero, there is no single answer to find. The third obstacle is that the
    equations may be in the wrong places, as in the next question.

- question: a_factor_with_two_items

- point: Thousands of unrelated skills can pass for one ability
  table: 'thomson = pd.DataFrame'
  lines:
    - Simulated correlations, with no general ability in them
  talk: >-
    Ask what Spearman would have concluded from this table. It fades just as his own did,
    and one factor fits it to within
    {eval}`f"{pcafa.fa(pcafa.Correlation(thomson), 1).residuals.abs().max().max():.2f}"`. Yet
    we simulated it, and put in no general ability. Following Thomson, we made two
    thousand independent little skills, and let each subject draw on some of them at random.
    Subjects correlate because they happen to overlap. Correlations can refute a model, but they
    cannot tell one ability from thousands.

- point: A factor model is a claim that the correlations can contradict
  lines:
    - The factors are the only reason that tests correlate
    - A uniqueness is specific variance plus error
    - Give each factor at least three variables of its own
    - A model that fits may still be the wrong story
  talk: >-
    We began by asking how anyone could check a claim about an ability that cannot be seen. The
    answer is that it predicts a pattern among things that can be seen. For that to work, plan the
    study with enough variables for every factor, and accept that the data will never choose your
    rotation. And when the model fits, say that the correlations are as they would be if the factors
    existed. Next time we fit it to the nine tests, and ask how close is close enough.
