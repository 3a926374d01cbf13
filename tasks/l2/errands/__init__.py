"""Errands: one form, order, filter or sort, partly given by the request and partly by the policy.

The navigate-and-do family and its infeasible twin are both built from these, so that they read alike.
"""

from workarena_pp.tasks.l2.errands import forms, lists, orders

ERRANDS = (*forms.ERRANDS, *orders.ERRANDS, *lists.ERRANDS)
