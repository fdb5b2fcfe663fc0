"""Judging a table or a solution: diagnostics, reliability, resampling and comparison."""
