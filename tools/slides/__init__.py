"""The chapters' slides, as PowerPoint files: from slides/, questions/ and notebooks/."""
