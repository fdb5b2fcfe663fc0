"""How many components or factors to keep. `retention` has the table of rules."""
