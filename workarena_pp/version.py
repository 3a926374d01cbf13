SUITE_VERSION = 1
"""Raised whenever instances, pages or verdicts change. Scores of different versions are not comparable."""
