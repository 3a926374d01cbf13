"""The parts that runbooks are made of."""
