import pytest

from tokenprism.requests.layout import ProseMap, sections


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hi.\n# One\n```sh\n# no\n```\n## Two\n# Three", [("One", 0), ("Two", 1), ("Three", 0)]),
        ("<a>\n<b id='1'>x</b>\n</a>\n\n<c>\ny\n</c>", [("<a>", 0), ("<b>", 1), ("<c>", 0)]),
        ("<a>\n# In\nx\n</a>\nAfter", [("<a>", 0), ("In", 1), ("Text (continued)", 0)]),
        ("<answer> is the tag to use.\n<br/>\nSee <b>this</b>", []),
        ("```xml\n<a>\nx\n</a>\n```", []),
    ],
)
def test_sections_follow_headings_and_tags(text, expected):
    assert [(section.title, section.depth) for section in sections(text)] == expected


@pytest.mark.parametrize("mention", ["<code>", "<style-guide>", "<pre> or `<script>`"])
def test_a_mention_of_a_tag_hides_nothing(mention):
    text = f"Use {mention} here.\nThe prose.\n<code>x  =  1</code>"
    layout, prose, code = ProseMap(text), text.index("The prose"), text.index("x  =")
    assert layout.is_prose(prose, prose + 9)
    assert not layout.is_prose(code, code + 1)
