- talk: >-
    PCA does not know what its numbers mean. So today we give it speeches and photographs. They have a
    great advantage for learning: we can read a component, or look at it, and judge for ourselves
    what has been kept. At the end we meet three relatives of PCA, each of which wants something
    other than variance.

- point: Given no dates, PCA puts the addresses roughly in order
  figure: words-map
  talk: >-
    Each dot is one State of the Union address. The analysis saw only how often it used each of
    {eval}`counts.shape[1]` words. We coloured the dots by year afterwards. Start at Washington, and
    follow the colours round to the present: up the right side, over the top and down the left. Ask
    what the vertical axis means. People will offer theories of history, but it need not be a second
    force at all. When each row resembles only its neighbours along a line, PCA bends that line into
    an arch.

- point: A text becomes a row of counts, and most of them are zero
  table: 'some = addresses["year"].isin'
  talk: >-
    Here is a corner of the table. You could nearly date these rows from four words. We take
    logarithms, and give every row the same length, so that a long speech or a pet word cannot take
    over. In all, {eval}`f"{(counts == 0).mean(axis=None):.0%}"` of the cells are zero, and a computer
    need store only the others. With a million documents that is essential. Now, what is the first
    step of PCA? Subtracting the means. And what does that do to all our zeros?

- point: Latent semantic analysis is a truncated SVD with no centring
  equation: 'X \approx P_k D_k U_k^\top'
  lines:
    - P has a row for each text, and U for each word
    - D holds the k largest singular values
    - Words used in the same kinds of text point the same way
  talk: >-
    One way out is to skip the centring, and keep the leading part of the singular value
    decomposition. Each word then gets a position, its row of U times D, and we compare words by the
    angle between them. Ask for guesses at the neighbours of silver. They are circulation, coin and
    coinage, with no dictionary involved. The rebuilt table even expects the word slavery in Lincoln's
    address of 1861, which never uses it, because speeches of that kind usually do.

- question: nearest_word

- point: Without centring, the first direction is spent on the mean
  table: 'pcafa.congruence(lsa_axes, pca_axes).abs()'
  lines:
    - Cosines between directions, where 1 means the same
  talk: >-
    What did it cost to skip the centring? The rows are the uncentred directions. The columns are the
    mean and then the principal components. Run your finger down the diagonal. The first direction is
    simply the average speech, because counts are never negative and the line must start from the
    origin. After that we get PCA's components, each one place late, and the match fades. And if you
    want PCA itself, the means can be subtracted inside each multiplication, so the zeros need never
    be filled in.

- point: A photograph's components run from coarse to fine
  figure: pictures-components
  talk: >-
    Now a photograph. We cut it into {eval}`f"{len(patches):,}"` little squares, ten pixels on a side.
    Check that the room has the table: a row is a square, and a column is a position within it. So an
    eigenvector can itself be drawn as a square, blue for positive and red for negative. The first is
    plain brightness. Then come top against bottom, left against right, and finer and finer waves.
    JPEG uses a fixed set of waves much like these. The slanting stripes are special to this picture.
    Look for them in the roofs on the next slide.

- point: Most of the variance is not most of the picture
  figure: pictures-compressed
  lines:
    - Made grey, and rebuilt from k components
    - Photograph by danielbuechele, licensed under CC BY 2.0
  talk: >-
    Read the title of the first panel, and then look at it. That would satisfy anybody's rule about
    keeping eighty per cent, and it is a mosaic. The variance is mostly bright sky against dark
    building. The railings and tiles, which we care about, are in the small components. With twenty
    we are close to the original, and store only
    {eval}`f"{(20 * len(patches) + 21 * 100) / photo.size:.0%}"` as many numbers. Ask what the
    railings and tiles might be in the students' own data.

- point: Keep a component if it holds more picture than noise
  equation: 'k\sigma^2 + \sum_{j > k}'
  lines:
    - The mean squared error, with k of p components kept
    - σ² is the noise's variance; λ is a clean eigenvalue
    - We see λ + σ², so keep the eigenvalues above 2σ²
  talk: >-
    Suppose that the camera adds independent noise to each pixel. Noise has no favourite direction, so
    every component gets the same dose, while the picture is concentrated in the first few. For each
    component we must pay one of two bills. Keep it and pay sigma squared, or drop it and pay lambda.
    So keep it when lambda is the larger. The factor of two puzzles people. It is there because the
    eigenvalue that we can see already has one dose of noise in it.

- point: Dropping small components removes much of the noise
  figure: pictures-noise
  lines:
    - Photograph by danielbuechele (CC BY 2.0), with added noise
  talk: >-
    We added simulated noise on the left, and applied our rule on the right. The sky is calmer, and
    the roofs are a little softer. Below are the two bills. The dashed curve falls as we keep more
    picture, the dotted line climbs as we let in more noise, and their sum has a shallow valley. The
    rule lands near the bottom without ever seeing the clean photograph. Why are the green dots a bit
    high? The fitted components lean towards the particular noise that was drawn.

- question: components_worth_their_noise

- point: One more rotation separates two mixed photographs
  figure: pictures-unmixed
  lines:
    - Photographs by danielbuechele and vultilion (CC BY 2.0)
  talk: >-
    On the left are two simulated double exposures, with a pavilion and a flower in different
    proportions. In the middle are their principal components. They are uncorrelated, and both are
    still mixtures. But every rotation of the scaled scores is uncorrelated too, so we are free to
    choose. Independent component analysis uses the fact that mixing tends to make things more
    normal. It turns the axes until the scores are as far from normal as possible, and the right-hand
    column is the result. Nobody told it what a flower looks like.

- question: axes_of_independence

- point: Five methods find five sets of patterns in the same digits
  figure: pictures-five
  lines:
    - Blue is positive, and red is negative
    - Digits from Alpaydin and Kaynak (CC BY 4.0)
  talk: >-
    Every row is six patterns from one table of handwritten digits. The top row is PCA, which adds ink
    here and takes it away there. Varimax concentrates each pattern on a few pixels. Sparse PCA charges
    for every loading, so the faint ones go to exactly zero: compare it with the row above. Now ask
    which row has no red. That is non-negative matrix factorisation. Nothing can cancel, so its
    patterns look like strokes of a pen. Be careful in naming them, since another random start can
    give other strokes.

- point: Rotations keep the fit, and true zeros have a price
  table: 'comparison.map("{:.2f}".format)'
  lines:
    - Rebuilt is the share of the variance
    - Zeros is the share of loadings that are exactly 0
  talk: >-
    Read the first column, the share of the variance that is rebuilt. Three methods tie. Why? Varimax
    and ICA only turn the axes within PCA's space, one to simplify the loadings and the other to make
    the scores less normal, as the last column shows. Sparse PCA and NMF leave that space. They get
    their zeros, in the second column, and in exchange they rebuild less and their scores correlate.
    Choose by what you know about how your data were made.

- question: four_rivals_to_pca

- point: What we ask of the patterns decides which ones we find
  lines:
    - An uncentred SVD usually finds the mean first
    - A large share of the variance can be a poor picture
    - To remove noise, keep the eigenvalues above 2σ²
    - Try several starts of ICA, NMF and sparse PCA
  talk: >-
    Everything today was a table written as scores times patterns. What changed was what we asked of
    them: the least error, simple loadings, exact zeros, parts that only add, or independence. For
    squared error alone, PCA cannot be beaten. The others can depend on where they start, so name
    only what keeps coming back. In the exercises, run NMF on the speeches, and see whether you get
    topics or eras.
