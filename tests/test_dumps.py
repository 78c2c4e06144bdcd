"""Dumps as they are published, and lists as people keep them."""

import bz2
import json

import pytest

from tablext_es import InputError
from tablext_es.kb.readers import turtle
from tests.support.files import assert_one_line, entities, run, stored, write

LABEL, TYPE = "<http://www.w3.org/2000/01/rdf-schema#label>", "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
E, WD = "http://example.org/", "http://www.wikidata.org/entity/"


@pytest.fixture
def load(embedded, tmp_path):
    return lambda name, text, **options: embedded.load_kb(write(tmp_path / name, text), **options)


def test_a_file_that_ends_in_bzip2(embedded, tmp_path):
    (tmp_path / "dump").mkdir()
    (tmp_path / "dump/labels.ttl.bzip2").write_bytes(bz2.compress(f'<{E}a> {LABEL} "Ada" .\n'.encode()))
    assert embedded.load_kb(tmp_path / "dump").entities == 1


@pytest.mark.parametrize(
    "bad",
    [f'<{E}x\\"y> {LABEL} "X" .', f'<{E}x> {LABEL} "open .', f"<{E}x> {TYPE} <{E}open .", f"<{E}x> {TYPE} <{E}cut"],
)
def test_a_bad_statement_costs_only_itself(load, bad):
    text = f'<{E}a> {LABEL} "Ada" . # the first\n{bad}\n<{E}b> {LABEL} "Fram" .\n'
    with pytest.raises(InputError, match="line 2 is not valid RDF"):
        load("kb.nt", text)
    report = load("kb.nt", text, skip_malformed=True)
    assert (report.entities, report.skipped_lines) == (2, 1)


@pytest.mark.parametrize("chunk", [1, 40, 10_000])
def test_turtle_keeps_its_prefixes_and_long_texts_across_chunks(load, embedded, monkeypatch, chunk):
    monkeypatch.setattr(turtle, "_CHUNK_BYTES", chunk)
    monkeypatch.setenv("TABLEXT_WORKERS", "1")
    text = f'''@prefix e: <{E}> .
e:a {LABEL} "Ada" ;
  # Her motto follows.
  e:motto """Sail on .
and on""" .
e:x e:y <{E}\\"> .
e:b {LABEL} "Fram" .
'''
    report = load("kb.ttl", text, skip_malformed=True)
    assert (report.entities, report.skipped_lines) == (2, 1)
    assert stored(embedded, f"{E}a").facts == {"motto": ["Sail on .\nand on"]}


@pytest.mark.parametrize(
    ("datatype", "text"),
    [
        ("swissFranc", "1500000 CHF"),
        ("poundSterling", "1500000 GBP"),
        ("squareKilometre", "1500000 km²"),
        ("furlong", "1500000 furlong"),
    ],
)
def test_an_amount_keeps_its_datatypes_unit(load, embedded, datatype, text):
    load("kb.nt", f'<{E}a> <{E}size> "1.5E6"^^<http://dbpedia.org/datatype/{datatype}> .\n')
    assert stored(embedded, f"{E}a").facts == {"size": [text]}


@pytest.mark.parametrize(
    ("language", "label"), [("pt-BR", "Trem"), ("PT-br", "Trem"), ("pt", "Comboio"), ("pt-AO", "Comboio"), ("de", "T1")]
)
def test_the_label_in_the_closest_language_wins_whatever_the_order(load, embedded, language, label):
    lines = [f'<{E}a> {LABEL} "{text}"@{tag} .' for text, tag in (("T1", "mul"), ("Trem", "pt-br"), ("Comboio", "pt"))]
    load("kb.nt", f"\n<{E}b> <{E}uses> <{E}a> .\n".join(lines), language=language)
    assert (stored(embedded, f"{E}a").label, dict(stored(embedded, f"{E}b").statements())) == (label, {"uses": label})


@pytest.mark.parametrize(
    "other",
    [
        f'<{WD}P36> {LABEL} "Ada" .',
        f'<{WD}Q2> {LABEL} "Ada" .\n<{WD}Q2> <http://www.wikidata.org/prop/direct/P31> <{WD}Q4167410> .',
        f'<http://dbpedia.org/resource/Ada_(disambiguation)> {LABEL} "Ada (disambiguation)" .',
        f'<{E}ada> {LABEL} "Ada" .\n<{WD}Q1> <{E}ada> "yes" .',
    ],
)
def test_properties_and_disambiguation_pages_are_no_entities(load, other):
    assert load("kb.nt", f'<{WD}Q1> {LABEL} "Ada" .\n{other}\n').entities == 1


