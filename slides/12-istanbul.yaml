- talk: >-
    The evening news says that the markets were up today, as though there were only one. Is one
    number enough to describe a day on the world's stock exchanges? These are the last data in the
    paper, and four rules will give us four different answers. When we have settled that, we shall
    have seen enough to judge the paper's boldest claim, that its own rule finds the best number of
    components.

- point: Frankfurt moves with London, Tokyo hardly with New York
  figure: istanbul-pairs
  talk: >-
    Each dot is one trading day, and the axes are that day's change in per cent. Suppose that I tell
    you that London rose by three per cent. Ask the room to bet on Frankfurt, and they will do well.
    Now I tell you the same about New York, and ask for Tokyo on that date. The cloud is round, and
    the news is almost useless. Collect some guesses about why, and keep them for later.

- point: Every market moves with every other, and Tokyo least
  figure: istanbul-correlations
  lines:
    - NIKKEI is Tokyo, and both ISE rows are Istanbul
    - SP is New York, and BOVESPA is Brazil
    - EM is emerging markets
  talk: >-
    Ask the room to find a negative correlation. There is none. This is the kind of table that PCA
    hopes for, with a KMO of {eval}`f"{adequacy.overall:.3f}"`. The darkest block is Europe, and the
    palest row, at the top, is the Nikkei in Tokyo. Point out the two rows that begin with ISE. They
    are both Istanbul, once in lira and once in dollars. So one market has two votes, and we shall
    come back to that.

- point: One eigenvalue towers, and still four rules give four answers
  figure: istanbul-scree
  lines:
    - The elbow says one, and Kaiser's rule two
    - The 80% rule says three
    - Half the variables would be four
  talk: >-
    For once there is an elbow that everyone can see, and it says one component. But the second
    point is just over the dashed line, so Kaiser says two. Reaching 80% takes three, and the rule
    of half the variables allows four. You could pick any number from one to four and cite a
    textbook for it. Take a vote. Then ask a more useful question: what would each choice do to the
    market that is held worst?

- point: One component leaves out Tokyo, and two hold every market
  figure: istanbul-minimum
  talk: >-
    One component holds {eval}`f"{choice.table.average[1]:.1%}"` of the average index, but only
    {eval}`f"{choice.table.minimum[1]:.1%}"` of the Nikkei. With two, the weakest is Brazil, at
    {eval}`f"{choice.table.minimum[2]:.1%}"`, and the rule stops. For the houses and the yacht this
    rule wanted more components than the 80% rule, and here it wants fewer. Does that make it the
    more lenient rule today? Notice that the two are using different bars. The next question asks
    what happens when the bar is the same.

- question: the_same_bar_for_both

- point: The components are the world market, and east against west
  figure: istanbul-circle
  lines:
    - "From the top: Tokyo, Istanbul, western Europe, Brazil"
    - SP, at the bottom, is New York
  talk: >-
    All the arrows point to the right. That had to happen: when every correlation is positive,
    weights of mixed sign would only cancel variance. So the first component is a kind of average,
    the world market. Now read from the top down, skipping EM, which mixes continents. Tokyo,
    Istanbul, western Europe, Brazil, New York. What order is that? It is roughly the order in which
    they close. An American afternoon reaches Tokyo on the next date. That is a likely reading, but
    our rows have no dates, so we have not tested it.

- point: Holding most of the variance still leaves much of the risk
  table: 'overlooked = pd.DataFrame'
  lines:
    - Standard deviations, in per cent a day, left by k components
  talk: >-
    An investor measures risk by the standard deviation, here in per cent a day. Each later column
    is the risk that the components overlook. Find the Nikkei: one component misses
    {eval}`f"{overlooked['left by 1'].NIKKEI:.3f}"` out of
    {eval}`f"{overlooked['whole risk'].NIKKEI:.3f}"`, and the second cuts that to
    {eval}`f"{overlooked['left by 2'].NIKKEI:.3f}"`. Now look at Brazil, which passed our rule. More
    than half of its risk is still there. The square root is the culprit: lose half of a variance,
    and your errors have about 70% of the standard deviation.

- question: communality_for_a_hedge

- question: counted_twice

- point: The answer moves only when the threshold passes a point
  figure: every-threshold
  talk: >-
    That last question was about us: counting Istanbul twice takes Tokyo's communality from
    {eval}`f"{eight.NIKKEI:.0%}"` down to {eval}`f"{nine.NIKKEI:.0%}"`. So the columns are one
    choice that we make, and the threshold is another. Here is the weather again. Imagine lowering
    the dashed line. The ring stays at three for a long way. Now raise it, and almost at once the
    ring jumps to four. Each answer holds between two neighbouring points of the lower curve.

- point: Report the whole range of thresholds that gives your answer
  table: 'ranges = pd.DataFrame.from_dict'
  lines:
    - Every threshold in the range keeps the same k
    - The paper's threshold is 0.51
  talk: >-
    Here is that range for each of the four data sets. Ask the room to place the paper's 0.51 within
    each row. For the houses it is comfortably in the middle, so analysts with quite different
    tastes would agree. For the weather it is close to the top, and for the yacht close to the
    bottom, so a small change of taste changes the answer. Two extra numbers in your report tell the
    reader which situation you are in.

- point: The rule will keep a component of pure noise
  table: 'padded_fit = pcafa.pca(padded'
  lines:
    - Loadings, after adding a column of random numbers
  talk: >-
    The paper concludes that its rule is necessary and sufficient for the best number of components.
    If best just means holding most of every variable, that is true by definition. If it means
    keeping the structure and leaving the noise, we can test it. We have added a column of random
    numbers to the markets. Look at the bottom row, and then down the third column. The rule has
    kept a whole component for it, which does next to nothing for any market. So a smaller number
    can be better.

- point: The rule can also stop before a real component
  table: 'in_regions.table[["explained", "minimum"]]'
  lines:
    - Imagine two regions, with three markets in each
    - Markets correlate 0.9 within a region, and less between
  talk: >-
    Now for the other half of the claim, with invented markets. One component, the plain average,
    holds {eval}`f"{in_regions.table.minimum[1]:.1%}"` of each, so the rule stops at the first row.
    Ask what that summary fails to tell you. It cannot show that there are two regions, which is the
    main fact about these data. Their contrast is the second component, with
    {eval}`f"{in_regions.table.explained[2]:.1%}"` of the variance, where each later one has
    {eval}`f"{in_regions.table.explained[3]:.1%}"`. So a larger number can be better too.

- question: what_the_rule_guarantees

- point: The rule gives a guarantee, and not the best number
  lines:
    - No variable in your table keeps less than the threshold
    - Losing half a variance leaves 70% of the risk unseen
    - Report the range of thresholds for your answer
    - The rule can keep noise, and can miss structure
  talk: >-
    Is one number enough for a day on the markets? Not if you care about Tokyo. And what is our
    verdict on the paper? Its warning about averages was right, and its rule keeps a useful promise
    about every column. But the best number of components depends on what they are for. Two describe
    how these markets move together, and would be a poor basis for hedging any one of them. Next we
    stop summarising correlations, and try to explain them.
