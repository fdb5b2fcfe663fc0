"""Components and factors: their extraction, rotation, scores and fit."""
