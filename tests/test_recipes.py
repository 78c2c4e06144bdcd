import json

import pytest

from tablext_es import InputError
from tests.support.files import assert_one_line, cells, names, run, write


def test_a_recipe_replays_columns_units_and_corrections_on_other_rows(example, tmp_path):
    this_month = example.extend({"Country": ["Kenya", "Japan", "Germany", "Switzerland"]})
    chosen = this_month.choose("Total area (sq mi)", "Capital").correct("Capital", {"Switzerland": "Bärn", "Japan": ""})
    chosen.save_recipe(tmp_path / "recipe.json")
    next_month = {"Country": ["SWITZERLAND", "Canada", "Brazil", "Japan", "Russia"]}
    assert "Total area (sq mi)" not in names(example.extend(next_month))
    replayed = example.extend(next_month, recipe=tmp_path / "recipe.json")
    assert names(replayed) == ["Total area (sq mi)", "Capital"]
    assert replayed["Capital"].values[:4] == [["Bärn"], ["Ottawa"], ["Brasília"], []]
    assert cells(replayed, "Total area (sq mi)")["Russia"] == "6,601,670"
    assert replayed.recipe().columns[1].corrections[1].value == ""


def test_the_same_table_gives_the_same_file(example_place, tmp_path):
    query = write(tmp_path / "q.csv", "Country,Currency\nKenya,\nJapan,Japanese yen\nBrazil,\nCanada,\n")
    for asked in (["--top", "20"], ["--fill", "--add", "area", "--exclude", "sizes.csv"]):
        first = run("extend", query, *asked, "--save-recipe", tmp_path / "r.json", *example_place.options)
        assert "Kenya," in first.stdout
        assert run("extend", query, "--recipe", tmp_path / "r.json", *example_place.options).stdout == first.stdout


def test_a_correction_stays_with_its_namesake(example):
    both = {"City": ["Portland", "Portland", "Springfield"], "State": ["Maine", "Oregon", "Illinois"]}
    recipe = example.extend(both, key="City").choose("County").correct("County", {3: "Clackamas"}).recipe()
    swapped = {**both, "State": ["Oregon", "Maine", "Illinois"]}
    assert example.extend(swapped, recipe=recipe)["County"].values == [["Clackamas"], ["Cumberland"], ["Sangamon"]]
    alone = {name: values[1:] for name, values in both.items()}
    recipe = example.extend(alone, key="City", add="County").correct("County", {"Portland": "Clackamas"}).recipe()
    replayed = example.extend(both, recipe=recipe)
    assert (replayed["County"].values[0], "unclear which row" in replayed.notes[0]) == (["Cumberland"], True)


def test_a_column_with_no_source_left_keeps_its_place(example):
    recipe = example.extend({"Name": ["Kenya", "Japan", "Peru"]}).choose("Currency").recipe()
    assert example.extend({"Name": ["Denali", "K2", "Aconcagua"]}, recipe=recipe)["Currency"].values == [[], [], []]


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ([], "not a recipe"),
        ({"format": 2}, "Upgrade"),
        ({"key": [1], "columns": [{"nme": "x"}]}, "'nme'"),
        ({"key": "a", "columns": []}, "keys"),
    ],
)
def test_a_broken_recipe_gets_one_clear_line(tmp_path, recipe, words):
    query, path = write(tmp_path / "q.csv", "Name\nPeru\n"), write(tmp_path / "r.json", json.dumps(recipe))
    assert_one_line(run("extend", query, "--recipe", path), 2, words)


def test_an_unknown_column_or_row_is_refused(example):
    extension = example.extend(["Kenya", "Japan"])
    with pytest.raises(InputError, match=r"Choose from .*Capital"):
        extension.choose("Kapital")
    with pytest.raises(InputError, match="no row 'Peru'"):
        extension.correct("Capital", {"Peru": "Lima"})
