"""A bill as a table."""

import streamlit as st

from components.widgets.literal import markdown
from tokenprism.models.bills import Bill, money


def show_bill(bill: Bill) -> None:
    rows = [
        (line.label, f"{line.quantity:,} {line.unit}", line.written_rate, money(line.dollars))
        for line in bill.lines
    ]
    rows.append(("One call", "", "", str(bill)))
    if bill.calls_per_month is not None:
        calls = f"{bill.calls_per_month:,} calls"
        rows.append(("A month", calls, "", money(bill.per_month, bill.certainty)))
    names = ("Billed as", "Amount", "Rate", "Cost")
    st.table(
        [dict(zip(names, map(markdown, row), strict=True)) for row in rows],
        border="horizontal",
        alt="The bill for one call",
    )
    for note in bill.notes:
        st.caption(markdown(note))
