"""The parts that office routines add to the runbook engine, and how a runbook becomes a workflow."""
