"""The tasks: atomic ones (l1), workflows (l2), and workflows given as tickets (l3)."""
