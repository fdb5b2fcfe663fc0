- talk: >-
    Ask everyone to rate themselves, privately, from 1 to 6 on getting angry easily. Then ask how
    much that one number says about their personality, and whether the step from 1 to 2 felt the
    same as the step from 3 to 4. Those are today's two problems. We have
    {eval}`f"{len(answers):,}"` real people's ratings of 25 such statements, written to measure five
    traits, and we shall take them all the way to a report.

- point: Five traits were intended, and five faint blocks appear
  figure: questionnaire-correlations
  lines:
    - A is agreeableness, and C conscientiousness
    - E is extraversion, and N neuroticism
    - O is openness
  talk: >-
    Blue is a positive correlation and red a negative one. Let the room find the blocks on the
    diagonal, and say which is strongest: it is neuroticism. Then point off the diagonal, where
    agreeableness meets extraversion. The traits are not sealed off from each other. Notice how pale
    most blocks are, so each answer is mostly something other than its trait. Seven statements were
    worded backwards, and we have subtracted those ratings from 7. For the analysis we keep the
    people with gaps, by EM.

- question: forgetting_to_reverse

- point: Five components stand clear of noise, and a sixth just touches
  figure: questionnaire-scree
  talk: >-
    The dashed curve comes from shuffling each column, which destroys the correlations. Count the
    points that are plainly above it, and then put your finger on the sixth. Ask for a vote: five or
    six? Parallel analysis says six, by a hair. With this many people a rule can detect something
    real that is too small to care about. The design says five, and so does Velicer's MAP, which we
    meet next time. We take five, and shall check later what we left behind.

- point: Every item loads most on the trait that it was written for
  figure: questionnaire-pattern
  lines:
    - Minimum residuals, rotated by oblimin
    - N4, on sadness, also marks low extraversion
  talk: >-
    Run down the staircase. The program saw only correlations, and never the letters in the items'
    names, yet it has sorted all 25. Now look for exceptions to the tidy story. Sadness, N4, has a
    negative loading on extraversion, and A5, about putting people at ease, has a positive one. Ask
    whether those make sense. On average the factors hold
    {eval}`f"{fit.communalities.mean():.1%}"` of an item's variance. Components would claim more,
    but only by counting some noise.

- point: The cross-loading of sadness is no accident of the sample
  table: 'resampled.loadings.loc["N4"]'
  lines:
    - The five loadings of N4, with 95% intervals
    - From refitting the model to resampled people
  talk: >-
    Would other people have given that cross-loading? We draw people from our own sample, with
    replacement, and repeat the whole analysis. Read the row for extraversion: the interval is
    nowhere near zero. Then read the last two rows. Those intervals miss zero as well, but the
    loadings are tiny. In a sample of this size, being clear of zero and being large enough to
    matter are separate questions, and we should ask both.

- point: The residuals say what five factors leave out
  table: 'largest.set_axis'
  lines:
    - RMSEA {eval}`f"{statistics.rmsea:.3f}"` and CFI {eval}`f"{statistics.cfi:.3f}"` are a mixed verdict
    - A residual is observed less predicted
    - N1 is about anger, and N2 about irritation
  talk: >-
    The chi-square rejects five factors, and the indices say that the fit is moderate. None of them
    says what is wrong, so we list the correlations that we miss by most. Read out the pairs. Anger
    and irritation are nearly one question. A1 and A2 are about ignoring other people and asking
    after them, which is one question put both ways. The other two pairs join reversed items from
    different traits, which hints at a habit of answering. Ask whether any of this sounds like a
    sixth trait.

- question: find_the_twins

- point: Negative wording can make a factor of its own
  figure: questionnaire-wording
  lines:
    - Three simulated traits, and four factors
    - Keep it as a method factor, or drop those items
  talk: >-
    These answers are simulated, from three traits. Ask the room to name the first factor. Its items
    come from every trait, load with one sign, and share only their negative wording. So it is a
    habit of answering, and no fourth trait. Would scoring those items backwards remove it? No, that
    only changes signs. We can fit it and not count it, though plain sums will still contain the
    habit. Or we can drop those items, which leaves shorter scales that are all worded one way.

