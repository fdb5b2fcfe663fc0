- talk: >-
    Last time three components held most of every weather variable. But try to name the third: it is
    partly air pressure and partly the time of day. Today we follow the paper as it turns the axes
    in search of names, and calls the result a factor analysis. We shall test one of its guesses,
    mend one of its equations, and end by asking whether this is really factor analysis at all.

- point: The same arrows can have axes with plain meanings
  figure: turning-axes
  talk: >-
    Look first at the grey axes, which are components 3 and 4. Each of the two arrows lies half-way
    between them, so each component is half barometer and half clock. Now tilt your head to the blue
    axes. One runs along pressure, and the other along the time of day. Ask the room what has
    happened to the data. Nothing has: the arrows have not moved. We have only changed the
    directions along which we describe them.

- point: The paper's factors are components scaled to variance 1
  equation: '\underbrace{Y\Lambda^{-1/2}}'
  lines:
    - Z is the standardised data, and Y the components' scores
    - U holds the eigenvectors, and Λ the eigenvalues
    - F holds the factors, and L is the same loadings as before
  talk: >-
    PCA builds components out of variables. A factor model reads the other way, and builds each
    variable out of factors. The paper gets its factors as cheaply as possible. Point to the left
    brace: divide each component by its standard deviation. To keep the equation true, the right
    brace multiplies by the same number, and that gives exactly last lecture's loadings. This is
    called the principal method. Students expect a new name to bring new numbers, so say it plainly:
    no loading has changed.

- point: Turn one plane, and the varimax criterion traces a wave
  figure: varimax-wave
  talk: >-
    Varimax likes columns whose squared loadings are either large or small. Here we have turned the
    third and fourth axes through every angle, and scored each. The dot is where PCA left us, at
    almost the very bottom. The peak is the turn on our first slide. Why are there two peaks?
    Because a quarter turn only swaps the axes. Since the curve is a sine wave, a formula finds its
    top with no search. With more factors, we turn each pair of axes in turn, and repeat until
    nothing moves.

- point: With three factors, varimax has almost nothing to offer
  figure: three-rotated
  talk: >-
    Give the room a moment to spot the differences. There are hardly any. The paper says that a
    variable belongs to a factor when that factor alone holds over half of it, which takes a loading
    of about 0.71. Pressure and visibility belong nowhere, before or after. And pressure still
    shares the last column with the time of day. Is varimax at fault? No orthogonal rotation would
    house all seven. There are four themes here, nearly at right angles, and we have given them
    three dimensions.

- point: With four factors, every variable finds a home
  figure: four-rotated
  talk: >-
    On the left, look at the top and bottom rows. Pressure and the time of day agree on the third
    factor and disagree on the fourth, and it is the fourth that we had thrown away. On the right,
    each row has one dark cell. Let the room name the columns: warmth, wind, pressure and the clock.
    So three factors were enough to represent the weather, and it took four to name it. Do not be
    too impressed, though. Two of these factors are just one variable under a new name.

- question: two_themes_on_one_factor

- point: Grouping by distance finds the themes with no rotation
  figure: weather-tree
  talk: >-
    Here is another way to form groups. Join the two arrows whose tips are closest, then the next
    closest groups, and so on, reading from left to right. Cut at the dashed line, and count the
    branches: the same four themes. Would this tree change if we rotated first? It cannot, as no tip
    moves. Giving each variable to its strongest factor is another matter. In 500 random rotations,
    that sorted the weather in {eval}`f"{len(groupings)}"` different ways.

- point: Varimax helps with the weather, and does harm in Istanbul
  table: 'counts = pd.DataFrame(counts'
  lines:
    - How many variables have a home on one factor
    - Counted before varimax, and after it
  talk: >-
    The paper guesses that rotation makes the groups easier to see, and invites others to test that.
    So we count the variables that have a home, before and after varimax. Compare the last two
    columns. Both weather tables gain, and two data sets had nothing to gain. Then ask which row
    goes the wrong way. Istanbul's variables are stock markets that all move together. One factor
    runs through them, varimax splits it in two, and some markets are stranded between the halves.
    Rotation helps when there are distinct groups that the components have mixed.

- point: One rotation of all seven factors is the square root of R
  table: 'pd.DataFrame(root, index=R.index'
  lines:
    - It is symmetric, and its square is R
    - Each new column stays close to one variable
  talk: >-
    Here is a curiosity. Rotate all seven columns by the transpose of the eigenvectors, and compare
    the first row with the first column. They match. The paper calls this an artifact, and wonders
    whether it has a use. It does. Multiplied by itself it gives the correlation matrix, and its
    inverse turns the data into uncorrelated columns. Now read down the diagonal. Each new column
    correlates at least {eval}`f"{np.diag(root).min():.3f}"` with its original, so we have
    uncorrelated variables that can keep their old names.

- point: Noise that every variable shares is one more factor
  figure: simulation-errors
  lines:
    - A cell is a simulated correlation less the real one
    - White is a match, and blue is too high
  talk: >-
    A model can make new data: draw the factors, apply the loadings, and add noise. Each cell here
    is a simulated correlation minus the real one, so white is good. At the top we follow the
    paper's equation, which gives one draw of noise to all seven variables. Why is it blue
    everywhere? Whatever two variables share makes them correlate. The worst miss is
    {eval}`f"{worst_shared:.2f}"`. Below, each variable has its own noise, and the worst falls to
    {eval}`f"{worst_separate:.2f}"`. That is still large, because the real leftovers of the
    principal method are correlated.

- question: one_noise_for_two

- question: principal_loadings_in_the_long_run

- point: Here the principal method overstates every loading
  table: 'found[method] = pcafa.fa(population'
  talk: >-
    Here is the same lesson with nine variables. We built a population with exactly one factor, and
    analysed its exact correlations, so there is no sampling error to blame. Minres, a true
    common-factor method, gives the first column back. The principal method overshoots in every row,
    because it treats each variable's own noise as something to explain. And how many factors does
    the minimum-communality rule want here? It asks for
    {eval}`f"{pcafa.min_communality(population).k}"`, when the truth is one. It counts what we need
    to hold the variables, and does not count causes.

- point: Turned and named, they are still components
  lines:
    - Principal factors are components with variance 1
    - Naming can take more factors than representing
    - To simulate, give every variable its own noise
    - Only a common-factor model can be proved wrong
  talk: >-
    Everything that we did to the weather today was PCA, rescaled and turned. That bought us names,
    groups and simulated rows. It did not buy evidence about causes, since every rotation fits
    equally well and every correlation matrix has components. A common-factor model makes a riskier
    claim, that the leftovers are uncorrelated, and data can contradict it. We build that model in
    chapter 13. Before then, the paper has three more data sets for us.
