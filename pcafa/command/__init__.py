"""The command `pcafa`."""
