"""A file as cells: its format, its layout, and what it declares about its columns."""
