"""The tasks: atomic ones (l1), workflows (l2), workflows given as tickets (l3), and generated shifts (desk)."""
