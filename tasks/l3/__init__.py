"""Workflows as tickets, whose procedure is a policy to be found in the knowledge base."""
