"""The derivatives and the optimiser of a confirmatory model. Arrays in, and arrays out."""
