"""From a user's table to its correlations, by any estimator, and on to their eigenvalues."""