def snak(kind, value):
    return {"snaktype": "value", "datavalue": {"type": kind, "value": value}}


def statement(value, rank="normal", **years):
    if isinstance(value, int):
        main = snak("quantity", {"amount": f"+{value}", "unit": "1"})
    else:
        main = snak("wikibase-entityid", {"id": value})
    qualifiers = {
        name: [
            snak("time", {"time": f"+{year}-00-00T00:00:00Z", "precision": 9}) if year else {"snaktype": "somevalue"}
        ]
        for name, year in years.items()
    }
    return {"rank": rank, "mainsnak": main, "qualifiers": qualifiers}


def item(**claims):
    return json.dumps({"type": "item", "id": "Q1", "labels": {"mul": {"value": "Ada"}}, "claims": claims}) + "\n"


@pytest.mark.parametrize(
    ("statements", "current"),
    [
        ([statement("Q7", P580=1990, P582=1999), statement("Q8", P580=1999)], ["Q8"]),
        ([statement("Q7", "preferred", P582=1999), statement("Q8")], ["Q8"]),
        ([statement("Q7", P582=None)], []),
        ([statement(70, P585=1999), statement(90, P580=2021, P582=2022), statement(5, P580=1990, P582=2023)], ["90"]),
        ([statement(70, P585=2020), statement(30, P585=2021, P518=None)], ["70"]),
        ([statement("Q7", P582=2999), statement("Q8", P580=2999)], ["Q7"]),
        ([statement("Q7", P585=1990), statement("Q8", P585=2010)], ["Q7", "Q8"]),
        (
            [statement(70, "preferred", P585=2011), statement(90, P585=2021), statement(50), statement(5, P585=2999)],
            ["90"],
        ),
    ],
)
def test_what_wikidata_says_holds_today(load, embedded, statements, current):
    load("dump.json", item(P6=statements))
    assert [value for _, value in stored(embedded, "Q1").statements()] == current


def test_dated_statements_are_kept_also_in_an_export(tablext, embedded, tmp_path):
    embedded.load_kb(write(tmp_path / "dump.json", item(P6=[statement(70, P585=2011), statement(90, P580=2021)])))
    embedded.export(tmp_path / "all.zip")
    tablext.import_(tmp_path / "all.zip")
    assert stored(tablext, "Q1").history == {"P6": [{"value": "70", "at": "2011"}, {"value": "90", "start": "2021"}]}


def test_a_wikidata_category_is_no_entity(load):
    with pytest.raises(InputError, match="no entity"):
        load("dump.json", item(P31=[statement("Q4167836")]))


FIRMS = "No,Firm,Wells\n1,Eni,5\n2,Shell,7\n"


@pytest.mark.parametrize(("last", "size"), [(",Total,12", 2), ("Total,,12", 2), ("3,Total,4", 3), ("2,SHELL,7", 2)])
def test_a_total_or_a_repeated_row_is_no_further_entity(load, last, size):
    assert load("firms.csv", FIRMS + last, id="No", label="Firm").entities == size


def test_one_id_cannot_have_two_names_even_in_two_files(embedded, tmp_path):
    files = [write(tmp_path / "a.csv", FIRMS), write(tmp_path / "b.csv", "No,Firm,Wells\n2,Equinor,3\n")]
    with pytest.raises(InputError, match="row 2 gives the id 2 to 'Equinor'"):
        embedded.load_kb(files, id="No", label="Firm")


def test_a_guess_at_the_column_of_names_is_said(load):
    assert "taken from 'Firm'" in load("firms.csv", "Firm,Seat\nRepsol,Madrid\nShell,London\n").notes[0]


def test_replacing_a_knowledge_base_is_said(place, tmp_path):
    run("kb", "load", write(tmp_path / "firms.csv", FIRMS), *place.options)
    write(tmp_path / "firms.csv", f"{FIRMS}3,Equinor,4\n")
    assert_one_line(run("kb", "load", tmp_path / "firms.csv", *place.options), 0, "replaces the earlier one")


def test_another_path_replaces_a_knowledge_base_only_by_name(tablext, tmp_path):
    tablext.load_kb(write(tmp_path / "north/firms.csv", FIRMS))
    other = write(tmp_path / "south/firms.csv", "Firm\nRepsol\nGalp\n")
    with pytest.raises(InputError, match="add --name firms"):
        tablext.load_kb(other)
    assert entities(tablext.link(["Eni", "Galp"])) == ["Eni", None]
    assert tablext.load_kb(other, name="firms").replaced_entities == 2
