- talk: >-
    Suppose that two classes are measured with two rulers, and one class comes out taller. Ask what
    the room would check before believing it. Now suppose that the ruler is a questionnaire, and we
    are comparing women with men, two translations, or patients before and after therapy. We cannot
    lay those rulers side by side. Today we find out how far the answers themselves can show that
    the ruler stayed the same, and where that check runs out.

- point: Five items for one trait disagree about the gap
  figure: groups-five-gaps
  talk: >-
    In our questionnaire, women score higher than men on neuroticism. Here is that difference, item
    by item. Ask what the picture should look like if women simply had more of one trait. Every bar
    should point the same way, with lengths that are roughly alike. But panic supplies
    {eval}`f"{gaps.N5 / gaps.sum():.0%}"` of the whole gap, and sadness supplies none. Ask for
    reasons why a man and a woman who are equally neurotic might answer differently about panic.

- point: One biased item makes equal groups look different
  figure: groups-item-bias
  lines:
    - The slope is the loading, and the height the intercept
    - The dot and the ring are the groups' means
  talk: >-
    This test is invented, and its two groups have just the same trait. Each panel shows the mark
    that we expect at each level of the trait. In three panels the groups share a line. In the
    fourth, the second group's line is lifted, so an equally able person gets more marks. That is
    what we mean by bias. Add up the items, and the second group wins. Ask whether more people would
    expose the mistake in the totals. They would only make the wrong gap more significant.

- point: Without bias, the gaps are proportional to the loadings
  equation: '\text{gap in item } i'
  lines:
    - κ is the groups' true difference in the trait
    - ℓ is an item's loading, and b its bias
  talk: >-
    A gap has two sources: moving along the line, and lifting the line. In the sum they are mixed
    for good, with one number and two explanations. But look at the top equation with every b set
    to zero. One κ must then explain every item's gap, with larger gaps for larger loadings. Four
    items give four gaps and one unknown, so three claims are left over for the data to contradict.
    Students often think that any gap is a bias, or that the largest is. Test that now.

- question: the_gap_out_of_line

- point: Equal slopes first, and then equal heights
  figure: confirming-lines
  lines:
    - "Metric: equal loadings, to compare variances"
    - "Scalar: equal intercepts too, to compare means"
    - Each step is tested by its rise in chi-square
  talk: >-
    The ring is equally far above the dot in all three panels. Ask in which one the second group
    really has more of the trait. Only on the right. We tell these apart by a ladder of models. The
    first, called configural, asks only for the same pattern. Equal loadings rule out the left
    panel, and equal intercepts the middle one. A last, strict step makes the residual variances
    equal. Stop at the first step that costs far more than 1 for each claim. None of the steps says
    that the groups are equal.

- question: how_far_up_the_ladder

- point: Free the biased intercept, and the false difference goes
  table: '"x4 freed": mended.means'
  lines:
    - Our invented test, in which the true difference is 0
    - d is the difference in standard deviations
    - Low and high are the ends of its 95% interval
  talk: >-
    We simulated the test with the lifted fourth item. Equal loadings pass, and equal intercepts
    cost {eval}`f"{simulated.table.delta_chi_square['scalar']:.0f}"` for three claims. The top row
    shows what happens if we ignore that: the factor model finds a clear difference, just as the sum
    did. Using a factor is no cure by itself. In the second row the fourth item has its own
    intercept, and the other three, the anchors, carry the comparison. The interval now includes
    zero. This is called partial invariance.

- point: In two real schools, lozenges and addition are out of line
  table: '"kappa": gap / pooled.estimate'
  lines:
    - Kappa is the gap divided by the loading
    - Without bias, it is alike within each set of three
  talk: >-
    These are the pupils' nine tests, with one school's mean less the other's. The last column
    divides each gap by its loading, so within each set of three it should be about constant. Give
    the room a minute. The middle three, the verbal tests, agree well. In the first three, one
    school is ahead on cubes and far behind on lozenges, which one ability cannot do. In the last
    three, addition stands apart. The formal test agrees: equal intercepts cost
    {eval}`f"{schools.table.delta_chi_square['scalar']:.0f}"` for six claims.

