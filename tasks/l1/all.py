"""The 33 atomic tasks."""

from workarena_pp.tasks.l1 import charts, forms, knowledge, lists, navigation, orders

ATOMIC_TASKS = (*navigation.TASKS, *forms.TASKS, *lists.TASKS, *orders.TASKS, *knowledge.TASKS, *charts.TASKS)
