- talk: >-
    A bank keeps thirteen numbers about each client, but a branch manager would describe that client
    in three or four phrases. Is the manager missing something, or is the table repeating itself?
    Today we run no PCA at all. We do what should come first: look at the columns, get them into
    shape, and check that there is something to reduce. The bank is simulated, from four hidden
    traits, so we shall always be able to compare what we find with the truth.

- point: Thirteen columns fall into three blocks
  figure: portfolio-correlations
  lines:
    - Correlations in hundredths, for a simulated bank
    - Blue is positive, and red negative
  talk: >-
    Give the room half a minute with this, and ask for a name for each outlined block. The top one is
    money. The small one is strain on credit. The last is harder, because it has red in it: people who
    use the card and the app tend to be younger, and stay away from the branch. A strong negative
    correlation is repetition just as a positive one is. Why three blocks from four traits? Because
    age and being digital are themselves related, and share the last block.

- question: what_a_clinic_saves

- point: In euros a few rich clients fill the plot, and in logarithms all count
  figure: portfolio-logs
  unstack: 0.5
  lines:
    - 'Correlation in euros: {eval}`f"{bank.balance_savings.corr(bank.investments):.2f}"`'
    - 'In logarithms: {eval}`f"{X.log_savings.corr(X.log_invest):.2f}"`'
  talk: >-
    These are the same clients twice. In euros, ask where the typical client is. They are in the blot
    in the corner. A variance adds up squares, so the few far points have most of the say: just six
    clients supply {eval}`f"{squares.nlargest(6).sum() / squares.sum():.0%}"` of the variance of
    investments. A logarithm makes every doubling the same step, whether from one thousand or from a
    hundred thousand. The cloud becomes an even oval, which is a shape that a correlation describes
    well. Standardising would not do this. It changes the numbers on the axes, and not the shape.

- point: Logarithms take the skew out of every sum of money
  table: 'pd.DataFrame({"euros": bank[money].skew()'
  lines:
    - Skewness is 0 for a symmetric column
    - Above 1, consider a logarithm
  talk: >-
    We cannot plot every pair, so here is one number for each column. Skewness is the average cube of
    the standardised values. Cubing keeps the sign, so a long tail on the right makes it positive.
    Read down the first column: all are above one. Read down the second: all are close to zero. A
    quick sign of the same thing is a mean well above the median. Ask what we would do with a count
    that is often zero. Zero has no logarithm, so we would add one first.

- question: which_needs_a_logarithm

- point: The determinant falls from 1 to 0 as columns repeat one another
  equation: '\det\begin{pmatrix}1 & r \\ r & 1\end{pmatrix}'
  lines:
    - r is the correlation of two variables
    - 'The bank''s determinant, for all thirteen: {eval}`f"{determinant:.5f}"`'
  talk: >-
    Even unrelated columns correlate a little by chance, so we want one number that sums up the whole
    matrix. Try this one on two variables. What is it when r is zero? One. And when r is one, or minus
    one? Zero. It behaves in the same way with more columns: one if nothing is correlated, and zero if
    some column is an exact weighted sum of the others, such as a total beside its parts. The bank's
    is very near the bottom of that range.

- point: Bartlett's test asks only whether there is any correlation at all
  equation: '\frac{2p + 5}{6}'
  lines:
    - n rows, p columns, and R their correlation matrix
    - With no correlation, it is roughly chi-square
    - One degree of freedom for each pair of columns
  talk: >-
    Read this from the right. The logarithm of the determinant is zero when nothing is correlated, and
    with the minus sign it grows as the columns repeat one another. The bracket is nearly the number
    of rows. So there are two ways to get a large statistic: strong correlations, or a lot of rows.
    The bank passes easily, but so would its first thirty clients. Papers often offer this p-value as
    proof that PCA will work well. It is only the least that you could ask.

- question: same_correlations_more_rows

- point: Holding the rest fixed tells shared links from private ones
  table: 'pairs = [("log_savings", "log_invest")'
  lines:
    - A partial correlation holds all other columns fixed
  talk: >-
    Take the first row. Savings and investments go together, but compare clients who are alike in
    everything else, and little of that is left. Income and the credit limit had already told us who
    is well off. That link is shared among many columns. Before reading on, ask what will happen to
    age and tenure. Hardly anything, because no other column carries their link. A few components can
    do a lot with shared correlation. A private pair will tend to need a component to itself.

- point: The KMO is high when correlation is widely shared
  equation: '\text{KMO} ='
  lines:
    - r is a plain correlation, and a is a partial one
    - The sums run over all pairs of variables
    - For one variable's pairs, it is called the MSA
  talk: >-
    This ratio sets the two kinds of correlation against each other. Try the two easy cases aloud. If
    the partial correlations all vanish, the top and the bottom are the same, and we get one. If they
    are as large as the plain ones, we get a half. The version for a single variable is called its
    measure of sampling adequacy, which is a misleading name. Ask where the number of rows appears in
    the formula. It does not, so this cannot tell you whether you have enough.

- question: a_pair_apart

- point: Noise can score one half, and real structure can score less
  table: 'overall.to_frame("KMO")'
  talk: >-
    What would you expect a table of pure noise to score? Most people say zero. The first row shows
    that it is about a half, because the plain and the partial correlations are equally small. With
    few rows it goes lower. Now the surprise: the last two are real tables, and both have something to
    reduce. In the yachts, four measurements nearly obey an equation, which makes their partial
    correlations very large. So a low score is a reason to go and look at the correlations. It is not
    a verdict.

- point: Look at the table before you reduce it
  lines:
    - PCA pays when columns repeat one another
    - Take logarithms of skewed, positive amounts
    - Passing Bartlett's test is the least you can ask
    - A low KMO is a reason to look, not a verdict
  talk: >-
    If you could keep only one of today's exhibits, keep the first, the picture of the correlations.
    The two checks each boil it down to a number, and we have seen each of them mislead. Both also
    break down if a total stands beside its parts, or if there are no more rows than columns. Our
    table is now ready, with logarithms in place of the money. Next time we find the blend of its
    thirteen columns that loses the least.
