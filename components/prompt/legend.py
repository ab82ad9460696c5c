"""A colour key that wraps like text, which Plotly's own does not in a narrow column."""

from collections.abc import Mapping
from html import escape


def legend_html(colours: Mapping[str, str], after: str = "") -> str:
    keys = "".join(
        f'<span><i style="background:{colour}"></i>{escape(label)}</span>'
        for label, colour in colours.items()
    )
    return f'<p class="prompt-legend">{keys}<span>{escape(after)}</span></p>'
