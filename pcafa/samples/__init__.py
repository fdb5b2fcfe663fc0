"""From a user's rows to their correlations. All that is refused is refused here."""
