"""From a file to a finished analysis."""
