"""The suites, and every task by its id."""
