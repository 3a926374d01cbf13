"""The desk suite: shifts of tickets, under runbooks and a handbook that are drawn from the seed."""
