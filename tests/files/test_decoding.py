import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenprism.files import decoding
from tokenprism.files.decoding import (
    ENCODINGS,
    EncodingError,
    NotTextError,
    TextStream,
    check_encoding,
    decode_text,
)

FRENCH = "Le café était déjà fermé quand nous sommes arrivés à la gare.\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Grüße aus Köln", "cp1252"),
        ("Grüße aus Köln", "utf-8-sig"),
        ("Grüße aus Köln", "utf-16"),
        ("Grüße aus Köln", "utf-32"),
        ("No mark stands before this text.", "utf-16-le"),
        ("Поезд отправляется через пять минут.", "cp1251"),
        ("Pociąg odjeżdża za pięć minut, więc proszę się pośpieszyć.", "cp1250"),
        ("Pociąg odjeżdża za pięć minut, więc proszę się pośpieszyć.", "iso-8859-2"),
        ("Vlak už odjíždí, takže si všichni pospěšte na nástupiště.", "iso-8859-2"),
        ("Поезд отправляется через пять минут.", "iso-8859-5"),
        ("電車はあと五分で出発します。", "cp932"),
        ("[INFO] STEP DONE\n" * 40 + "\x1b[31mFAILED\x1b[0m", "utf-8"),
        ("SALES REPORT\nNORTH 1200\n\x0cSALES REPORT\nSOUTH 900\n", "utf-8"),
        ("sets ~{ab~} and 1+AGE-2", "utf-8"),
        ('<meta charset="windows-1251">café', "utf-8"),
        ("GIF89a is a format", "utf-8"),
        ("plain\n" * 200_000 + "é", "utf-8"),
        ("plain\n" * 200_000 + FRENCH, "cp1252"),
        ("", "utf-8"),
    ],
    ids=range(19),
)
def test_files_as_people_save_them(text, encoding):
    assert decode_text(text.encode(encoding), "file").text == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")), st.integers(4, 9))
def test_utf8_is_utf8_wherever_the_chunks_end(text, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "CHUNK_BYTES", size)
        assert "".join(TextStream(io.BytesIO(text.encode()), "file")) == text


@pytest.mark.parametrize("sign", ["£", "€", "°C", "µ", "±", "½", "²C"])
@pytest.mark.parametrize("row", ["{0};Widget;{0},50 {1}\r\n", "INFO the sensor reads {0} {1}\n"])
def test_a_lone_sign_is_read_rightly_or_asked_about(sign, row):
    text = "".join(row.format(number, sign) for number in range(30))
    try:
        assert decode_text(text.encode("cp1252"), "file").text == text
    except EncodingError as error:
        assert "encoding is unclear" in str(error)
    assert decode_text(text.encode("cp1252"), "file", "windows-1252").text == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (FRENCH.encode() * 2 + b"it\x92s\n" + FRENCH.encode(), r"line 3 has a bad byte \(0x92\)"),
        (FRENCH.encode() * 20_000 + b"\xff\n", "line 20,001 has a bad byte"),
        (b"plain\n" * 200_000 + FRENCH.encode() + b"\xff\n", "line 200,002 has a bad byte"),
        ("电车五分钟后出发".encode()[:-1], "ends inside a character"),
        (FRENCH.encode("utf-16")[:-1], "ends inside a character"),
    ],
    ids=range(5),
)
def test_damage_is_named(data, cause):
    with pytest.raises(EncodingError, match=cause):
        decode_text(data, "file")


def test_damaged_utf8_can_be_read_on_request():
    assert decode_text(b"caf\xc3\xa9 \x92", "file", "utf-8-lossy").text == "café \ufffd"


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(range(256)) * 9, b"text\n" * 300_000 + b"\0"],
    ids=range(3),
)  # fmt: skip
def test_binary_files(data):
    with pytest.raises(NotTextError):
        decode_text(data, "file")


def test_encoding_names():
    for name in ENCODINGS:
        check_encoding(name)
    for name in ("latin-99", "base64"):
        with pytest.raises(EncodingError, match="not a text encoding"):
            decode_text(b"a", "file", name)
