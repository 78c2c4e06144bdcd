"""Workbooks as Excel saves them, and LibreOffice as a second reader of ours."""

import io
import subprocess
import zipfile
from contextlib import contextmanager

import xlsxwriter


@contextmanager
def new_workbook(path, **options):
    with xlsxwriter.Workbook(path, options) as book:
        yield book, book.add_worksheet("Data")


def write_rows(sheet, rows, top=0, left=0):
    for number, row in enumerate(rows, top):
        sheet.write_row(number, left, row)


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def change_part(path, name, old, new):
    contents, data = parts(path), io.BytesIO()
    assert old in contents[name]
    contents[name] = contents[name].replace(old, new)
    with zipfile.ZipFile(data, "w") as archive:
        for own, content in contents.items():
            archive.writestr(own, content)
    path.write_bytes(data.getvalue())


def convert(program, profile, path, to):
    """`to` is an extension. A CSV holds the first sheet as it is shown."""
    folder = path.parent / f"as-{to}"
    target = "csv:Text - txt - csv (StarCalc):44,34,76" if to == "csv" else to
    options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", target, "--outdir", folder]
    subprocess.run([program, *options, path], check=True, capture_output=True, timeout=120)
    return folder / f"{path.stem}.{to}"
