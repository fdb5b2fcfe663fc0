- talk: >-
    Sooner or later you will repeat somebody's analysis in another program, and get different numbers.
    Today is about what to do next. We shall compare pcafa with R and with two Python libraries. The
    particular faults belong to particular versions, and we went looking for them. The way of
    tracking down a difference is what you should take home.

- point: Asked for the same rotation, two programs disagree
  figure: checks-two-answers
  talk: >-
    Cover the right-hand table. The other two began from identical loadings, for nine real stock
    indices, and both were asked for equamax. Follow the top two rows, which are Istanbul. On the left
    it sides with Tokyo, and in the middle with Europe. Those would be two different papers. Ask how
    we could decide between them. Now uncover the third table. It matches the middle one cell for
    cell, and it is another rotation altogether. The programs were answering different questions.

- point: Align the columns before you compare them
  table: 'pd.concat({"mine": mine'
  talk: >-
    First clear away the differences that mean nothing. Compare my invented table with yours: hardly a
    cell agrees. But the order of the factors is arbitrary, and so is the direction of each. Ask the
    room for the two moves that are needed. Bring your second column to the front, and reverse the
    other one. Now hunt for the one cell that still differs. It is at the bottom, and it is out by
    {eval}`f"{(mine - aligned).abs().max(axis=None):.2f}"`.

- point: Subtract the signed loadings, and judge by the worst cell
  equation: '\text{gap} ='
  lines:
    - a is one of our loadings
    - b is the same cell of their table, once it is aligned
  talk: >-
    We boil a comparison down to one number, the gap. Why the largest difference, and not the average?
    Because one bad cell can hide among a hundred good ones. Notice also where the bars stand: we
    subtract first, and take the size afterwards. A tempting shortcut is to strip all the signs and
    then compare. But we are allowed to reverse only a whole column, and that shortcut would forgive
    a single loading that points the wrong way.

- question: where_two_tables_differ

- point: Given time to finish, R agrees on all six rotations
  table: 'shown(turned.loc["R"])'
  lines:
    - Each cell is the gap between pcafa and R
  talk: >-
    This is what agreement looks like: six rotations on six data sets, and nothing to see. Eigenvalues
    and unrotated components are formulas, and all the programs agree on those, once we allow for
    dividing by n or by n minus one. A rotation is harder, because it is a search. To get this table
    we gave R ten starts and let it run to the end. With factor_analyzer on its defaults, the gaps go
    as high as {eval}`f"{turned.max(axis=None):.2f}"`. Let us find out why.

- point: Match the methods, and all but one of the large gaps close
  figure: checks-gaps
  talk: >-
    Each ring is a gap from factor_analyzer when we ask for the same name. Mind the axis: each step is
    ten times the last. We suspect two causes. One is convention, such as whether rows are normalised
    before rotating. The other is a different method under the same name, as with equamax. An
    explanation should be testable, so we ask pcafa for what the other program really computes. The
    rings slide left to the dots. Ask the room to find the one that stayed far out on the right.

- point: When the task is the same, the criterion can be the judge
  equation: '\prod_{j=1}^k (l_{ij}^2 + 0.01)'
  lines:
    - This is geomin, for p variables and k factors
    - A loading near zero makes its row's product small
    - Lower is simpler
  talk: >-
    The stubborn case was geomin on the weather. This time both programs really were trying to make
    this same number small. Read it from the inside: square a row's loadings, add a little so that one
    zero cannot wipe out the rest, and multiply. The point is that anybody can compute it from a
    printed table. We do not need to read either program's code, or to trust either author.

- point: The search with a single start stopped at a worse answer
  table: 'to_frame("criterion")'
  lines:
    - Geomin on the weather, where lower is better
    - factor_analyzer starts from only one place
  talk: >-
    Here is that number for each program's loadings. Two agree, and the third is higher. It is not the
    vote that decides this, but the fact that lower was the goal. The third program starts from one
    place, and came to rest in a valley that is not the deepest. Notice how slight the difference in
    the criterion is, although the loadings were far apart. That is our third cause of disagreement,
    an unfinished search.

- question: where_a_search_stops

- point: Common factors struggle on the four tables of Part II
  table: 'on_floor = pd.DataFrame(columns'
  lines:
    - The variables whose uniqueness ends on the floor
  talk: >-
    Hard data are where programs part company, so here are some. We fit true common factors to the
    tables that the paper analysed by components. Two rows have more unknowns than correlations. In
    the other three, maximum likelihood drives some uniqueness down to the floor, a Heywood case.
    Look at the names, and ask whether a hidden cause is plausible. Istanbul's two indices are one
    index in two currencies. Programs treat that floor differently, so again we compare their
    misfits. Off the floor, they agree closely.

- point: An identity tests a program with no rival in sight
  equation: 'P\Phi P^\top = LL^\top'
  lines:
    - L holds the unrotated loadings
    - P is the rotated pattern; Φ, the factors' correlations
    - The diagonal holds the communalities
  talk: >-
    What if you have only one program? Use something that has to be true. A rotation describes the same
    common variance with new axes, so the correlations that the factors imply must be the same before
    and after. Everything in this equation is in the ordinary output. Multiply it out, and subtract.
    Ask what the diagonal tells us as a special case: no rotation may change a communality.

- point: One program's promax output fails both identities
  table: 'shown(pd.DataFrame(audit))'
  lines:
    - The largest error in each identity
  talk: >-
    We tried this on five factors of the real questionnaire. The left column is what rounding error
    looks like. The right column is something else, and it comes from two separate slips in version
    0.5.1. The program sorts the columns of its pattern, and leaves the factors' correlations in their
    old order. And it gets communalities by adding squared loadings, which works only when the factors
    are uncorrelated. Neither slip gives an error message.

- question: communality_after_promax

- point: Filling blanks in silence throws away common variance
  table: 'to_frame("total communality")'
  lines:
    - Three cells in ten were blanked at random
    - factor_analyzer puts the median in each blank
  talk: >-
    A last kind of test is to spoil the input in a way whose effect you know. We blanked three cells
    in ten, at random. The people have not changed, so the total communality should hardly move. Using
    the pairs that remain, it hardly does. The other program quietly puts the median in each blank,
    and loses {eval}`f"{1 - totals['factor_analyzer, with blanks'] / totals['complete table']:.0%}"`.
    Ask for other changes that should make no difference. Reordering the columns is one, and adding a
    huge constant is another. Each of those catches a program out too.

- question: a_test_that_could_fail

- point: When programs disagree, find the cause
  lines:
    - Align the columns, then look at the largest difference
    - Match conventions and methods; let the criterion judge
    - Identities need no second program
    - Test with input whose answer you already know
  talk: >-
    When two outputs differ, go in this order. Is it only order and sign? Is it a convention, or
    another method under the same name? Only then ask whose search did better. And when they agree,
    remember that programs can share a mistake. To spare your own readers this hunt, tell them the
    method, the rotation, the normalisation, what you did about blanks, and the program's version.
