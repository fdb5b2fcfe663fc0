- talk: >-
    PCA almost never refuses to run. Give it a table with typing errors, or the same column four
    times, and it will hand back components that look as respectable as any. Today we take our
    simulated bank, whose right answer we know, and damage it in one way after another. Each time, try
    to predict the harm before you see it. Then we shall ask how you could have noticed, if you had
    not done the damage yourself.

- point: Two wrong cells tear the first component apart
  figure: wrong-loadings
  lines:
    - One client's savings are typed as 50 million
    - Their investments are typed as 30 million
  talk: >-
    Two cells are wrong, out of nearly eight thousand. On the left are the clean loadings, with five
    sums of money on the first component. On the right, find savings and investments. They have left
    the others, and have the third component to themselves. Affluence has dropped to second place, and
    strain on credit has been pushed out altogether. Ask whether anybody, shown only the right half,
    would suspect an error. Most would name that column wealth, and carry on.

- point: The new component describes a single client
  figure: wrong-scores
  talk: >-
    The loadings hid the trouble, so look at the rows. These bars show who supplies the variance of
    the third component. In the clean table, nobody has more than a few per cent. In the spoilt one, a
    single client has {eval}`f"{share:.1f}"` per cent. Why did standardising not save us? The wild
    value inflates the standard deviation, so everybody else is squeezed to nearly zero. Do that in
    two columns, and they correlate almost perfectly. Looking at contributions takes a moment, and
    should be a habit.

- question: a_code_taken_for_a_number

- point: A robust estimate reunites the sums of money
  table: 'wealth = robust.loadings.loc'
  lines:
    - The MCD finds the tightest three quarters of the rows
    - Correlations come from the rows near that cloud
  talk: >-
    There are two defences that work without finding the error. One is the logarithm, which here makes
    it almost harmless. The other is this, the minimum covariance determinant. The table still
    contains the fifty million, yet all three sums of money load on one column again. Ask what the
    catch is. The method cannot tell a typing error from a client who really is that rich, and sets
    both aside. An error should be corrected, and a real extreme belongs in the data.

- point: A row can be odd although none of its values is
  table: 'suspects.set_index("client")'
  lines:
    - The error is the squared distance from the components
    - C0001 has a high income, and low balances
  talk: >-
    These are the clients whom three components rebuild worst. Run down the last column. Most have one
    extreme value, and any check would catch them. But we planted C0001, who has the income of the
    rich and the balances of the poor. Column by column, that client would rank
    {eval}`f"{extremes.rank(ascending=False)[0]:.0f}"`. Now ask where the fifty million would come in
    such a list. With five components, last of all: it has a component of its own, and is rebuilt
    beautifully. So look at both errors and contributions.

- question: rebuilt_worst

- point: With gaps that fall by chance, EM gives the best correlations
  table: 'def judged(estimate):'
  lines:
    - A tenth of the cells are blank
    - EM predicts each gap, and adds back the scatter
  talk: >-
    We blanked a tenth of the cells. Ask how many of the six hundred clients are still complete. Only
    {eval}`f"{estimates['listwise'].n}"`, which is why dropping incomplete rows does worst in the
    first column. Now compare the second column with its bottom row. Filling with means makes the
    components look weaker than they are, because a mean agrees with nothing. Filling from the
    components makes them look stronger, because those cells agree perfectly. EM and pairwise deletion
    both come close, but pairwise has a trap.

- point: Pairwise correlations can describe a table that cannot exist
  equation: '\operatorname{var}(a - b + c)'
  lines:
    - a with b is 0.9, and b with c is 0.9
    - But other rows say that a with c is −0.9
  talk: >-
    Pairwise deletion takes each correlation from whichever rows have both values, so each can come
    from different people. Suppose that a goes closely with b, and b with c. What must a do with c?
    Yet nothing stops a third set of rows from saying the opposite. Put those numbers in, and a
    variance comes out negative. In a PCA it shows up as a negative eigenvalue. This is no curiosity:
    with a hundred of our clients and three cells in ten blank, it is the usual result.

- point: EM repairs gaps whose reason is recorded in the table
  table: 'for cause in ("log_limit", "log_income")'
  lines:
    - The correlation of income with credit limit
    - A third of the incomes are missing
  talk: >-
    Real gaps seldom fall by chance. In the first row, income is missing for the clients with the
    highest limits. The last column is the truth. Both kinds of deletion fall well short, since they
    see only the less wealthy. EM gets it right, because the limit is there in the table to predict
    from. In the second row it is the highest incomes themselves that are withheld, and even EM falls
    short. Could you tell from the data which case you were in? You could not. You must know how they
    were collected.

- question: gaps_that_follow_age

- point: A difference between two groups can make a component
  figure: wrong-groups
  lines:
    - Four columns that hardly correlate within a bank
    - One bank's clients are higher on all four
  talk: >-
    We pretend that half of our clients came from another bank, and raise four of their columns. The
    first eigenvalue becomes {eval}`f"{pooled.eigenvalues[1]:.2f}"`. Have we found a trait? Plot the
    scores by group, as in the upper panel: the component mostly says which bank a client came from.
    Subtract each bank's own means, as below, or analyse each bank by itself, and that component is
    gone. Ask when this would be a mistake. If the aim is to tell the groups apart, we have just
    erased the answer.

- point: Small samples often get at least one component wrong
  figure: wrong-sample-size
  talk: >-
    Each dot is a simulated bank, scored by its worst-matched component. Above the dashed line we
    would call it the same as the truth. With five rows for each variable,
    {eval}`f"{(worst[65] > 0.95).mean():.0%}"` get there, and with ten,
    {eval}`f"{(worst[130] > 0.95).mean():.0%}"`. Point at the stragglers far below. Those studies
    found a quite different component, and nothing warned them. Do not take ten as a law: weaker
    components need more rows. Nor does copying columns add information. Record one thing four times,
    and it takes over the first component.

- point: Components flatter the rows that they were fitted to
  table: 'lost = pd.DataFrame(lost).T'
  lines:
    - The share of the test rows' variance that is lost
    - The leaky fit had seen the test rows
  talk: >-
    Scores often go on into a prediction, which we judge on rows that were set aside. It is tempting
    to run the PCA on everything first, since it never sees the outcome. Here is what that does to the
    reconstruction. In small studies the loss looks {eval}`f"{flattery.iloc[0]:.0%}"` lower than it
    should, and in large ones {eval}`f"{flattery.iloc[1]:.0%}"`. Avoiding the leak costs nothing. And
    do not assume that the first component predicts best. For who leaves this bank, the best single
    one is the third.

- question: scoring_the_test_rows

- point: PCA will not warn you, so look for yourself
  lines:
    - Check both contributions and reconstruction errors
    - For gaps, prefer EM, and ask why they are there
    - Record each thing once, and keep categories aside
    - Learn everything from the training rows alone
  talk: >-
    One fault we have not shown: a category coded as columns of zeros and ones makes components out
    of nothing, so leave it out, and use it to check your names. We could see the others because we
    had planted them. With a real table, an odd row may be a slip of the finger or your most
    interesting case, and only the original record can say which. Every defence also changes the
    question a little. So say what you did, and whether the conclusion survives without it. Ask
    everybody to think of a table of their own, and to write down which of today's faults it is most
    likely to have.
