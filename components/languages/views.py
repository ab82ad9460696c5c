"""What the page's tabs show."""

from collections.abc import Callable
from dataclasses import asdict

import streamlit as st

from components import state
from components.languages import charts
from components.languages.sentence import clickable_chart, kindest, request_sentence
from components.languages.survey import Survey
from components.widgets import literal
from components.widgets.picker import ready
from tokenprism.languages.figures import (
    PER_CHARACTER,
    RELATIVE,
    Figure,
    by_language,
    by_tokenizer,
    cheapest_first,
    fewest_tokens,
    wins,
)
from tokenprism.languages.measuring import costliest_strings
from tokenprism.languages.names import SCRIPTS, name_of, script_of, search
from tokenprism.languages.sample import SAMPLE
from tokenprism.languages.shipped import FLORES, SENTENCES, credited
from tokenprism.spreadsheet import csv_bytes
from tokenprism.text import printable

_HEAT_MAP_ROWS = 34  # Then the tokenizers' names are repeated, so that they are always in sight.
_COSTLY_STRINGS = 100
_NOTES_SHOWN = 3
_UNKNOWN = "over 10% unknown"
_ABOUT = {
    FLORES: f"{SENTENCES:,} sentences, translated by people",
    SAMPLE: "10 sentences, so take the figures as rough",
}


def show_bars(survey: Survey) -> None:
    figures = [figure for figure in survey.figures if figure.language in survey.chosen]
    if not figures:
        st.info("Choose a language and a tokenizer above.")
        return
    _introduce(survey, _winner(figures))
    if survey.text.is_own:
        _totals_table(survey, figures)
    order = cheapest_first(figures, survey.measure)
    beside = PER_CHARACTER if survey.measure is RELATIVE else RELATIVE
    for place, measure in zip(st.columns(2), (survey.measure, beside), strict=True):
        title = measure.title(survey.baseline)
        with place.container(gap=None):
            st.markdown(f"**{literal.markdown(title)}**")
            clickable_chart(charts.bars(figures, order, measure), measure.label, f"Bars: {title}")


def show_heat_map(survey: Survey) -> None:
    everything = survey.with_all_shipped
    if not (figures := _filtered(survey, everything)):
        return
    title = survey.measure.title(survey.baseline)
    _introduce(
        survey,
        f"**{literal.markdown(title)}.** Darker needs more tokens. Grey is the share of the text"
        " that a tokenizer does not know.",
        figures,
    )
    order = cheapest_first(figures, survey.measure)
    # On a phone the map scrolls sideways, so that its numbers stay legible.
    width = 150 + 44 * len(by_tokenizer(figures))
    rules = f".st-key-heat {{overflow-x: auto}} .st-key-heat > * {{min-width: {width}px}}"
    st.html(f"<style>{rules}</style>")
    with st.container(key="heat"):
        for start in range(0, len(order), _HEAT_MAP_ROWS):
            rows = order[start : start + _HEAT_MAP_ROWS]
            chart = charts.heat_map(figures, rows, survey.measure, everything)
            clickable_chart(chart, f"heat_{start}", f"Heat map: {title}, from {name_of(rows[0])}")


def show_scatter(survey: Survey) -> None:
    everything = survey.with_all_shipped
    names = list(by_tokenizer(everything))
    if len(names) < 2:
        st.info("Choose two tokenizers above.")
        return
    left, right, filters = st.columns([1, 1, 2])
    across = left.selectbox("Across", names, key=survey.text.setting("across", names[1], names))
    up = right.selectbox("Up", names, key=survey.text.setting("up", names[0], names))
    with filters:
        tokenizers = by_tokenizer(_filtered(survey, everything))
    every = list(zip(tokenizers.get(across, []), tokenizers.get(up, []), strict=True))
    pairs = [pair for pair in every if all(map(survey.measure.of, pair))]
    title = survey.measure.title(survey.baseline)
    side = "Above" if survey.measure.more_is_cheaper else "Below"
    lead = f"**{literal.markdown(title)}.** {side} the line, {literal.markdown(up)} does better."
    if unknown := len(every) - len(pairs):
        lead += f" Not drawn, as over 10% of the text is unknown: {unknown} of {len(every)}."
    _introduce(survey, lead)
    if pairs:
        chart = charts.scatter(pairs, survey.measure, survey.chosen)
        clickable_chart(chart, "scatter", f"Scatter: {title}, {up} against {across}")


def show_table(survey: Survey) -> None:
    if figures := _filtered(survey, survey.with_all_shipped):
        _introduce(
            survey, f"**{literal.markdown(survey.measure.title(survey.baseline))}**", figures
        )
        languages = by_language(figures)
        rows = [
            {
                "Language": name_of(language),
                "Code": language,
                "Fewest tokens": ", ".join(one.label for one in fewest_tokens(languages[language])),
                **{one.label: survey.measure.of(one) for one in languages[language]},
            }
            for language in cheapest_first(figures, survey.measure)
        ]
        number = st.column_config.NumberColumn(
            format="percent" if survey.measure.is_share else "%.2f"
        )
        st.dataframe(
            rows,
            column_config={figure.label: number for figure in figures},
            placeholder=_UNKNOWN,
            alt="Figures by language",
        )


