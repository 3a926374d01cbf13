"""The office suite's workflows, a domain to a file. `suites/office.py` lists the files."""
