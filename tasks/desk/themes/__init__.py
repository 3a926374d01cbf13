"""The built-in themes."""

from workarena_pp.tasks.desk.themes import (
    access_review,
    change_window,
    customer_escalation,
    damaged_device,
    expense_audit,
    joiner,
    leaver,
    lost_device,
    month_end,
    mover,
    outage,
    restocking,
    spend_review,
    training_fund,
    vendor_renewal,
)

THEMES = [
    module.THEME
    for module in (
        access_review,
        change_window,
        customer_escalation,
        damaged_device,
        expense_audit,
        joiner,
        leaver,
        lost_device,
        month_end,
        mover,
        outage,
        restocking,
        spend_review,
        training_fund,
        vendor_renewal,
    )
]
