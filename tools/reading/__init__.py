"""How often the reader is wrong, on simulated files whose truth is known."""
