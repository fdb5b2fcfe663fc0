"""From a file as people save it to a table of numbers."""
