"""What the report and the course share: flags, pages, and writing files whole."""
