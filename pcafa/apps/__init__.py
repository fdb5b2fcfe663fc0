"""What is built on the mathematics: the command, the report, coursework and the ledger."""
