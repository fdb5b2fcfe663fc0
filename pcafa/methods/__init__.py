"""One file for each thing that the book teaches. Each opens with its formula."""
