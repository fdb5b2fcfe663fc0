"""The Sphinx extensions for the questions in the chapters, and for the slides."""
