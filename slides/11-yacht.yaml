- talk: >-
    So far our rows have been observed: hours of weather, and neighbourhoods. Today's were planned.
    Engineers in Delft towed model hulls through a tank, and noted five measures of shape, the speed
    and the resistance. Four components explain more than 85% of the variance, and we shall ask
    whether that is a good summary. For once, the most interesting components will be the ones that
    we usually throw away.

- point: An experiment gives a grid and a curve, and no tilted cloud
  figure: yacht-design
  talk: >-
    Ask the room to draw in the air the kind of cloud that PCA likes. It is a long, tilted one. Now
    look at the left panel. Each hull was towed at every speed, so we get a grid.
    Where would you put the first component? No direction helps. On the right is what the engineers
    measured, and it is strongly related to speed, but along a curve. Each of these pictures will
    give PCA a different kind of trouble.

- point: Every hull meets every speed, so the covariance is exactly zero
  equation: '\sum_h \sum_s a_h v_s'
  lines:
    - a is a hull's deviation from the mean shape
    - v is a speed's deviation from the mean speed
    - Deviations from a mean add up to zero
  talk: >-
    A covariance adds up products of deviations, one for each row. Because every pairing of hull and
    speed appears once, that double sum splits into two brackets, and each bracket is zero. Stress
    that this is exact, and owes nothing to a large sample. Why would an engineer want it? So that
    the effect of shape cannot be mistaken for that of speed. But PCA lives on correlation, so what
    makes a good experiment leaves it with little to do.

- question: every_combination

- point: The matrix is mostly blank, but four shape measures are tied
  figure: yacht-correlations
  talk: >-
    Find the row for froude, which is the speed. There are the exact zeros. The top row, buoyancy,
    is nearly as empty. The block in the middle looks mild, but it is hiding something. Length over
    displacement and width over depth correlate only {eval}`f"{yacht.corr().loc[pair]:.2f}"`. Hold
    the other columns fixed, and that becomes {eval}`f"{adequacy.partial.loc[pair]:.2f}"`, which
    drives the KMO far below one half. Ask what could do that. Think of two parts and their total:
    fix the total, and each part dictates the other. There is an equation in here, and we shall find
    it.

- point: Kaiser's verdict hangs on an eigenvalue that sits on the line
  figure: yacht-scree
  talk: >-
    No component towers over the others. Ask the room whether the fourth point is above the line or
    below it. It is {eval}`f"{fit.eigenvalues[4]:.4f}"`, so Kaiser's rule keeps it, by a whisker.
    That is no coincidence. This component is buoyancy, which correlates with almost nothing, and
    such a variable has an eigenvalue of about 1. Leave out one hull, and the rule sometimes says
    three and sometimes four. A whole design variable stays or goes according to which hulls
    happened to be built.

- point: It takes five of the seven components to hold every variable
  figure: yacht-minimum
  talk: >-
    Follow the lower curve along the floor. Three components hold
    {eval}`f"{choice.table.average[3]:.1%}"` of the average variable, and
    {eval}`f"{choice.table.minimum[3]:.1%}"` of buoyancy. To stop there would be to say that its
    position makes no difference to a hull, which is one of the things that the experiment was meant
    to find out. At four we have the 85% that we began with, and still less than half of prismatic.
    So the rule takes five. That is hardly a reduction, but there was little repetition to remove.

- point: A component with almost no variance is an equation
  table: 'fit.eigenvectors[["PC6", "PC7"]]'
  lines:
    - The weights of the last two components
  talk: >-
    Here are the weights of the two components that are left. If a weighted sum hardly varies, it is
    nearly the same in every row, and that is an equation. Let the room read the first column. It
    has two large weights, equal and opposite, so it says that standardised resistance is roughly
    standardised speed. The second column has a variance of only
    {eval}`f"{fit.eigenvalues[7]:.3f}"`, and involves only the shape. Why should the measures of a
    hull's shape obey an equation?

- point: The last component has found the geometry of a hull
  equation: '\left(\frac{\ell}{V^{1/3}}\right)^3'
  lines:
    - ℓ, b, d and V are length, width, depth and volume
    - The two c's say how fully the hull fills its box
    - The three ratios and the first c are our columns
  talk: >-
    A hull's volume is length times width times depth, times two fractions for how it tapers.
    Rearrange that into ratios, and you have this. Point out our four columns: the three ratios, and
    the first c, which is prismatic. The other c varies by only
    {eval}`f"{section.std() / section.mean():.0%}"` of its mean, so choosing three of the four all
    but fixes the last. Someone should object that this multiplies, while components add. Logarithms
    turn products into sums, and over a narrow range a logarithm is nearly straight.

- question: the_equation_in_the_last

- question: a_curve_rebuilt

- point: Five components hold the variance, and miss the physics
  figure: yacht-curve
  talk: >-
    The same thing happens to the yachts. The dots are the experiment, and the crosses are rebuilt
    from five components, which hold nine tenths of both variables. Look at the bottom left: a
    negative resistance, as though the water were pushing the boat along. We dropped the sixth
    component, the difference between speed and resistance, and the bend went with it. And what the
    designer wants, the differences between hulls at one speed, is only {eval}`f"{of_all:.1%}"` of
    the variance of resistance. A high communality could never have vouched for that.

- question: settings_and_an_outcome

- point: A small component need not be noise
  lines:
    - Settings run in every combination are uncorrelated
    - An eigenvalue near 0 points to an equation
    - A high communality does not preserve a curve
    - With settings and an outcome, use regression
  talk: >-
    So were four components a good summary? They lost more than half of one setting, and even five
    lost the curve. PCA did teach us something here, but from the bottom of the list, where it found
    a piece of geometry that we had not told it. Before you next run it, ask how the rows came to
    be, and whether one column is the thing that you want to explain. PCA treats all its columns
    alike, and an experiment does not.
