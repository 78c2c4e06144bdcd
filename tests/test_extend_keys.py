"""Which source rows `auto` takes to be about the user's rows."""

import shutil
from textwrap import dedent

from hypothesis import given
from hypothesis import strategies as st

from tablext_es.values.text import fold, name_key
from tests.support.files import EXAMPLES, cells, names, write

CAPITALS = """
    Country,Capital
    Côte d'Ivoire,Yamoussoukro
    "Korea, South",Seoul
    Switzerland,Bern
    Peru[3],Lima
    Kenya (Republic of),Nairobi
    Nigeria,Abuja
    Papua New Guinea,Port Moresby
    Zambia,Lusaka
    Ireland,Dublin
"""


def test_variants_match_and_different_things_do_not(corpus_of):
    expected = {
        "COTE D’IVOIRE": "Yamoussoukro", "South Korea": "Seoul", "Switzerlnad": "Bern", "Peru": "Lima",
        "Kenya*": "Nairobi", "Niger": "", "Guinea": "", "Gambia": "", "Iceland": "",
    }  # fmt: skip
    assert cells(corpus_of(capitals=CAPITALS).extend({"Country": list(expected)}), "Capital") == expected


def test_a_slip_is_found_among_many_names_with_its_first_and_last_letters(corpus_of):
    crowd = "".join(f"Sa{first}o{second}id,Town {first}{second}\n" for first in "bcdfghj" for second in "klmnprt")
    corpus = corpus_of(capitals=dedent(CAPITALS) + crowd)
    extension = corpus.extend({"Country": ["Switzerlnad", "Peru", "Nigeria", "Zambia", "Ireland"]})
    assert cells(extension, "Capital")["Switzerlnad"] == "Bern"


def test_sequels_and_remakes_stay_apart(corpus_of):
    tablext = corpus_of(films="Film,Minutes\nRocky,119\nRocky II,120\nAlien,117\nJaws,124\nDune (1984 film),137\n")
    query = {"Film": ["Rocky II", "Rocky III", "Alien", "Aliens", "Jaws", "Dune (2021 film)"]}
    assert tablext.extend(query).columns[0].values == [["120"], [], ["117"], [], ["124"], []]


def test_a_table_about_another_kind_of_thing_gives_no_cell(example):
    extension = example.extend(EXAMPLES / "countries.csv")
    assert cells(extension, "Capital")["Georgia"] == "Tbilisi"
    assert "Admitted" not in names(extension)
    assert cells(example.extend(["Georgia", "Illinois", "California"]), "Capital")["Georgia"] == "Atlanta"


def test_the_corpus_shows_its_own_aliases(example):
    assert cells(example.extend(["USA", "DEU", "KEN"]), "Currency")["DEU"] == "Euro"


def test_a_knowledge_base_gives_identity_and_marked_facts(world, example):
    query = {"Country": ["Deutschland", "Nippon", "Kenya", "Canada", "Brazil"]}
    assert cells(example.extend(query), "Currency")["Nippon"] == ""
    extension = world.extend(query)
    assert cells(extension, "Currency")["Nippon"] == "Japanese yen"
    assert (extension["language"].origin, extension["Currency"].origin) == ("knowledge base", "corpus")
    assert cells(extension, "language")["Canada"] == "English; French"
    assert "language" not in names(world.extend(query, use_kb=False))


def test_several_key_columns(example):
    query = {
        "City": ["Portland", "Portland", "Springfield", "Portland"],
        "State": ["Maine", "Oregon", "Illinois", "Texas"],
    }
    for key in (["City", "State"], "City"):  # the other column tells them apart even if it is not named
        assert example.extend(query, key=key)["County"].values == [["Cumberland"], ["Multnomah"], ["Sangamon"], []]
    in_one_cell = example.extend(["Portland, Maine", "Portland, Oregon", "Springfield, Illinois"])
    assert in_one_cell["County"].values == [["Cumberland"], ["Multnomah"], ["Sangamon"]]


def test_namesakes_that_nothing_tells_apart_get_no_value(corpus_of):
    tablext = corpus_of(
        towns="Town,County\nPortland,Multnomah\nPortland,Cumberland\nBoise,Ada\nTulsa,Tulsa\nReno,Washoe\n"
    )
    cell = tablext.extend({"Town": ["Portland", "Boise", "Reno"]}, add="County")["County"].cells[0]
    assert (cell.values, {value.text for value in cell.alternatives}) == ([], {"Multnomah", "Cumberland"})


def test_a_column_that_the_user_has_is_not_offered(example):
    query = {"Country": ["Peru", "Kenya", "Japan", "Canada"], "Hauptstadt": ["Lima", "Nairobi", "Tokyo", "Ottawa"]}
    extension = example.extend(query, key="Country")
    assert "Currency" in names(extension)
    assert not any(["Lima"] in column.values for column in extension.columns)


def test_the_query_and_earlier_outputs_are_no_evidence(corpus_of, tmp_path):
    folder, tablext = tmp_path / "corpus", corpus_of(capitals=CAPITALS)
    query = write(folder / "query.csv", "Country,Capital\nPeru,\nZambia,\nIreland,Dublin\nNigeria,\n")
    shutil.copy(query, folder / "copy.csv")
    tablext.extend(query, fill=True).write(folder / "filled.csv")
    tablext.extend(["Peru", "Zambia", "Ireland"]).write(folder / "result.xlsx")
    assert len(tablext.index(folder).skipped) == 2
    assert [source.table for source in tablext.extend(query, fill=True)["Capital"].sources] == [
        str(folder / "capitals.csv")
    ]


def test_a_source_stays_one_when_a_result_happens_to_look_like_it(corpus_of, tmp_path):
    tablext = corpus_of(moons="Planet,Moon\nMars,Phobos\nNeptune,Triton\n")
    tablext.extend({"Planet": ["Mars", "Neptune"]}).write(tmp_path / "result.csv")
    assert corpus_of(moons="Planet,Moon\nMars,Deimos\nNeptune,Triton\n").status().tables == 1


@given(st.text())
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) in (fold(text), "")  # "NULL." folds to a word for a missing value


@given(st.lists(st.text("abcdéf", min_size=2, max_size=6), min_size=1, max_size=4), st.randoms())
def test_a_name_key_ignores_case_order_and_footnotes(words, dice):
    assert name_key(" ".join(words)) == name_key(", ".join(dice.sample(words, len(words))).upper() + "[1]")
