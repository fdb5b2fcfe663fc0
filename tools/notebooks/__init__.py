"""What makes notebooks/ from book/."""
