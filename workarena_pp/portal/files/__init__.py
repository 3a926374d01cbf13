"""Files: keeping them, reading and writing CSV, and importing users from a sheet."""
