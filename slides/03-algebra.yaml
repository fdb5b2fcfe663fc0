- talk: >-
    You may keep one number for each client of our simulated bank, and it must be a weighted sum of
    the thirteen columns. Which weights would you choose? Today we answer that exactly. We start with
    two columns, where we can see the answer, and then find an argument that works for any number.
    Throughout, every column has been standardised: we subtracted its mean and divided by its standard
    deviation. Near the end we shall see what happens if we do not.

- point: A good line spreads the points widely, and moves them little
  figure: algebra-projection
  lines:
    - Grey dots are clients
    - Blue dots are where they land on the line
    - Orange strokes are what is lost
  talk: >-
    Here are the same thirty clients twice, with two different lines. Each grey point slides onto the
    line at a right angle. Ask which line is better, and then ask why. You will usually get two
    reasons. Some say that the blue dots are more spread out, so they still tell the clients apart.
    Others say that the orange strokes are shorter, so less is lost. Write both on the board. Could
    one line win on the first count, and a different line on the second?

- point: Most variance kept and least left over are the same aim
  equation: 'z_1^2 + z_2^2 = y^2 + e^2'
  lines:
    - z₁ and z₂ are a client's standardised values
    - y is the position along the line
    - e is the distance from the line
  talk: >-
    It could not, and the reason is Pythagoras. Draw the triangle: the centre, a client, and the place
    where that client lands on the line. The left side is the client's squared distance from the
    centre, which does not care what line we draw. The right side splits it into a part along the line
    and a part across it. Average over the clients, and the left side is two, one for each variable.
    Whatever the line gains, the leftover must lose.

- point: The best line keeps the most, and leaves the least
  figure: algebra-angle
  lines:
    - Along the line, the variance is 1 + r sin 2θ
    - r is the correlation, and θ the angle
  talk: >-
    We have simply tried every angle. At zero degrees the line is the income axis, so the variance is
    one. At ninety it is the other axis, and one again. In between it rises to one plus the
    correlation, exactly where the dashed curve is lowest. Ask what a weaker correlation would do to
    this picture. Many will move the peak sideways. In fact the wave only flattens, and the peak stays
    at forty-five degrees, because the two variances are equal. This is not the regression line.

- question: a_stronger_correlation

- point: Components are new axes for the same cloud
  figure: algebra-turn
  unstack: 0.5
  lines:
    - Their variances are 1 + r and 1 − r
    - Here the first holds {eval}`f"{(1 + r) / 2:.0%}"` of the total
  talk: >-
    Take the best line and the one at right angles to it, and turn the picture until they are the
    axes. No client has moved relative to any other, and so far nothing has been thrown away. But two
    things have improved. The cloud has lost its tilt, so the new coordinates, the scores, are
    uncorrelated. And the variance has been gathered onto the first axis. Only now, if we choose to
    drop the second, do we lose anything.

- point: Any line's variance comes from the correlation matrix
  equation: '\frac{(Zu)^\top(Zu)}{n - 1}'
  lines:
    - Z is the standardised table, with n rows
    - u holds the weights, and has length 1
    - R is the correlation matrix
  talk: >-
    With thirteen columns we cannot try every angle. A line is now a list of weights, u, and Z times u
    gives every client's position on it. On the left is their variance: the sum of squares, over n
    minus one. Regroup, and the correlation matrix appears in the middle. The clients have dropped out
    of the problem. Ask why we insist that u has length one. Otherwise we could win just by doubling
    all the weights, without changing the line at all.

- point: That variance is an average of eigenvalues, so the largest wins
  equation: 'u^\top Ru = c_1^2\lambda_1'
  lines:
    - λ₁ ≥ λ₂ ≥ … are the eigenvalues of R
    - Each c says how much of u lies along an eigenvector
    - The squares of the c's add up to 1
  talk: >-
    This is the heart of the lecture. An eigenvector is a direction that R only stretches, and R has a
    full set of them at right angles. Write any line as a mixture of those, and its variance comes out
    like this. Think of the squared c's as a budget of one, to be spent among the eigenvalues. Ask the
    room how they would spend it. All on the largest, of course. So the best weights are the first
    eigenvector. Forbid that one, and the best is the second, and so on.

