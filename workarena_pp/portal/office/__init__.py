"""What the office applications do, for their pages and for the function calls alike."""
