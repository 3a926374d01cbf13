"""Fine-tuning rows from the successful episodes of a run."""
