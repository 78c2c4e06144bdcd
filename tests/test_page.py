"""The web page, in a real Chromium. TABLEXT_TEST_SCREENSHOTS names a folder for pictures of it."""

import csv
import os
import shutil

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import missing
from tests.support.files import EXAMPLES, run, write
from tests.support.web import service

QUERY = EXAMPLES / "countries.csv"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        missing("needs Chromium: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, embedded, tmp_path):
    with (
        service("--store", tmp_path / "store") as served,
        browser.new_page(viewport={"width": 1360, "height": 720}) as page,
    ):
        problems = []
        page.on("pageerror", problems.append)
        page.on(
            "request", lambda request: request.url.startswith((served.url, "blob:")) or problems.append(request.url)
        )
        page.goto(f"{served.url}/?token={served.token}")
        yield page
    assert problems == []


@pytest.fixture
def filled(embedded):
    embedded.index(EXAMPLES / "corpus")
    embedded.load_kb(EXAMPLES / "entities.jsonl")


def picture(page, name):
    if folder := os.environ.get("TABLEXT_TEST_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


def download(page, button, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def paste(page, text):
    page.get_by_label("Names").fill(text)
    page.get_by_role("button", name="Look them up").click()


def test_choosing_correcting_downloading_and_replaying(filled, page, tmp_path):
    picture(page, "start")
    page.set_input_files("#file", QUERY)
    expect(page.get_by_label("Key column")).to_have_value("1")
    page.get_by_role("checkbox", name="Drives on").check()
    page.get_by_role("checkbox", name="language").uncheck()
    page.get_by_label("Column name").fill("ISO code")
    page.keyboard.press("Enter")
    expect(page.get_by_role("columnheader", name="ISO code")).to_be_visible()
    page.get_by_role("gridcell", name="Astana").click()
    expect(page.locator(".panel")).to_contain_text("Calling code")  # the whole source row of the value that lost
    picture(page, "columns")
    page.get_by_role("button", name="Use this").click()
    saved = download(page, "CSV", tmp_path)
    (row,) = (row for row in rows_of(saved) if row["Country"] == "Kazakhstan")
    assert (row["Capital"], row["Drives on"], row["ISO code"], len(row)) == (
        "Nur-Sultan",
        "right",
        "KAZ",
        len(page.get_by_role("columnheader").all()),
    )
    assert any("Nur-Sultan" in row for row in openpyxl.load_workbook(download(page, "Excel", tmp_path))["Table"].values)
    replayed = run("extend", QUERY, "--recipe", download(page, "Recipe", tmp_path), "--store", tmp_path / "store")
    assert replayed.stdout == saved.read_text("utf-8-sig")


def test_reviewing_links_by_keyboard(filled, page, tmp_path):
    table = write(
        tmp_path / "t.csv",
        "Country,Capital\nKenya,Nairobi\nCongo,\nPeru,Lima\nBurma,Naypyidaw\nJapan,Tokyo\nCanada,Ottawa\n",
    )
    page.set_input_files("#file", table)
    page.get_by_role("tab", name="Review links").click()
    expect(page.locator(".summary")).to_contain_text("2 links to review")
    picture(page, "links")
    heading = page.locator(".panel h2")
    keys = {"Congo": ["2"], "Burma": ["n", "u", "Enter"]}
    first = heading.inner_text().strip()  # the model's confidences decide the order
    for name in sorted(keys, key=lambda name: name != first):
        expect(heading).to_have_text(name)
        if name == "Congo":
            before_first = page.locator(".panel").inner_text().partition("Republic of the Congo")[0]
            second_congo = "Democratic_" * (not before_first.endswith("Democratic ")) + "Republic_of_the_Congo"
        for key in keys[name]:
            page.keyboard.press(key)
    expect(page.locator(".summary")).to_contain_text("Nothing left to review")
    rows = {
        row["Country"]: (row["entity_id"], row["entity_status"]) for row in rows_of(download(page, "CSV", tmp_path))
    }
    assert (rows["Congo"], rows["Burma"]) == ((second_congo, "linked"), ("Myanmar", "linked"))


def test_from_an_empty_store_to_a_result_with_markup_as_text(page, tmp_path):
    expect(page.locator("#empty-store")).to_be_visible()
    page.set_input_files("#file", write(tmp_path / "broken.csv", 'a,b\n"1,2\n'))
    expect(page.get_by_role("alert")).to_contain_text("never closed")
    paste(page, "Korea, South\nPeru")
    expect(page.locator("#view")).to_contain_text("The store holds no tables")
    picture(page, "error")
    page.set_input_files(
        "#corpus-files", write(tmp_path / "m.csv", "Country,<i>Motto</i>\nSouth Korea,<img src=x>\nPeru,Firm\n")
    )
    page.get_by_role("gridcell", name="<img src=x>").click()
    expect(page.locator(".panel")).to_contain_text("<i>Motto</i>")
    assert page.locator("#view img").count() == 0


def test_ten_thousand_rows_and_another_key(filled, page, tmp_path):
    rows = "".join(f"Buyer {n},{('Peru', 'Kenya', 'Japan')[n % 3]}\n" for n in range(10_000))
    page.set_input_files("#file", write(tmp_path / "t.csv", f"Buyer,Country\n{rows}"))
    expect(page.locator("#view")).to_contain_text("Check the key column")
    page.get_by_label("Key column").select_option("Country")
    expect(page.get_by_role("gridcell", name="Nairobi").first).to_be_visible()
    page.locator(".grid").evaluate("grid => grid.scrollTop = grid.scrollHeight")
    expect(page.get_by_role("gridcell", name="Buyer 9999")).to_be_in_viewport()
    assert page.get_by_role("row").count() < 60
