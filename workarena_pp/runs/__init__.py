"""Running agents on many episodes, and the folder that holds the outcome."""
