"""What is done with a solution once it is found."""
