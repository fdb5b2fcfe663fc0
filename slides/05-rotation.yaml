- talk: >-
    We left our simulated bank with an embarrassment. We built its clients from four traits, but the
    second component mixed two of them, and the fourth had no name. Did PCA lose the traits? Today we
    shall see that it found the right space, and drew awkward axes in it. We are free to draw others.
    The questions are how to choose them, what stays the same when we do, and what we give up.

- point: The bundles were there all along, lying between the axes
  figure: rotation-plane
  unstack: 0.5
  talk: >-
    Start with the unrotated circle, which is the plane of our two troublesome components. Ask the
    room to ignore the axes, and just count bundles of arrows. There are two: age with tenure, and the
    card with the app. Both lie between the axes, so all four variables load on both components. Now
    the rotated circle. The bundles are much the same, but each has an axis beside it, and we can name
    that axis after it. That is simple structure: plenty of loadings near zero.

- point: A rotation changes the coordinates, and not the arrows
  equation: 'x\cos\theta + y\sin\theta'
  lines:
    - x and y are a variable's two loadings
    - Both axes turn anticlockwise through θ
    - x′ and y′ are its loadings on the new axes
  talk: >-
    Draw one arrow on the board, and lay two rulers across it as axes. Turn the rulers, and leave the
    arrow alone. Its new coordinates are its shadows on the two rulers, and these are their formulas.
    Try ninety degrees with the room: the two loadings just change places, and one changes sign. Doing
    this for every variable at once is one matrix product. People sometimes feel that rotating is
    tampering with the data. It is only a change in how we describe the same arrows.

- question: turn_by_eye

- point: Varimax leaves one strong loading in each row
  figure: rotation-varimax
  lines:
    - It maximises the variance of the squared loadings
  talk: >-
    In four dimensions we cannot turn by eye, so we need a score for tidiness. A tidy column has some
    squared loadings that are large and many near zero, so they vary a lot. Varimax makes that
    variance as large as it can. Follow the rows for age and mobile from the left map to the right.
    Each had two sizeable loadings, and now has one. The third rotated column is age and tenure: life
    stage. The component that we nearly threw away has made this possible.

- point: Rotation shares out the variance again, and keeps the total
  table: 'shares = {"unrotated": fit.variance["share"]'
  lines:
    - Every communality stays the same too
    - Choose k first, and then rotate
  talk: >-
    Ask first whether the rotated solution explains more. It looks so much better that many will say
    yes. Then read the bottom row. The arrows have kept their lengths, so each communality is
    unchanged, and so is the total. What has changed is the division: the first two columns have given
    variance to the last two. The first is no longer the best single summary, and you can no longer
    drop the last and keep the best three. To change the number, go back and rotate afresh.

- question: the_false_sentence

- point: For these bundles, the choice of criterion hardly matters
  table: 'names = ["quartimax", "varimax", "equamax", "parsimax"]'
  lines:
    - All four keep the axes at right angles
    - Complexity counts the columns that a variable needs
  talk: >-
    Varimax has relatives, which differ in how evenly they spread the variance. Here the step that
    matters is from the first row to any of the others. Among the four rotations there is little to
    choose. That will not always be so. In a table of stock markets, where one theme runs through
    everything, quartimax leaves {eval}`f"{split['quartimax']['RC1']:.1%}"` in the first column and
    varimax {eval}`f"{split['varimax']['RC1']:.1%}"`, with the same fit. Programs also differ in
    whether they first scale the arrows to equal length, which is Kaiser normalisation. Report both
    choices.

- point: On leaning axes, a variable has two sets of coordinates
  figure: rotation-leaning
  unstack: 0.5
  lines:
    - Pattern is the weights
    - Structure is the correlations
  talk: >-
    Our two bundles are not quite at right angles, so let the axes lean, and put one through each. Now
    where is the arrow for branch? One answer is a set of walking directions: so far along one axis,
    and then parallel to the other. That is the pattern. The other answer is to drop a perpendicular
    onto each axis. That is the structure. Compare the two numbers on life stage. Ask when the two
    answers would agree. Only at right angles, which is why varimax needed just one table.

- point: The structure is the pattern, plus what comes by way of phi
  equation: 'S = PA^\top A'
  lines:
    - S is the structure, and P the pattern
    - The columns of A are the leaning axes
    - Φ holds the correlations between components
  talk: >-
    An oblique rotation gives three tables, and this ties them together. Phi is the new one. Each of
    its entries is the cosine of the angle between two axes, which is the correlation between those
    components. For the axes that we drew, it is {eval}`f"{Phi[0, 1]:.2f}"`. Say the equation in
    words. A variable's correlation with a component is its own weight on that component, plus its
    weight on each other one, times the correlation between the two. A direct route, and an indirect
    one.

- point: Age has almost no weight on digital, yet correlates with it
  table: 'headings = pd.MultiIndex.from_product'
  talk: >-
    Read the row for age. Its weight on digital is {eval}`f"{P[0, 1]:.2f}"`, which is next to nothing.
    Its correlation with digital is {eval}`f"{S[0, 1]:.2f}"`. Is one of them wrong? Have the room work
    out the indirect route: {eval}`f"{P[0, 0]:.2f}"` on life stage, times
    {eval}`f"{Phi[0, 1]:.2f}"` between the components. That accounts for nearly all of it. So name the
    components from the pattern, which leaves such links out, and always print phi beside it. When a
    paper says only loadings, find out which table it means.

- question: from_pattern_to_structure

- point: Rotation recovers the two tangled traits, and leaning does best
  table: 'recovery = pd.DataFrame()'
  lines:
    - Each trait's correlation with its best column
    - Promax lets the axes lean, as do oblimin and geomin
  talk: >-
    Promax places the leaning axes for us, by exaggerating the varimax loadings and aiming at the
    result. Since the bank is simulated, we can mark all three attempts against the truth. Follow life
    stage from left to right, and then digital. Both improve at each step. The other two were never
    tangled, and hardly move. Promax also finds that digital and life stage correlate, by
    {eval}`f"{oblique.phi.RC2.RC3:.3f}"`, where these clients' true traits give
    {eval}`f"{bank.digital.corr(bank.life_stage):.3f}"`. Varimax could only ever have said zero.

- question: uncorrelated_by_decree

- point: Varimax finds a tidy pattern even in pure noise
  table: 'phantom = pcafa.pca(noise'
  lines:
    - Sixty rows of independent random numbers
    - Only loadings above 0.5 in size are shown
  talk: >-
    Would you publish this table? Of thirteen variables, {eval}`f"{strong.sum().sum()}"` load strongly
    on exactly one column, and every column has its little group. If the rows had real names, we would
    have titles for all four within a minute. But there is nothing here. Varimax was asked for a tidy
    table, and it made one out of chance correlations. So tidiness is no evidence. Check beforehand
    that there is correlation to explain, and afterwards that the same groups come back in other rows.

- point: Rotate to name the dimensions, and not to fit better
  lines:
    - The space and the communalities stay the same
    - The ordering by variance is given up
    - Leaning axes need the pattern and phi together
    - Report the method, the normalisation and k
  talk: >-
    Every rotation fits the data equally well, so the reason to rotate is that somebody has to
    understand the result. Ask for cases where you would not. You would not if you wanted the single
    best index, or the best flat picture. And there is no point before an ordinary regression on all
    the scores, which will make the same predictions either way. So far our table has been clean. Next
    time we damage it on purpose.
