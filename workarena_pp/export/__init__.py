"""Fine-tuning rows from the episodes of a run."""
