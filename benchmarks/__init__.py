"""Speed, as ratios measured in one run. These are benchmarks, never tests."""
