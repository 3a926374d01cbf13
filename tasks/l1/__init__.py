"""The steps, and the atomic tasks that are one step each."""
