"""Exercises that check themselves, and assignments that a teacher can set and grade."""
