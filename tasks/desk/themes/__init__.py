"""The built-in themes."""

from workarena_pp.tasks.desk.themes import leaver, lost_device, month_end, outage, training_fund

THEMES = [module.THEME for module in (leaver, lost_device, month_end, outage, training_fund)]
