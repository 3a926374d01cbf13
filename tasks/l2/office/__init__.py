"""The office suite's workflows, a domain to a file. Each file that has `WORKFLOWS` is registered."""
