"""Scores and tables from run folders. Nothing here builds a task or starts a browser."""
