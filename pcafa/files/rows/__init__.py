"""Rows that are not observations: notes, totals and other summaries."""
