"""Users' files: their cells, a draft codebook, and the table that a codebook makes of them."""
