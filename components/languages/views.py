"""What the page's tabs show."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import streamlit as st

from components import state
from components.languages import charts
from components.languages.selection import LanguageSelection
from components.languages.sentence import clickable_chart, request_sentence
from components.widgets import literal
from components.widgets.downloads import download_button
from tokenprism.languages.figures import (
    PER_CHARACTER,
    RELATIVE,
    UNKNOWN_LIMIT,
    LanguageFigure,
    Measure,
    by_language,
    by_tokenizer,
    cheapest_first,
    fewest_tokens,
    kindest,
)
from tokenprism.languages.measuring import costliest_strings
from tokenprism.languages.names import flores_names, name_of, script_of, search
from tokenprism.languages.sample import SAMPLE
from tokenprism.languages.shipped import FLORES, SENTENCES, credited
from tokenprism.spreadsheet import csv_bytes
from tokenprism.text import printable

_HEAT_MAP_ROWS = 34  # Then the tokenizers' names are repeated, so that they are always in sight.
_COSTLY_STRINGS = 100
_NOTES_SHOWN = 3
_TOOLBAR_HEIGHT = 28  # A table's toolbar floats above it, over whatever stands there.
_FEWEST = "Fewest of your models"
_NOT_COST = "Tokens per character is not cost: some scripts need far fewer characters."
_ABOUT = {
    FLORES: f"{SENTENCES:,} sentences, translated by people",
    SAMPLE: "10 sentences, so take the figures as rough",
}


def show_bars(selection: LanguageSelection) -> None:
    figures = [figure for figure in selection.figures if figure.language in selection.chosen]
    if not figures:
        st.info("Choose a language and a tokenizer above.")
        return
    answer = literal.markdown(kindest(figures))
    _introduce(
        selection, f"**{answer}**" if answer else _NOT_COST, figures, _NOT_COST * bool(answer)
    )
    if selection.text.is_own:
        _totals_table(selection, figures)
    order = cheapest_first(figures, selection.measure)
    beside = PER_CHARACTER if selection.measure is RELATIVE else RELATIVE
    for place, measure in zip(st.columns(2), (selection.measure, beside), strict=True):
        title = measure.title(selection.baseline)
        with place.container(gap=None):
            st.markdown(f"**{literal.markdown(title)}**")
            clickable_chart(charts.bars(figures, order, measure), measure.label, f"Bars: {title}")


def show_heat_map(selection: LanguageSelection) -> None:
    everything = selection.with_all_shipped
    if not (figures := _filtered(selection, everything)):
        return
    title = selection.measure.title(selection.baseline)
    _introduce(
        selection,
        f"**{literal.markdown(title)}.** Darker needs more tokens. Grey is the share of the text"
        " that a tokenizer does not know.",
        figures,
    )
    order = cheapest_first(figures, selection.measure)
    # On a phone the map scrolls sideways, so that its numbers stay legible.
    width = 150 + 44 * len(by_tokenizer(figures))
    rules = f".st-key-heat {{overflow-x: auto}} .st-key-heat > * {{min-width: {width}px}}"
    st.html(f"<style>{rules}</style>")
    with st.container(key="heat"):
        for start in range(0, len(order), _HEAT_MAP_ROWS):
            rows = order[start : start + _HEAT_MAP_ROWS]
            chart = charts.heat_map(figures, rows, selection.measure, everything)
            clickable_chart(chart, f"heat_{start}", f"Heat map: {title}, from {name_of(rows[0])}")


def show_scatter(selection: LanguageSelection) -> None:
    everything = selection.with_all_shipped
    labels = {name: own[0].label for name, own in by_tokenizer(everything).items()}
    if len(labels) < 2:
        st.info("Choose two tokenizers above.")
        return
    left, right, filters = st.columns([1, 1, 2])
    with left:
        across = _pick_tokenizer(selection, "across", "Across", labels, 1)
    with right:
        up = _pick_tokenizer(selection, "up", "Up", labels, 0)
    with filters:
        if not (tokenizers := by_tokenizer(_filtered(selection, everything))):
            return
    every = list(zip(tokenizers[across], tokenizers[up], strict=True))
    pairs = [pair for pair in every if all(map(selection.measure.of, pair))]
    title = selection.measure.title(selection.baseline)
    side = "Above" if selection.measure.more_is_cheaper else "Below"
    lead = f"**{literal.markdown(title)}.**"
    lead += f" {side} the line, {literal.markdown(labels[up])} does better."
    gaps = Counter(filter(None, (_why_no_value(pair, selection.measure) for pair in every)))
    lead += "".join(f" Not drawn, with {why}: {gaps[why]} of {len(every)}." for why in gaps)
    _introduce(selection, lead, list(dict.fromkeys(one for pair in pairs for one in pair)))
    if pairs:
        chart = charts.scatter(pairs, selection.measure, selection.chosen)
        clickable_chart(
            chart, "scatter", f"Scatter: {title}, {labels[up]} against {labels[across]}"
        )


def show_table(selection: LanguageSelection) -> None:
    if not (figures := _filtered(selection, selection.with_all_shipped)):
        return
    measure, languages = selection.measure, by_language(figures)
    picked = by_language(selection.figures)
    _introduce(selection, f"**{literal.markdown(measure.title(selection.baseline))}**", figures)
    rows = [
        {
            "Language": name_of(language),
            "Code": language,
            _FEWEST: _fewest(picked.get(language, [])),
            **{one.certainty.mark(one.label): measure.of(one) for one in languages[language]},
            "Why a cell is empty": _why_no_value(languages[language], measure),
        }
        for language in cheapest_first(figures, measure)
    ]
    number = st.column_config.NumberColumn(format="percent" if measure.is_share else "%.2f")
    numbers = {one.certainty.mark(one.label): number for one in figures}
    _table(rows, "Figures by language", column_config=numbers, placeholder="–")


def show_costliest_strings(selection: LanguageSelection) -> None:
    counted = by_tokenizer(selection.figures)
    if not (selection.text.corpus and counted):
        return
    labels = {name: own[0].label for name, own in counted.items()}
    choice, words = st.columns([1, 3], vertical_alignment="bottom")
    with choice:
        name = _pick_tokenizer(selection, "costly", "Tokenizer", labels, 0)
    tokenizer = next(one for one in selection.picked if one.name == name).loading.future.result()
    strings = costliest_strings(
        selection.text.corpus, tokenizer, selection.baseline, selection.chosen, _COSTLY_STRINGS
    )
    if not strings:
        st.info(f"No translation needs more tokens than {literal.markdown(selection.baseline)}.")
        return
    trust = counted[name][0]
    records = [asdict(string) for string in strings]
    with words.container(
        horizontal=True, horizontal_alignment="right", vertical_alignment="center"
    ):
        st.caption(literal.markdown(trust.estimate or ""))
        more = {"estimate": trust.estimate}
        _download(
            "costliest_strings.csv", lambda: [{"tokenizer": name, **row, **more} for row in records]
        )
    titles = {key: key.replace("_", " ").capitalize() for key in records[0]}
    titles |= {key: trust.certainty.mark(titles[key]) for key in titles if key.endswith("tokens")}
    _table(records, "The translations with the most extra tokens", column_config=titles)


def _introduce(
    selection: LanguageSelection, lead: str, shown: list[LanguageFigure], aside: str = ""
) -> None:
    """A tab's answer, the text that it comes from, and what can be done with what it shows."""
    name = selection.text.corpus.name if selection.text.corpus else FLORES
    source = f"Text: {credited(name)}" + (f", {_ABOUT[name]}." if name in _ABOUT else ".")
    reasons = dict.fromkeys(reason for figure in shown for reason in figure.reasons)
    others = [one for one in by_language(shown) if one != selection.baseline]
    language = next((one for one in selection.chosen + others if one in others), selection.baseline)
    words, buttons = st.columns([4, 1.25], vertical_alignment="center")
    with words.container(gap=None):
        st.markdown(lead)
        st.caption(literal.markdown(" ".join([aside, source, *reasons]).strip()))
    with buttons.container(horizontal=True, horizontal_alignment="right"):
        if st.button("See a sentence", help="Or click a language in a chart"):
            request_sentence(language)
        _download("languages.csv", lambda: [figure.record() for figure in shown])


