"""Runbooks: small typed programs that give a procedure's words, its rows and its steps."""
