"""The ledger: every published figure beside ours."""