def _download(name: str, records: Callable[[], list[dict[str, object]]]) -> None:
    download_button("CSV", lambda: csv_bytes(records()), name, key="languages_csv")


def _table(rows: list[dict[str, Any]], alt: str, **options: Any) -> None:
    with st.container(gap=None):
        st.space(_TOOLBAR_HEIGHT)
        st.dataframe(rows, alt=alt, **options)


def _pick_tokenizer(
    selection: LanguageSelection, name: str, label: str, labels: dict[str, str], first: int
) -> str:
    key = selection.text.setting(name, list(labels)[first], labels, label)
    return st.selectbox(
        label, labels, format_func=labels.__getitem__, key=key, persist_state="session"
    )


def _fewest(figures: list[LanguageFigure]) -> str:
    return ", ".join(one.label for one in fewest_tokens(figures))


def _why_no_value(figures: Sequence[LanguageFigure], measure: Measure) -> str:
    if all(measure.of(one) is not None for one in figures):
        return ""
    if not figures[0].rows:
        return "no row in common with the baseline"
    return f"over {UNKNOWN_LIMIT:.0%} unknown text"


def _totals_table(selection: LanguageSelection, figures: list[LanguageFigure]) -> None:
    def total(figure: LanguageFigure) -> str:
        """With its ratio, as totals over different rows do not compare."""
        if not figure.totals.is_comparable:
            return RELATIVE.describe(figure)
        return f"{figure.tokens} tokens · {RELATIVE.describe(figure)}"

    rows = [
        {
            "Language": language,
            **{one.label: total(one) for one in own},
            "Rows compared": own[0].rows,
            "Rows left out": own[0].left_out,
            _FEWEST: _fewest(own),
        }
        for language, own in by_language(figures).items()
    ]
    right = st.column_config.TextColumn(alignment="right")
    _table(rows, "Totals", column_config={one.label: right for one in figures})
    notes = selection.text.corpus.notes if selection.text.corpus else []
    rule = f"Totals and ratios cover the rows that both the language and {selection.baseline} have."
    st.caption("  \n".join(map(literal.markdown, [rule, *notes[:_NOTES_SHOWN]])))
    if rest := notes[_NOTES_SHOWN:]:
        with st.expander(f"More notes on the files: {len(rest):,}"):
            st.text("\n".join(map(printable, rest)))


def _filtered(selection: LanguageSelection, figures: list[LanguageFigure]) -> list[LanguageFigure]:
    left, right = st.columns(2)
    query = left.text_input(
        "Search",
        key=state.typed("languages_search", ""),
        persist_state="session",
        placeholder="Names or codes: hindi, kaz",
    )
    names = sorted(set(map(script_of, flores_names())))
    labels, scripts = {name.lower().replace(" ", "_"): name for name in names}, []
    if any(map(script_of, selection.text.languages)):
        scripts = right.multiselect(
            "Scripts",
            labels,
            format_func=labels.__getitem__,
            key=state.choice("languages_scripts", [], labels),
            persist_state="session",
            placeholder="All scripts",
        )
    found = set(search(selection.text.languages, query, [labels[one] for one in scripts]))
    if not found:
        st.info("No language matches this search.")
    return [figure for figure in figures if figure.language in found]