def show_costliest_strings(survey: Survey) -> None:
    tokenizers = ready(survey.columns, quiet=True)
    if not (survey.text.corpus and tokenizers):
        return
    names = list(tokenizers)
    name = st.selectbox(
        "Tokenizer", names, key=survey.text.setting("costly", names[0], names), width=320
    )
    strings = costliest_strings(
        survey.text.corpus, tokenizers[name], survey.baseline, survey.chosen, _COSTLY_STRINGS
    )
    if not strings:
        st.info(f"No translation needs more tokens than {literal.markdown(survey.baseline)}.")
        return
    records = [asdict(string) for string in strings]
    table = [{key.replace("_", " ").capitalize(): row[key] for key in row} for row in records]
    st.dataframe(table, alt="The translations with the most extra tokens")
    _download("costliest_strings.csv", lambda: [{"tokenizer": name, **row} for row in records])


def _introduce(survey: Survey, lead: str, exported: list[Figure] | None = None) -> None:
    """A tab's answer, the text that it comes from, and what can be done with it."""
    figures = exported or survey.figures
    name = survey.text.corpus.name if survey.text.corpus else FLORES
    source = f"Text: {credited(name)}" + (f", {_ABOUT[name]}." if name in _ABOUT else ".")
    estimates = dict.fromkeys(figure.estimate for figure in figures if figure.estimate)
    words, buttons = st.columns([4, 1.25], vertical_alignment="center")
    with words.container(gap=None):
        st.markdown(lead)
        st.caption(literal.markdown(" ".join([source, *estimates])))
    with buttons.container(horizontal=True, horizontal_alignment="right"):
        st.button(
            "See a sentence",
            help="Or click a language in a chart",
            on_click=request_sentence,
            args=(next((one for one in survey.chosen if one != survey.baseline), survey.baseline),),
        )
        _download("languages.csv", lambda: [figure.record() for figure in figures])


def _download(name: str, records: Callable[[], list[dict[str, object]]]) -> None:
    """The file is made only when it is asked for."""
    st.download_button(
        "CSV",
        lambda: csv_bytes(records()),
        name,
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
    )


def _winner(figures: list[Figure]) -> str:
    why = "Tokens per character is not cost: some scripts need far fewer characters."
    ranking = wins(figures)
    if len(by_tokenizer(figures)) < 2 or not ranking:
        return why
    translated = [figure for figure in figures if figure.language != figure.baseline]
    if len(by_language(translated)) == 1 and (fewest := fewest_tokens(translated)):
        return f"{kindest(fewest)} {why}"
    best = " and ".join(literal.markdown(name) for name, won in ranking if won == ranking[0][1])
    share = f"{ranking[0][1]} of {len(by_language(figures))} languages"
    return f"Fewest tokens in {share}: **{best}**. {why}"


def _totals_table(survey: Survey, figures: list[Figure]) -> None:
    def total(figure: Figure) -> str:
        """With its ratio, as totals over different rows do not compare."""
        if not figure.totals.is_telling:
            return RELATIVE.describe(figure)
        return f"{figure.totals.tokens:,} tokens · {RELATIVE.describe(figure)}"

    rows = [
        {
            "Language": language,
            **{one.label: total(one) for one in own},
            "Rows compared": own[0].rows,
            "Rows left out": own[0].left_out,
            "Fewest tokens": ", ".join(one.label for one in fewest_tokens(own)),
        }
        for language, own in by_language(figures).items()
    ]
    right = st.column_config.TextColumn(alignment="right")
    st.dataframe(rows, column_config={one.label: right for one in figures}, alt="Totals")
    notes = survey.text.corpus.notes if survey.text.corpus else []
    rule = f"Totals and ratios cover the rows that both the language and {survey.baseline} have."
    st.caption("  \n".join(map(literal.markdown, [rule, *notes[:_NOTES_SHOWN]])))
    if rest := notes[_NOTES_SHOWN:]:
        with st.expander(f"More notes on the files: {len(rest):,}"):
            st.text("\n".join(map(printable, rest)))


def _filtered(survey: Survey, figures: list[Figure]) -> list[Figure]:
    left, right = st.columns(2)
    query = left.text_input(
        "Search", key=state.typed("languages_search", ""), placeholder="Names or codes: hindi, kaz"
    )
    scripts = []
    if any(map(script_of, survey.text.languages)):
        known = sorted(set(SCRIPTS.values()))
        key = state.choice("languages_scripts", [], known)
        scripts = right.multiselect("Scripts", known, key=key, placeholder="All scripts")
    found = set(search(survey.text.languages, query, scripts))
    if not found:
        st.info("No language matches this search.")
    return [figure for figure in figures if figure.language in found]
