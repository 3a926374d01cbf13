"""A double-entry ledger in US dollars."""
