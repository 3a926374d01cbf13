"""Evidence that verdicts are right: outcomes that must pass, outcomes that must fail, and an honest oracle."""