- point: An eigenvalue of 1 is worth one original variable
  table: 'fit = pcafa.pca(X, k)'
  lines:
    - The first column holds the eigenvalues
    - All thirteen add up to 13
  talk: >-
    Here is the answer for the bank. Thirteen standardised columns bring thirteen units of variance,
    and the components share those out again. The first is worth nearly four columns, which is
    {eval}`f"{fit.variance.share.PC1:.1%}"` of the total. Its largest weights go to five sums of
    money, so the best single number mostly says how well off a client is. Four components hold
    {eval}`f"{fit.variance.share.sum():.1%}"`. Warn everybody that their own program may give the
    weights with every sign reversed. It is the same line, read from the other end.

- question: possible_eigenvalues

- point: Weights make a component, and loadings say what it means
  equation: '\frac{Z^\top Zu_j}{n - 1}'
  lines:
    - These are covariances with the scores, Zu
    - Divide by √λ to make them correlations
    - So a loading is the weight times √λ
  talk: >-
    Three things come out of a PCA, and they are constantly mixed up. Weights are the recipe. Scores
    are what the recipe gives for each client. Loadings are the correlations of the variables with
    those scores. This line shows that loadings cost no further work. For income, the weight is
    {eval}`f"{fit.eigenvectors.PC1.log_income:.3f}"`. Multiply by the root of
    {eval}`f"{values[0]:.3f}"`, and the loading is {eval}`f"{fit.loadings.PC1.log_income:.3f}"`. Some
    programs print the weights and call them loadings. To tell, square a column and add it up: weights
    give one.

- point: Singular values are another road to the same components
  equation: 'R = \frac{UDP^\top PDU^\top}{n - 1}'
  lines:
    - Z = PDUᵀ, where D holds the singular values d
    - U holds the eigenvectors, and PD the scores
    - Each eigenvalue is d² / (n − 1)
  talk: >-
    You will meet software that never forms a correlation matrix, and splits the table itself into
    three factors. Is that a different method? Put the three into the formula for R. The two P's in
    the middle cancel, and what is left is eigenvectors, a diagonal matrix, and eigenvectors again. So
    it is the same answer by another road. Forming R is quicker when there are many rows. The other
    road never squares the data, so it is safer when the cloud is extremely thin in some direction.

- point: Without scaling, the first component describes our units
  table: 'for unit, factor in {"euros": 1'
  lines:
    - Weights of the first component, unscaled
    - Only the unit of income differs
  talk: >-
    Now we skip the scaling, and analyse the raw columns three times. Follow the row for income from
    left to right. In euros it has a modest weight. In cents it is the whole component. In thousands
    it has gone. Has any client changed? Notice too that age never gets a look in. In euros this
    component holds {eval}`f"{unscaled.variance.share.PC1:.1%}"` of the variance, far more than in our
    sound analysis, so a large share is no sign of good work. Scale whenever the units differ.

- question: metres_to_millimetres

- point: We lose exactly the variance of the components that we drop
  equation: '\text{total squared error}'
  lines:
    - Rebuild each row from its first k scores
    - The error is the sum of the other eigenvalues
  talk: >-
    Go back from the scores to the table: so far along the first direction, so far along the second,
    and stop after k. How wrong are we? What we left out is just the remaining scores, and their
    variances are the remaining eigenvalues. So we know the error without rebuilding a single client.
    With four components it is {eval}`f"{1 - fit.variance.share.sum():.1%}"` of the total. This is the
    triangle from the start of the lecture again, in thirteen dimensions: kept plus lost is fixed.

- point: No rival set of three numbers rebuilds the table as well
  figure: algebra-rivals
  lines:
    - Three components lose {eval}`f"{best:.1%}"`
    - The best three columns lose {eval}`f"{min(by_columns):.1%}"`
  talk: >-
    Could something cleverer do better with three numbers? We let two kinds of rival try: random
    blends, and every choice of three original columns. Further left is better, and the black line is
    PCA. Nothing comes near it, and Eckart and Young proved that nothing can pass it. Mind the small
    print, though. The theorem is about rebuilding by weighted sums, so a curved method might do
    better. And it picks out a space, and not the axes in it, which is what will let us rotate.

- question: what_two_components_promise

- point: The weights that lose the least are eigenvectors
  lines:
    - Keeping every component only turns the axes
    - Keeping k loses the other eigenvalues
    - Weights, scores and loadings are three things
    - Without scaling, the units decide
  talk: >-
    We asked which weights lose the least, and the answer is the first eigenvector of the correlation
    matrix. Have the room say what each of the three outputs is, without looking back. Then leave them
    with a doubt. Best, today, has meant best at keeping variance, and nothing else. The component
    that predicts who leaves the bank might be a small one. Next time we decide how many to keep, and
    what to call them.
