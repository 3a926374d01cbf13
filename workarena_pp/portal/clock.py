"""The portal's frozen clock: the start of a Thursday."""

from datetime import datetime

NOW = datetime(2025, 3, 13, 9, 0)
TODAY = NOW.date()
# Spelled out, because strftime follows the locale.
MONTHS = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
