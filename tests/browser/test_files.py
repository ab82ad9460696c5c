import csv
import io

from playwright.sync_api import expect

from tests.files.reference import llama3, write
from tests.files.test_folders import KEPT, LEFT_OUT, TOTAL, zipped


def upload(page, key, name, data):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator(f".st-key-{key} input[type=file]").set_input_files(file)


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))


def test_a_folder_then_a_zip(open_page, tmp_path):
    page = open_page("/files?t=llama-3.3-70b")
    totals = page.locator(".st-key-files_totals")
    expect(totals).to_contain_text("Does not fit")

    folder = write(tmp_path / "repo", KEPT | LEFT_OUT)
    page.locator(".st-key-files_folder input[type=file]").set_input_files(folder)
    expect(totals).to_contain_text(f"{TOTAL} tokens")
    expect(totals).to_contain_text("Fits")
    expect(page.get_by_text("1 binary file, 2 ignored files, 1 ignored folder")).to_be_visible()

    name, text = "<b>=big.txt", "A ferry. " * 80
    upload(page, "files_several", "more.zip", zipped({name: text}))
    expect(totals).to_contain_text(f"{TOTAL + llama3(text)} tokens")
    page.locator(".st-key-files_types").get_by_role("button", name=".py").click()
    rest = TOTAL + llama3(text) - llama3(KEPT["src/app/main.py"])
    expect(totals).to_contain_text(f"{rest} tokens")
    rows = downloaded(page, "Every file's count")
    assert rows[0]["file"] == f"more.zip/{name}"
    assert sum(int(row["llama-3.3-70b"]) for row in rows) == rest

    page.locator(".treemaplayer .slice", has_text=name).click()
    expect(page.locator("textarea").first).to_have_value(text)
    page.get_by_role("link", name="Files").click()
    expect(totals).to_contain_text(f"{rest} tokens")

    # The table is a canvas: its first row's last cell is the button.
    table = page.get_by_test_id("stDataFrame")
    table.scroll_into_view_if_needed()
    box = table.bounding_box()
    page.mouse.click(box["x"] + box["width"] - 70, box["y"] + 52, delay=50)
    expect(page.locator("textarea").first).to_have_value(text)

    page.get_by_role("link", name="Files").click()
    page.get_by_role("button", name="Remove all files").click()
    expect(page.get_by_text("This is an example")).to_be_visible()


def test_a_data_set(open_page):
    page = open_page("/files?t=llama-3.3-70b")
    page.get_by_role("tab", name="Data set").click()
    expect(page.get_by_text("of 800 rows")).to_be_visible()

    answers = ["Yes", "=1+1 " + "ferry " * 30, "No, £5"]
    table = io.StringIO()
    csv.writer(table).writerows([["question", "answer"], *(["Why?", a] for a in answers), "abc"])
    upload(page, "files_dataset", "qa.csv", table.getvalue().encode())
    expect(page.get_by_text("Its columns: question, answer.")).to_be_visible()
    page.get_by_role("combobox", name="Text columns").click()
    page.get_by_role("option", name="answer").click()
    page.keyboard.press("Escape")
    expect(page.get_by_text("line 5 has 3 cells")).to_be_visible()
    counts = list(map(llama3, answers))
    expect(page.locator(".st-key-files_summary td").nth(2)).to_have_text(str(sum(counts)))
    expect(page.locator(".tp-tokens [data-id]")).to_have_count(counts[1])

    page.get_by_role("spinbutton", name="Limit").fill("10")  # No Enter before the click.
    [over] = downloaded(page, "Rows over the limit")
    assert (over["line"], over["tokens"], over["text"]) == ("3", str(counts[1]), "'" + answers[1])
    expect(page.get_by_text(f"Cutting there drops {counts[1] - 10} tokens")).to_be_visible()
    every = downloaded(page, "Every row's count")
    assert [row["llama-3.3-70b"] for row in every] == [*map(str, counts), ""]
