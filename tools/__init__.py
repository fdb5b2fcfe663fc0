"""Tooling for the book. It is not installed with the package."""
