- talk: >-
    Last time we turned thirteen variables into thirteen components, which is not yet much of a
    saving. Today we make the decisions that the algebra leaves to us. How many do we keep? What do we
    call them? And how much of what we say would still be true with other clients? Our bank is
    simulated, from four hidden traits, so keep the number four in mind, and see whether the methods
    find it.

- point: Three components are large, nine are small, and one is in doubt
  figure: reading-cliff
  talk: >-
    These are the eigenvalues, largest first. The plot is named after scree, the rubble at the foot of
    a cliff, and the advice is to keep the cliff. Take a vote: who would keep three, and who four?
    Write the count on the board. Sensible people differ here, which is why rules were invented. One
    rule is to reach eighty per cent of the variance, and that would take six. Keep an eye on the
    orange point, because it will come back throughout the lecture.

- point: The rules agree on three components, and split on the fourth
  figure: reading-scree
  lines:
    - 'Kaiser: beat one variable'
    - 'Broken stick: beat a random share'
    - 'Parallel analysis: beat tables of noise'
  talk: >-
    Each rule is a line to be beaten. Kaiser's is flat, at one. The broken stick shares out the total
    at random. The dotted line comes from tables of pure noise of the same size as ours. Notice that
    it starts above one: even noise has a largest eigenvalue. Our fourth is
    {eval}`f"{full.eigenvalues[4]:.3f}"`, which passes Kaiser and fails the other two. So is it noise?
    We know that there are four traits. These rules count components that are large, and something
    real can be small.

- question: read_the_scree

- point: Long arrows that point together are variables that go together
  figure: reading-circle
  lines:
    - An arrow's tip is the variable's two loadings
    - Read the lengths before the angles
  talk: >-
    Each variable is drawn to its correlations with the first two components. The money points right.
    Age and the branch point up, against the card and the app. An arrow that reached the circle would
    be wholly in this plane, and none quite does. So be careful: age and mobile look almost opposite,
    with a cosine of {eval}`f"{cosine:.2f}"`, yet they correlate only
    {eval}`f"{X.age.corr(X.mobile):.2f}"`. Now ask about the stubs on the left. Are utilization and
    missed payments unimportant?

- point: A short arrow is pointing out of the picture
  figure: reading-circle-13
  talk: >-
    They are not. We have kept the first component across the page, and put the third up it. The stubs
    are now among the longest arrows, and the loans have joined them. Meanwhile age and the app have
    shrunk to almost nothing. Hold a pen up, and turn it until it points at the room: it looks short,
    but it is the same pen. A short arrow tells you to look at another plane, and its direction in
    this one means little.

- question: trust_the_long_arrows

- point: Each variable lives mainly on one component
  figure: reading-cos2
  lines:
    - A cell is a squared loading, called cos²
    - A row's sum is the variable's communality
    - A cell over its eigenvalue is a contribution
  talk: >-
    Square a loading, and you have the share of that variable which the component holds. Read along a
    row to ask how well a variable is represented. The total, in the last column, is its communality.
    These average {eval}`f"{kept.communalities.mean():.1%}"`, which is the share of variance that we
    kept, but the loans get only {eval}`f"{kept.communalities.min():.0%}"`. Read down a column to ask
    the opposite question: what is this component made of? Students often swap the two, so have them
    say which way they are adding.

- point: A name is a guess at what the strong loadings have in common
  table: 'four.loadings.map(lambda loading'
  lines:
    - 'One sign throughout: a size'
    - 'Both signs: a contrast'
  talk: >-
    Small loadings are left blank. Give pairs a minute to name each column. The first is easy:
    affluence. The third is strain on credit. The second has both signs, so it sets the old and the
    branch against the card and the app. We shall reverse it, loadings and scores together, and call
    it digital. Now ask who has a name for the fourth. It is high for clients who are old and digital
    at once. Nobody at the bank would recognise that, and it is fine to say so.

