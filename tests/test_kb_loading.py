import bz2
import gzip
import json

import pytest

from tablext_es import InputError
from tests.support.files import EXAMPLES, assert_one_line, entities, run, stored, write, write_lines

DBR, DBO = "http://dbpedia.org/resource/", "http://dbpedia.org/ontology/"
RDFS, TYPE = "http://www.w3.org/2000/01/rdf-schema#", "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"


def test_references_get_labels_across_files_and_popularity_is_in_degree(tablext, tmp_path):
    towns = [{"id": f"t{n}", "label": f"Town {n}", "facts": {"country": [{"id": "c1"}]}} for n in range(3)]
    write_lines(tmp_path / "kb/a.jsonl", towns)
    (tmp_path / "kb/b.jsonl.gz").write_bytes(gzip.compress(b'{"id": "c1", "label": "Peru"}\n'))
    assert tablext.load_kb(tmp_path / "kb").name == "kb"
    assert stored(tablext, "t0").facts == {"country": [{"id": "c1", "label": "Peru"}]}
    assert (stored(tablext, "c1").popularity, stored(tablext, "t0").popularity) == (3, 0)


def test_unsorted_rdf_files_with_redirects_and_subclasses(tablext, tmp_path):
    labels = f"""
        <{DBR}Myanmar> <{RDFS}label> "Birmanie"@fr .
        <{DBR}Naypyidaw> <{RDFS}label> "Nay Pyi Taw"@en .
        <{DBR}Burma> <{RDFS}label> "Burma"@en .
        <{DBR}Myanmar> <{RDFS}label> "Myanmar"@en .
    """
    (tmp_path / "labels.nt.bz2").write_bytes(bz2.compress(labels.encode()))
    write(tmp_path / "redirects.nt", f"<{DBR}Burma> <{DBO}wikiPageRedirects> <{DBR}Myanmar> .\n")
    write(
        tmp_path / "facts.ttl",
        f"""
        @prefix r: <{DBR}> . @prefix o: <{DBO}> . @prefix s: <{RDFS}> .
        r:Naypyidaw o:country r:Burma .
        r:Myanmar a o:Country ; o:capital r:Naypyidaw ; o:areaTotal 676578 ; s:comment "A country in Asia"@en .
        o:Country s:subClassOf o:PopulatedPlace . o:PopulatedPlace s:subClassOf o:Place .
        """,
    )
    assert tablext.load_kb(tmp_path, name="dbpedia").entities == 2
    country = stored(tablext, DBR + "Myanmar")
    assert (country.label, country.aliases, country.description) == ("Myanmar", ["Burma"], "A country in Asia")
    assert country.types == ["Country", "PopulatedPlace", "Place"]
    assert dict(country.statements()) == {"capital": "Nay Pyi Taw", "areaTotal": "676578"}
    assert list(stored(tablext, DBR + "Naypyidaw").references()) == [DBR + "Myanmar"]
    assert entities(tablext.link(["Burma"])) == [DBR + "Myanmar"]


def claim(target, rank="normal"):
    value = {"type": "wikibase-entityid", "value": {"id": target}}
    return {"rank": rank, "mainsnak": {"snaktype": "value", "datavalue": value}}


def test_a_wikidata_dump_in_a_chosen_language_without_deprecated_statements(tablext, tmp_path):
    def item(number, english, german, **claims):
        labels = {"en": {"value": english}, "de": {"value": german}}
        return {"type": "property" if number[0] == "P" else "item", "id": number, "labels": labels, "claims": claims}

    items = [
        item("Q1", "Austria", "Österreich", P31=[claim("Q4")], P36=[claim("Q3", "deprecated"), claim("Q2")]),
        item("Q2", "Vienna", "Wien"),
        item("Q3", "Graz", "Graz"),
        item("Q4", "country", "Land"),
        item("P36", "capital", "Hauptstadt"),
    ]
    dump = write(tmp_path / "dump.json", "[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n")
    assert tablext.load_kb(dump, language="de").entities == 4
    country = stored(tablext, "Q1")
    assert (country.label, country.types, list(country.statements())) == (
        "Österreich",
        ["Land"],
        [("Hauptstadt", "Wien")],
    )


