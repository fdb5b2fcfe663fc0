"""Columns that are made from other columns: copies, totals and means."""
