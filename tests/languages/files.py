"""Small translation files, and what reading them should give."""

import csv
import io
import json
import zipfile

import openpyxl

from tokenprism.languages.own.files import read_translations

ROWS = [
    ["key", "en", "de", "comment"],
    ["save", "Save your changes", "Änderungen speichern", "A button"],
    ["hello", "Hello, {name}; welcome", 'Hallo, "{name}"', ""],
    ["none", "None", "NA", "Not a missing value"],
]
EN = [row[1] for row in ROWS[1:]]
DE = [row[2] for row in ROWS[1:]]


def delimited(rows, separator=",", **options):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, **{"lineterminator": "\n", **options}).writerows(rows)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def as_bytes(content):
    """`content` is bytes, text, or a value to write as JSON."""
    if isinstance(content, dict | list):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return file.getvalue()


def read(files, corrections=None, **options):
    pairs = [(name, as_bytes(content)) for name, content in files.items()]
    return read_translations(pairs, corrections=corrections, **options)


def columns(files, corrections=None):
    corpus = read(files, corrections)
    assert not corpus.problems
    return corpus.columns


def count(texts):
    """By Meta's own code, as the reference for llama3."""
    from llama_models.llama3.tokenizer import Tokenizer

    return sum(len(Tokenizer.get_instance().encode(text, bos=False, eos=False)) for text in texts)
