"""Confirmatory models: text, to a table of parameters, to estimates, tests and output."""