- point: A rating is a hidden response, cut at thresholds
  figure: questionnaire-thresholds
  lines:
    - The area of a band is the share who gave that rating
  talk: >-
    Go back to the rating that everyone made at the start. Suppose that the feeling is continuous,
    and the form made them pick a box. The vertical lines are the edges of the boxes. We slide each
    one until the area to its left equals the share of people at or below that rating. Notice that
    the band for 3 is narrower than the band for 2, so the steps are unequal. Ask whether this
    picture tests the normal curve. It does not: five thresholds can match any six shares.

- point: The polychoric correlation is the one that best fills the table
  figure: questionnaire-plane
  lines:
    - Each rectangle is one pair of ratings
    - ρ is the correlation of the hidden responses
  talk: >-
    Now take two items, anger and irritation. Their thresholds make a grid, and all we ever see is
    how many people are in each rectangle. These two clouds are simulated. Point at the shaded
    corners, which mean a 1 on one item and a 6 on the other. The round cloud puts people there, and
    the tilted one hardly any. In the real table those corners are nearly empty. We tilt the cloud
    until the real counts are as likely as they can be, and that correlation is our estimate.

- point: Few and lopsided boxes weaken Pearson's correlation
  table: 'cost = pd.DataFrame(index=list(designs))'
  lines:
    - Simulated hidden responses that correlate 0.6
    - With two boxes, polychoric is also called tetrachoric
  talk: >-
    Every row starts from the same hidden responses, and only the cutting differs. Read down the
    first column. Six boxes lose a little, two lose a third, and an easy item with a hard one loses
    most of the correlation. Ranks do not rescue it, because everyone in a box is tied. The last
    column stays near the truth. Dwell on the bottom row: if items correlate best with others that
    are lopsided the same way, what will a factor analysis find? For our own six-point items, the
    pattern comes out the same either way.

- question: common_and_rare_symptoms

- point: An item tells people apart only where its curves are steep
  figure: questionnaire-curves
  lines:
    - The loading sets how steep the curves are
    - The thresholds set where they rise
    - This is the graded response model
  talk: >-
    The horizontal axis is now one person's trait. In the upper panel, the curve marked 3 is the
    chance of rating anger above 3. Subtract neighbouring curves, and we get the lower panel, the
    chance of each rating. Walk along it from right to left, naming the likeliest answer. At the far
    left nothing changes any more. Of those who are one and a half standard deviations below the
    average, {eval}`f"{np.interp(-1.5, f, exactly[:, 0]):.0%}"` already answer 1. A high loading
    does not make an item useful for everybody.

- question: the_item_for_the_job

- point: Plain sums rank people much as factor scores do
  table: 'quality = pd.DataFrame(index=names)'
  lines:
    - Determinacy is a score's correlation with its factor
    - Omega is the share of the sum that is not error
  talk: >-
    In the end somebody wants a number for each person. Look at the middle column first: simply
    adding five ratings gives nearly what the factor scores give, with no weights to estimate. Then
    use the outer columns to compare the traits. Neuroticism, our darkest block, is measured best.
    Openness is measured worst, and its omega is under the customary 0.7. We shall derive omega when
    we come to building a scale.

- point: Five traits appear, and the report must say how we found them
  lines:
    - Choose k from the design, the rules and the loadings
    - Indices say how much misfit, and residuals say where
    - Use polychorics for few or lopsided ratings
    - Report every choice that could change the result
  talk: >-
    Have the room list the choices that we made, as a report would have to: the people, the gaps, the
    kind of correlation, the number of factors, the method and the rotation. Then ask whether we
    have shown that personality has five traits. We have shown that items written in five groups
    fall into five groups. A trait with no items had no way to appear. And we judged the model on
    the people who suggested it, which confirmatory analysis will put right.
