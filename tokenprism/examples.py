"""Texts to try. The sentences in other languages are model-translated."""

OPENING = (
    "Red roses are red. Tokenization is uncharacteristically fun: 1234567.\n"
    "Бүгін ауа райы өте жақсы. 麒麟 🦉\n"
    "def area(r):\n"
    "    return 3.14159 * r ** 2"
)

EXAMPLES = {
    "A bit of everything": OPENING,
    "One sentence, six scripts": (
        "The library opens at nine.\n"
        "Кітапхана сағат тоғызда ашылады.\n"
        "图书馆九点开门。\n"
        "पुस्तकालय नौ बजे खुलता है।\n"
        "تفتح المكتبة في الساعة التاسعة.\n"
        "도서관은 아홉 시에 문을 엽니다."
    ),
    "Code": (
        "def median(values: list[float]) -> float:\n"
        "    ordered = sorted(values)\n"
        "    middle = len(ordered) // 2\n"
        "    if len(ordered) % 2:\n"
        "        return ordered[middle]\n"
        "    return (ordered[middle - 1] + ordered[middle]) / 2"
    ),
    "JSON, pretty and compact": (
        '{\n    "city": "Almaty",\n    "days": [1, 2]\n}\n{"city":"Almaty","days":[1,2]}'
    ),
    "Numbers": "7 42 365 2027 10000 1,000,000 3.14159265\n2027-01-04 09:30 +44 20 7946 0958 $19.99",
    "Emoji and accents": "👍 👍🏽 👩‍🔬 🇰🇿 ❤️\ncafé (composed) cafe\u0301 (decomposed)",
    "Invisible characters": "\ufeffprice:\u00a0ten\u200bdollars\tsoft\u00adware  \nThe end.",
    "Special tokens": "Stop at <|endoftext|>, </s> or [SEP].\nTurn on special tokens under More.",
}
