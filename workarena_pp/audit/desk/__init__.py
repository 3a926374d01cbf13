"""The audit's probes of generated shifts."""
