- talk: >-
    PCA asks for three things: a table of numbers, a structure that is straight, and room to hold it
    all. Today we take those away one at a time. We shall meet a good many methods, and you need not
    remember how each is computed. For each, try to take away two things: what it does that PCA
    cannot, and how it can fool you. Apart from the first example, the data are simulated, so we shall
    know when we have been fooled.

- point: Distances alone are enough to draw the map
  figure: beyond-cities
  lines:
    - Above, the distances between eight cities
    - Below, the map from two eigenvectors
    - This is multidimensional scaling, or MDS
  talk: >-
    Here is the table from the back of an atlas. Ask how you would draw a map from it with a ruler and
    compasses. You could place two cities, and swing arcs for the third, but the rounding errors would
    pile up. This map came from two eigenvectors, and used all the distances at once. We did have to
    turn it so that north is up. Why could the method not do that? Because turning a map, or holding
    it up to a mirror, changes no distance.

- point: Distances give products, and products give the scores
  equation: 'd_{ij}^2 &= (z_i - z_j)'
  lines:
    - d is the distance between two centred rows, z
    - b is their dot product
    - The eigenvectors of the products give the map
  talk: >-
    We know the left side, and we want the last term. The two terms in the way are constant along a
    row or down a column, so subtracting the means of rows and columns gets rid of them. That leaves
    the products between rows. Take their eigenvectors, multiply each by the root of its eigenvalue,
    and you have coordinates. If the distances were straight lines through a table, those are exactly
    its PCA scores. If you trust only the order of the distances, there is a non-metric version.

- question: a_second_opinion

- point: For counts, compare each row's profile
  table: 'profiles = counts.div('
  lines:
    - Each segment's clients, shared among income bands
    - Every row adds up to 1
  talk: >-
    Next, categories. We have counted the bank's clients by segment and by band of income, and divided
    each row by its total. Ask what the table would look like if the two were unrelated. Every cell
    would be near a quarter. Instead, Private is almost all in the top band, and Mass leans to the
    bottom. Correspondence analysis is a PCA of these rows, with two adjustments: large segments count
    for more, and so does a difference in a rare column.

- point: Correspondence analysis finds an order that it was never told
  figure: wrong-correspondence
  lines:
    - From a segment to a band, read the direction
    - Check χ² before you read the map
  talk: >-
    The origin is the average profile. Read the squares from left to right: the bands have come out in
    order, though to the method they were just labels. Two circles are close if their profiles are
    alike. The usual mistake is to measure from a circle to a square. Ask instead whether they lie the
    same way from the origin, as Private and highest do. And a map fills the page even when there is
    no association. Here chi-square is {eval}`f"{len(bank) * inertia.sum():.0f}"`, where chance would
    give about six.

- point: Gower's distance can turn our own category into islands
  figure: beyond-gower
  lines:
    - A number costs its difference over its range
    - A different category costs a full 1
    - The distance is the average cost
  talk: >-
    For a mixture of numbers and categories we can make a distance, and map that. Look at the right
    panel, and ask how many kinds of client this bank has. It looks like two. But we simulated one
    smooth range of affluence, as the left panel shows. Two clients typically differ by
    {eval}`f"{typical:.2f}"` of a number's range, while being in different segments costs a whole one.
    So the map has spent its first axis on a label that we gave it, and handed it back as a discovery.

- question: gower_by_hand

- point: A kernel lets PCA part what no straight axis can
  figure: beyond-rings
  lines:
    - Products are replaced by similarities, exp(−γd²)
    - γ sets how fast they fall with the distance d
  talk: >-
    Now curves. Invite somebody to draw a straight axis on the left that separates the rings. There is
    none. An extra column for the squared radius would do it, but we seldom know which column to add.
    We saw that PCA needs only the products between rows. Swap those for a similarity, and we are in
    effect using endlessly many curved columns. On the right, the first component parts the rings. But
    we chose gamma knowing the answer, and on the bank, which is nearly straight, the kernel does not
    help.

- point: t-SNE and UMAP can part groups that a flat shadow piles up
  figure: beyond-groups
  talk: >-
    These ten groups are real, and each differs from the rest in a direction of its own. No flat
    shadow can show ten directions, so PCA heaps them together. The other two methods try only to keep
    each point beside its nearest neighbours, and they find all ten. Now ask which two groups are most
    alike. People will pick a pair that is close on the map. In the table, all ten centres are equally
    far apart. The neighbourhoods are real, and the large distances are not.

- point: With few neighbours, they also find islands in pure noise
  figure: beyond-noise
  talk: >-
    Cover the left panel if you can, and ask for a story about the other two. People will see
    lineages, branches and rare types. Then uncover it. The table is one round cloud of random
    numbers, with only two columns, so that is the whole truth. We told both methods to look at just
    five neighbours, and they have magnified every accident of spacing. Before you believe a clump,
    see whether it survives with more neighbours, and whether you can find it in the variables
    themselves.

- question: what_a_map_of_neighbours_shows

- point: A curved autoencoder needs many rows to beat PCA
  table: 'fresh = pcafa.datasets.bank_features(pcafa.datasets.bank(3_000'
  lines:
    - The share of the variance lost, with four numbers kept
  talk: >-
    An autoencoder is a network that squeezes each row through a few numbers, and tries to rebuild it.
    Compare the first two columns. With no bends in it, the network just rediscovers PCA. With bends
    and six hundred clients it does a little better, even on fresh rows. Now read the third row: with
    forty clients it looks wonderful. Ask who would choose it, and then read the fourth. It had
    learnt the noise in those forty. Always judge a flexible method on rows that it has not seen.

- point: A few random vectors find the leading components
  table: 'found = pd.DataFrame({"exact"'
  lines:
    - Eigenvalues of 2,000 simulated variables
    - Exact, and after 0, 1 and 2 power iterations
  talk: >-
    Lastly, size. Why compute every component when we want four? Start from random weights, and
    multiply by the correlation matrix. The strong directions are stretched most, so they take over.
    Here one round gets every digit shown, because the fifth eigenvalue is only
    {eval}`f"{whole.eigenvalues[5]:.1f}"`. When the eigenvalues fall slowly it takes longer, so go on
    until the answer stops changing. If it is the rows that are too many, there is an exact way: read
    them in pieces, and add up the sums and the products.

- question: slowest_to_settle

- point: Go beyond PCA for a reason, and test what you find
  lines:
    - With only distances, use scaling
    - With counts, use correspondence analysis
    - Curved methods can show groups, and invent them
    - Try your method on a table that has no groups
  talk: >-
    Every success today came with settings that we chose while knowing the truth. With real data, if
    you try settings until groups appear, they probably will. So decide first how you will judge the
    result, and run the same steps on a simulated table with nothing in it. For a table like the
    bank's, plain PCA is hard to beat. It gives the same answer every time, you can read its loadings,
    and it scores a new client at once.
