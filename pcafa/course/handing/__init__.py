"""Class lists, and the files that students hand in, as learning platforms give them."""
