"""What every layer needs: errors and notes, the display of results, randomness and progress."""