- point: The verbal lead survives, and the gap in speed shrinks
  table: 'leads[["factor", "d", "d_low", "d_high"]]'
  lines:
    - A positive d means that Grant-White is ahead
  talk: >-
    We free those two intercepts, one at a time, and the remaining claims pass. Compare the upper
    three rows with the lower three. The verbal lead is {eval}`f"{partial.means.d[1]:.2f}"` either
    way. The deficit in speed loses more than half of its size, and could now be chance. Perhaps one
    school drilled its sums. That would not be unfair, but it would not be general speed either.
    Show both sets of estimates in a report, so that the reader can see which conclusions depend on
    the repair.

- point: Panic and sadness bias the gap in opposite directions
  table: 'verdicts["scalar cost"]'
  lines:
    - d is the women's lead in neuroticism
    - The cost is the rise in χ² from equal intercepts
    - True claims would cost about 1 each
  talk: >-
    Back to the opening puzzle. Ratings need one more step, because groups might put the edges of
    the boxes in different places. Draw two unmarked thermometers: any two scratches can be lined
    up, and only a third can disagree. Here the thresholds pass, the loadings are slightly in doubt,
    and the intercepts fail badly. Read down the first column. Freeing panic lowers the women's
    lead, and freeing sadness restores most of it, since the two biases pull opposite ways. We would
    report the range, and say that the items are not invariant.

- point: A ruler can also change between two occasions
  figure: groups-democracy
  lines:
    - The same {eval}`len(democracy)` countries, rated twice
    - One model, with a factor for each year
    - Each rating's two residuals may correlate
  talk: >-
    These are four ratings of democracy. Three fall gently together, and one falls much further. Ask
    for two explanations. The opposition may really have suffered more, or it may have been judged
    more strictly in the second year, and the model cannot tell which. With patients this is called
    response shift: therapy changes what they mean by an answer. The ladder of tests is the same as
    for groups, but we keep one row for each country, and let the years correlate.

- question: occasions_taken_for_groups

- point: Treating occasions as groups throws the precision away
  table: '"as groups": mistaken.means'
  lines:
    - The change in democracy from 1960 to 1965
    - The two years' factors correlate {eval}`f"{stability:.2f}"`
  talk: >-
    The first two rows are the proper analysis, with and without the doubtful rating, and both find
    a fall. The last row pretends that the two years were different countries. Its estimate is much
    the same, but its standard error is
    {eval}`f"{mistaken.means.standard_error[0] / years.means.standard_error[0]:.1f}"` times as large,
    and the interval takes in zero. Countries differ hugely and keep their order, so comparing each
    with itself removes most of the noise. With people, also ask who dropped out before the second
    occasion.

- point: The answer depends on which item we trust
  figure: groups-anchors
  lines:
    - Each model takes just one item to be unbiased
    - All five fit exactly as well
  talk: >-
    Here is the limit of the whole method. Trust sadness, and women and men do not differ. Trust
    panic, and they differ by {eval}`f"{sizes.d.N5:.2f}"` of a standard deviation. Ask how we could
    choose among these by their fit. We cannot, for it is identical. The tests only ever compared
    the items with each other. When we freed the two worst, we were assuming that the majority is
    sound. That may be sensible, but the argument for it must come from what the items say.

- question: the_bias_that_passes

- point: Check the ruler before you compare the groups
  lines:
    - A gap in a sum mixes the trait with the items' biases
    - To compare means, test loadings and then intercepts
    - Freed items leave the answer resting on the anchors
    - For the same people twice, fit one model to both occasions
  talk: >-
    Ask the room to write one sentence about women, men and neuroticism that they would be willing
    to publish. A good one says that these volunteers differ, gives the range of estimates, and
    names the items in doubt. It does not say why they differ. If one group is readier to admit to
    every kind of distress, our tests might well not notice. Whether a scale measures what its name
    says is the subject of the next lecture.
