"""Drafting a codebook from the evidence in the cells. Nothing here changes a value."""
