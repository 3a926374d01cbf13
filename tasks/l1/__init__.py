"""The atomic tasks, which are one step each."""
