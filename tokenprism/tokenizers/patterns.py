"""The pre-splitting patterns whose safe cuts are proven."""

_CONTRACTION = "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_ANY_CASE = rf"{_CONTRACTION}|{_LEAD}\p{{L}}+"
_BY_CASE = f"{_LEAD}{_UPPER}*{_LOWER}+|{_LEAD}{_UPPER}+{_LOWER}*"
_BY_CASE_CONTRACTED = "|".join(word + _CONTRACTION + "?" for word in _BY_CASE.split("|"))
_ONE_DIGIT, _THREE_DIGITS = r"\p{N}", r"\p{N}{1,3}"


def _pattern(words: str, digits: str, after_marks: str = "") -> str:
    marks = rf" ?[^\s\p{{L}}\p{{N}}]+[\r\n{after_marks}]*"
    return rf"{words}|{digits}|{marks}|\s*[\r\n]+|\s+(?!\S)|\s+"


R50K = r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s"
CL100K = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+"
    r"|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
)
O200K = _pattern(_BY_CASE_CONTRACTED, _THREE_DIGITS, "/")
LLAMA3 = _pattern(_ANY_CASE, _THREE_DIGITS)
QWEN = _pattern(_ANY_CASE, _ONE_DIGIT)
TEKKEN = _pattern(_BY_CASE, _ONE_DIGIT, "/")

GPT_FAMILY = {
    _pattern(words, digits, after_marks)
    for words in (_ANY_CASE, _BY_CASE, _BY_CASE_CONTRACTED)
    for digits in (_ONE_DIGIT, _THREE_DIGITS)
    for after_marks in ("", "/")
}
"""The last four, and their recombinations."""

DEEPSEEK = [
    _THREE_DIGITS,
    "[一-龥\u3040-ゟ゠-ヿ]+",
    "[!\"#$%&'()*+,\\-./:;<=>?@\\[\\\\\\]^_`{|}~][A-Za-z]+"
    "|[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+| ?[\\p{P}\\p{S}]+[\r\n]*"
    "|\\s*[\r\n]+|\\s+(?!\\S)|\\s+",
]
"""Three patterns, applied in turn."""
