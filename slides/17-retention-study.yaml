- talk: >-
    Ask who has a favourite rule for the number of factors, and how they know that it works. With
    real data nobody can mark the answers. So today we build tables whose truth we know, and set the
    rules an examination. Nearly everything that you will see is simulated. There are two lessons:
    which rules to trust, and how to read a simulation study, including one whose authors have a
    rule of their own in the race.

- point: One table, three factors, and ten rules that disagree
  figure: study-one-table
  talk: >-
    We built this table from three correlated factors, so the dashed line is the truth. The answers
    run from none to eleven. Let the room find the rules that they know. Kaiser's keeps one too
    many, and explained variance keeps most of the columns. Four rules are right. Ask whether that
    is enough to recommend them. It is one table, and they may have been lucky, or this kind of
    table may suit them. We need many tables, and many kinds.

- point: The empirical Kaiser criterion lets its bar fall towards 1
  table: 'by_edge.table[["eigenvalue", "cut_off"]]'
  lines:
    - Six simulated variables, from two factors
    - The first bar is (1 + √(p/n))², for p variables and n rows
    - Later bars allow for the variance already taken
  talk: >-
    Four rules are new, and here is one. Its first bar, {eval}`f"{edge:.3f}"`, is about what noise could
    reach. Later bars drop, but never below 1, and two eigenvalues pass. The last column is the same
    bar worked by hand. Describe the other three. Parallel analysis of factors puts communalities
    on the diagonal, so its bar is near zero. MAP removes components until the leftover correlations
    are smallest. The consensus, the book's own rule, takes the range that four rules propose, and
    works down it until every factor has about three variables to mark it.

- question: the_most_deceptive_noise

- point: Every rule has a bad row
  figure: study-found
  lines:
    - "Baseline: 3 factors, 5 variables each, 300 rows"
    - Each cell is the share right in 200 tables
    - Its Monte Carlo error is at most {eval}`f"{(0.25 / 200) ** 0.5:.3f}"`
  talk: >-
    A row is a kind of table, a column is a rule, and dark means right. Give each pair of students
    a column, and a minute to find where it fails. Kaiser's rule fails with weak loadings, and
    finds {eval}`f"{chosen.kaiser['pure noise']:.1f}"` components in pure noise. MAP misses weak
    factors. Parallel analysis of factors counts twins, which are pairs of items in nearly the same
    words. Nothing copes with the bottom row. Each rate is a proportion from 200 trials, so ignore
    differences under about 0.1 between middling ones.

- question: the_error_of_a_rate

- point: Correlated factors hide below the bars from noise
  table: 'spectrum = pcafa.parallel_analysis(correlated)'
  lines:
    - The population, when three factors correlate 0.7
    - Parallel analysis finds all three in {eval}`f"{strong.parallel_analysis:.0%}"` of trials
  talk: >-
    Parallel analysis is the rule that most teachers recommend, so its failure deserves a look.
    Compare the columns, row by row. The first component has swallowed all that the three factors
    share. The second and third get only their differences, and fall just short of the bars. Now
    cover the bars, and read down the eigenvalues alone. There is a plain step after the third. The
    evidence for three factors is there, but this rule does not look at it.

- question: below_the_bar

- point: The same thing happens in a real table of abilities
  table: 'counts.tail(5)'
  lines:
    - The simulated bank was built from four traits
    - The Thurstones' real tests were chosen for three abilities
  talk: >-
    In case that looked like a fault that only a simulation could produce, read the row for parallel
    analysis. In the bank it merges two traits. In the right-hand column are nine real tests, of
    verbal comprehension, word fluency and reasoning, and it merges all three abilities into one.
    The other rules here keep them apart. Ask what an analyst who ran only that rule would have
    published, and how reading the loadings for three factors might have warned them.

- point: On a design that it was not tuned on, the winner fails too
  figure: study-untuned
  lines:
    - Each cell is the share of tables judged right
    - Three major factors, among fifty minor ones
    - The consensus was tuned on shares up to about 10%
  talk: >-
    The consensus won the first study, with {eval}`f"{found.consensus.mean():.0%}"` of the trials.
    Ask why we should be suspicious. Its recipe was chosen on tables much like those. So here is a
    new examination, with more and more clutter from left to right. Follow the bottom row: perfect
    as far as it was tuned, and down to {eval}`f"{right.consensus[0.3]:.0%}"` at the end. Now find
    the darkest cell in the last column. It belongs to the broken stick, one of the worst before.
    The rules that fail are counting minor factors, which are real.

- question: the_next_test_of_a_rule

- point: Ask that no variable be left out, and the losers win
  figure: study-represented
  lines:
    - The same tables and rules, with another goal
    - Every variable must keep 51% of its variance
  talk: >-
    Not everybody wants to count causes. Somebody who is compressing a table wants every column to
    survive. Mark the same answers by that standard, and the explained-variance column goes from
    blank to dark. Minimum communality is perfect, but ask why that is no achievement: the goal is
    its definition. Its merit is economy. In the baseline it keeps
    {eval}`f"{chosen.min_communality.baseline:.1f}"` components on average, where explained variance
    keeps {eval}`f"{chosen.explained_variance.baseline:.1f}"`.

- point: No rule meets both goals
  figure: study-both
  talk: >-
    Look for a rule with two long bars. There is none. Ask whether a cleverer person could invent
    one, and let the room argue. Then give the case of loadings of 0.4. To be right about the
    factors, a rule must say three. To hold half of every variable, it must say more than three. No
    number does both. So the question of which rule is right has no answer until we say what the
    number is for.

- point: No rule is right until you say what the number is for
  lines:
    - Decide first whether you are counting or compressing
    - Correlated factors get missed; minor ones get counted
    - Take a rule as a first guess, and read the loadings
    - A rate of success belongs to the design that gave it
  talk: >-
    For counting factors, start from the consensus, and read the loadings for that number and for
    its neighbours. For compressing without losing a column, use minimum communality. Then ask what
    our simulations left out, and collect answers: the rows were normal, and the major factors had
    equal loadings and no cross-loadings. Any of those could change the ranking again. Ask the same
    question of the next simulation study that you read, and look for its Monte Carlo error.
