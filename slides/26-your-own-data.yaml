- talk: >-
    Every table so far has reached us clean. Yours will not. Today we start from the file that a
    survey platform hands you, and finish with a score for each person and a paragraph for your
    thesis. There is little new theory. What matters is the order of the decisions, and what to look
    at after each one.

- point: Counting the answers cannot show what the questions measure
  figure: own-answers
  lines:
    - A simulated staff survey
    - Which statements belong together?
    - Which run backwards?
  talk: >-
    This is a simulated staff survey, so we know what ought to be found. The platform's chart is no
    help, since the bars are all much the same. Read the statements aloud instead. Give the room two minutes
    to sort them into groups, and to mark any that run backwards. Have them write it down. Do this
    with your own survey too, before any analysis, because afterwards almost any result will seem to
    be what you expected.

- point: Account for every cell on the way from words to numbers
  table: 'pd.Series(data.attrs["cells"]'
  lines:
    - A codebook gives each column a role
    - It says what number each phrase becomes
    - It lists what counts as no answer
  talk: >-
    The raw file has three lines of headings, the platform's own records, two trial runs, and answers
    in words. The decisions about all that go in a codebook. The program drafts it, but you must read
    it. This table is the receipt. Most of the cells were phrases, and became numbers. A few said
    not applicable, and became gaps. Ask why age is left out, though it is a number: it describes the
    person, and was not written to measure the job. We are left with {eval}`len(data)` people.

- question: answers_in_alphabetical_order

- point: Read the extremes and the gaps before any correlation
  table: 'summary["missing"] = data.isna().sum()'
  talk: >-
    This dull table can save a thesis. Run down the smallest and largest values. A 99 here would be a
    code for no answer, about to be treated as a very strong opinion. Ours are all in range. The skews
    are mild, so with five ratings Pearson correlations will do. Then the gaps. They are only
    {eval}`f"{data.isna().to_numpy().mean():.1%}"` of the cells. Ask how many people we would lose by
    deleting incomplete rows. It is {eval}`f"{data.isna().any(axis=1).mean():.0%}"`, so we keep them,
    and estimate the correlations by EM.

- point: The correlations fall into three blocks of four
  figure: own-correlations
  lines:
    - Related items have been put side by side
    - Q3_5 and Q3_6 run the other way
  talk: >-
    The items have been reordered so that related ones are neighbours. Ask the room to count the blocks
    on the diagonal. The usual slip is to look only for blue. Point to the strong red stripes at Q3_5
    and Q3_6: those items belong to their blocks just as firmly, but run the other way. Notice too that
    question three was one list on the screen, and has split in two. If your own map is pale all over,
    there is little to summarise, and it is better to know now.

- point: Three eigenvalues stand above the noise
  figure: own-scree
  talk: >-
    The orange line is what random data of this size could reach. Three points clear it, and the fourth
    is nowhere near. The book's consensus of four rules also says {eval}`int(rules["consensus"].k)`.
    Real data are seldom so obliging. When sensible rules differ, fit each number and see which you can
    interpret. Now choose the model. We asked these questions to get at attitudes behind them, so we
    want common factors, and we let them correlate. For incomes and balances we would start with
    components.

- point: The factors account for at least 30% of every item
  figure: own-communalities
  talk: >-
    There are two separate checks. First, does the model reproduce the correlations? Its typical miss
    is {eval}`f"{statistics.rmsr:.3f}"`, and the RMSEA is {eval}`f"{statistics.rmsea:.3f}"`. That is
    excellent, as it should be for data simulated from a factor model. Second, does it say much about
    each item? That is this picture. The weakest is {eval}`fit.communalities.idxmin()`, at
    {eval}`f"{fit.communalities.min():.2f}"`. The line is only a rule of thumb. If an item falls far
    short of it, go back and read its wording.

- question: good_fit_and_a_lost_item

- point: Each item loads on one factor, and two load negatively
  figure: own-loadings
  lines:
    - F1 is support
    - F2 is strain
    - F3 is autonomy
  talk: >-
    Get out the groups that you wrote down. The first column's items are about the manager, so we call
    it support. The second's are about tiredness and worry, which is strain. The third's are about
    freedom to decide, or autonomy. The names come from the wording, and not from the numbers. Support
    and autonomy correlate {eval}`f"{fit.phi.loc['support', 'autonomy']:.2f}"`, which varimax would
    have hidden. Now the red cells. One is the manager who takes no interest, and the other is having
    to ask permission. Always check that sign and wording agree.

- question: sign_against_wording

- point: All three scales reach 0.70, but one interval dips below it
  table: 'reliable = None'
  lines:
    - First reverse the negative items, as 6 − x
    - Low and high are the ends of alpha's 95% interval
  talk: >-
    Each factor's items now make a scale. Ask why we reverse by six minus the answer, and not five: one
    must become five, and five must become one. Then we compute the reliabilities. Alpha and omega
    agree closely here. Look along the row for autonomy. Its estimate passes the customary mark, but
    its interval does not let us be sure. And if your own alpha comes out near zero, do not abandon the
    scale until you have looked for an item that you forgot to reverse.

- point: A scale score is a mean, so it stays on the scale of the ratings
  table: 'scores.agg(["mean", "std", "min", "max"])'
  talk: >-
    Each person gets the mean of their answers, after reversing. Why not the sum? Think of somebody who
    skipped an item: a sum treats that as a zero. A mean also keeps its meaning, so we can say that
    these staff are on average a little above the middle rating. Someone who answered fewer than half
    of the items gets no score. When you save the scores, leave out age, place of work and the
    platform's records, which could identify a person.

- question: one_persons_scale_score

- point: Some row has to be the worst
  table: 'errors.nlargest(3).rename_axis'
  lines:
    - The three rows that the factors rebuild least well
  talk: >-
    Before we write, we look for people whose answers do not follow the pattern. The worst has
    {eval}`f"{errors.max() / errors.median():.1f}"` times the median error. Ask who would delete that
    row. Then remind the room that these people were simulated exactly like all the rest, and that the
    next two are close behind. In a real file such a row might be someone ticking boxes without reading.
    So open it and look, and if you do remove it, say so in your methods.

- point: Look at your data before you fit, and report what you did
  lines:
    - Read the raw file and the codebook first
    - Look at the extremes, and keep incomplete rows
    - Check each negative loading against its wording
    - Report every choice, and let the code write the numbers
  talk: >-
    All that remains is the paragraph. Ask the room to list the choices that we made: the gaps, the kind
    of correlation, the extraction, the number of factors, the rotation and the reversed items. A reader
    needs every one, and the words factor analysis do not supply them. The chapter drafts that paragraph
    from the results, but it reads just as smoothly when the model is bad, so the judgement is yours.
    Now change the path at the top of the chapter, and run it on a file of your own.