- point: A grading that PCA never saw lines up along affluence
  figure: reading-segments
  talk: >-
    How would we know if a name were wrong? Not from the loadings, since that is where we got it. We
    need something that took no part in the analysis. The bank grades its clients as Mass, Affluent or
    Private. If our name is right, those should march from left to right, and they do. The grades
    account for {eval}`f"{check.eta2.affluence.segment:.1%}"` of the variance of this score. Up the
    page they hardly differ. This supports the name, though it does not show that affluence causes
    anything.

- point: Our "digital" component is two traits in one
  table: 'found = pcafa.supplementary(named, X, traits)'
  lines:
    - Rows are the hidden traits of the simulation
    - Columns are our components
  talk: >-
    Here is a check that real data never allow: the correlations of our scores with the true traits.
    Affluence and strain each match one. Now read down the middle column. It follows being digital,
    and it follows life stage almost as strongly, the other way. Older clients are less digital, so a
    blend of the two has more variance than either, and PCA took the blend. Where did the difference
    between them go? Into the orange point, the fourth component that we could not name.

- point: In a biplot, a client far along an arrow is high on that variable
  figure: reading-biplot
  talk: >-
    Now the arrows are laid over the clients. We have reversed the second component, so the app points
    up. Pick a dot at the upper right, and ask the room to describe that person: well off, young, and
    always on the phone. Try one at the bottom. Then pick one in the very centre. Most will say an
    average client, and that may be so. But it could be somebody deep in debt, since strain on credit
    runs straight out of the screen.

- point: Small samples scatter widely, and overstate the first eigenvalue
  figure: reading-sampling
  talk: >-
    Everything so far came from one sample. Here we have drawn hundreds, and the dashed lines are the
    truth. With six hundred clients the peaks are narrow. The fourth sits right on one, so Kaiser's
    rule keeps it in {eval}`f"{(estimates[600][4] >= 1).mean():.0%}"` of samples: a toss of a coin.
    With sixty, look at the first component. It is wide, and it also lies too far right, by
    {eval}`f"{bias[60][1]:.2f}"` on average. PCA searches for the greatest variance, so it collects
    the sample's luck along with the truth.

- point: The bootstrap gets intervals from the one sample that we have
  table: 'boot = pcafa.bootstrap(four, X'
  lines:
    - The first four eigenvalues, with their intervals
    - Draw rows with replacement, and refit
    - Keep the middle 95% of the results
  talk: >-
    In real life we cannot draw more samples, so we draw from our own, letting some clients come up
    twice and others not at all. These are the intervals for the first four eigenvalues. Ask which
    includes one. The fourth, so our vote at the start was a fair reflection of the data. The same can
    be done for loadings, once each refit has been matched in sign and order. The bootstrap shows the
    scatter, but it does not cure the bias that we have just seen.

- point: Close eigenvalues fix a plane, but not the axes in it
  figure: reading-close
  unstack: 0.5
  lines:
    - Each line is one simulated sample's first component
  talk: >-
    Two populations, and a hundred samples from each. Where the first two eigenvalues are well apart,
    every sample finds nearly the same first component. Where they are almost equal, it points
    anywhere. The cloud is round in that plane, and PCA reports whichever way it happened to bulge.
    But see how the lines still reach the circle. They have hardly left the plane. So look at the gaps
    in a scree plot before naming anything, and keep or drop close neighbours together.

- question: which_will_come_back

- point: Count with several rules, and test every name
  lines:
    - A real trait can have a small eigenvalue
    - In the circle, trust only the long arrows
    - Check a name on variables that were left out
    - Read components with close eigenvalues as a plane
  talk: >-
    Go back to the vote. Those who said three were right that only three components stand clear of
    noise. Those who said four were right that the fourth holds something real. What we have not
    managed is to read it, because two traits are tangled across the second and the fourth. Next time
    we keep all four, and turn the axes until each one lies close to a single trait.