def test_the_start_of_a_real_wikidata_dump(embedded, benchmark_folder):
    dump = benchmark_folder / "data/wikidata-dump-sample.json.gz"
    items = [json.loads(line.rstrip(b",")) for line in gzip.decompress(dump.read_bytes()).splitlines()[1:]]
    labels = {item["id"]: item["labels"]["en"]["value"] for item in items if "en" in item["labels"]}
    assert embedded.load_kb(dump).entities == len(labels) > 0
    assert {number: stored(embedded, number).label for number in labels} == labels


def test_a_plain_list(tablext, tmp_path):
    customers = write(
        tmp_path / "customers.csv", "No;Customer;Town;Also\n007;Acme Ltd;Leeds;Acme Tools\n008;Borealis;Oulu;\n"
    )
    tablext.load_kb(customers, id="No", label="Customer", alias="Also", type="Customer")
    acme = stored(tablext, "007")
    assert (acme.kb, acme.aliases, acme.types, acme.facts) == (
        "customers",
        ["Acme Tools"],
        ["Customer"],
        {"Town": ["Leeds"]},
    )


def test_loading_a_name_again_replaces_it_and_keeps_the_others(tablext, tmp_path):
    tablext.load_kb(write_lines(tmp_path / "birds.jsonl", [{"id": "1", "label": "Wren"}, {"id": "2", "label": "Kiwi"}]))
    tablext.load_kb(write_lines(tmp_path / "fruit.jsonl", [{"id": "1", "label": "Kiwi"}]))
    assert tablext.load_kb(tmp_path / "birds.jsonl").was_unchanged
    tablext.load_kb(write_lines(tmp_path / "birds.jsonl", [{"id": "3", "label": "Heron"}]))
    assert tablext.status().knowledge_bases == {"birds": 1, "fruit": 1}
    assert [(link.entity, link.kb) for link in tablext.link(["Wren", "Heron", "Kiwi"]).rows] == [
        (None, None), ("3", "birds"), ("1", "fruit"),
    ]  # fmt: skip
    assert entities(tablext.link(["Heron", "Kiwi"], kb="fruit")) == [None, "1"]
    tablext.remove_kb("fruit")
    assert tablext.status().knowledge_bases == {"birds": 1}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("kb.jsonl", '{"id": "2", "label": "Kiwi"}\n{"id": "3", "lab\n', "line 2 is not valid JSON"),
        ("kb.jsonl", '{"id": "2"}\n', "line 1 is malformed .an entity needs an id and a label"),
        ("kb.nt", f"<{DBR}A> <{TYPE}> <{DBO}B> .\n<{DBR}A> oops\n", "line 2 is not valid RDF"),
        ("kb.jsonl", "\n", "no entity"),
    ],
)
def test_a_failed_load_leaves_the_previous_knowledge_base(tablext, tmp_path, name, text, message):
    tablext.load_kb(write_lines(tmp_path / "good.jsonl", [{"id": "1", "label": "Wren"}]), name="birds")
    with pytest.raises(InputError, match=message):
        tablext.load_kb(write(tmp_path / name, text + " "), name="birds")
    assert entities(tablext.link(["Wren", "Kiwi"])) == ["1", None]


def test_each_missing_step_gets_one_clear_line(place, tmp_path):
    query = EXAMPLES / "countries.csv"
    assert_one_line(run("link", query, *place.options), 2, "tablext kb load")
    dump = write(tmp_path / "kb.jsonl", '{"id": "1", "label": "Canada"}\nnot json\n')
    assert_one_line(run("kb", "load", dump, *place.options), 2, "line 2")
    assert_one_line(run("kb", "load", dump, "--skip-malformed", *place.options), 0, "Skipped 1 malformed line")
    assert_one_line(run("link", query, "--method", "embeddings", *place.options), 2, "tablext kb embed")
    assert_one_line(run("link", query, "--kb", "other", *place.options), 2, "Choose from kb")
