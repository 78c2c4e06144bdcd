"""The linking methods of Efthymiou et al., section 3."""

import numpy as np
import pyoxigraph
import pytest

from tablext_es.kb.embeddings import unit_vectors
from tests.support.files import EXAMPLES, entities, write, write_lines

METHODS = ["lookup", "refined", "factbase", "embeddings", "ontology", "hybrid-1", "hybrid-2"]
BY_TYPE = ["refined", "factbase"]
CONGO = "Republic_of_the_Congo"
KNOWN = [("China", "Beijing"), ("France", "Paris"), ("Kenya", "Nairobi"), ("Peru", "Lima"), ("Canada", "Ottawa")]
LANDS = ["Arvania", "Belmora", "Cordune", "Dravia", "Estmark", "Fennland"]


def countries(*more):
    return [{"Country": country, "Capital": capital} for country, capital in (*more, *KNOWN)]


def record(entity_id, label, *types, **more):
    return {"id": entity_id, "label": label, "types": list(types), **more}


def birds(*names, **more):
    return [record(name.lower(), name, "Bird", "Animal", **more) for name in names]


@pytest.fixture
def kb_of(tablext, tmp_path):
    """Loads the records as the knowledge base, and returns the client."""

    def load(*records):
        tablext.load_kb(write_lines(tmp_path / "kb.jsonl", records))
        return tablext

    return load


@pytest.fixture(scope="module")
def lands(new_place, engine, tmp_path_factory):
    """Countries with little in common, each with three teams of its name that have much in common."""
    records = [record(f"twin-{number}", "Twin Falls", "Town", popularity=5) for number in (1, 2)]
    for land in LANDS:
        records.append(record(land, land, "Country", popularity=900))
        for number in range(8):
            records.append(record(f"{land}-{number}", f"{land} Town {number}", facts={"country": [{"id": land}]}))
        for sport in ("football", "cricket", "rugby"):
            facts = {"country": [land], "plays in": [{"id": "World_Cup"}]}
            team = f"{land} national {sport} team"
            records.append(record(team, team, "Team", aliases=[land], facts=facts, popularity=10))
    with new_place(engine) as place, place.open() as tablext:
        tablext.load_kb(write_lines(tmp_path_factory.mktemp("lands") / "kb.jsonl", records))
        tablext.embed()
        yield tablext


@pytest.mark.parametrize("method", METHODS)
def test_each_method_links_plain_names(world, method):
    assert entities(world.link(countries(), method=method)) == [country for country, _ in KNOWN]


@pytest.mark.parametrize("method", METHODS)
def test_a_column_of_unknown_names_gets_no_links(world, method):
    assert entities(world.link({"Name": ["Zzyzx", "Qwghlm"]}, method=method)) == [None, None]


@pytest.mark.parametrize("method", METHODS)
def test_countries_do_not_become_the_teams_named_after_them(lands, method):
    assert entities(lands.link({"Name": LANDS}, method=method)) == LANDS


@pytest.mark.parametrize("method", METHODS)
def test_namesakes_that_tie_share_the_confidence(lands, method):
    (link,) = lands.link({"Name": ["Twin Falls"]}, method=method).rows
    assert link.confidence == link.runners_up[0].confidence <= 0.5


@pytest.mark.parametrize("method", METHODS)
def test_no_method_claims_certainty(world, method):
    assert max(link.confidence for link in world.link(countries(), method=method).rows) <= 0.99


@pytest.mark.parametrize("method", ["lookup", "embeddings", "ontology"])
def test_a_qualifier_in_the_cell_picks_its_namesake(world, method):
    table = {"Name": ["Mercury (planet)", "Mercury (element)"]}
    assert entities(world.link(table, method=method)) == ["Mercury_(planet)", "Mercury_(element)"]


@pytest.mark.parametrize("method", ["embeddings", "ontology"])
def test_the_rest_of_the_table_outweighs_popularity(world, method):
    links = world.link(countries(("Georgia", "Tbilisi")), method=method, key="Country")
    assert entities(links)[0] == "Georgia_(country)"


@pytest.mark.parametrize(
    ("method", "expected"),
    [("refined", None), ("embeddings", None), ("factbase", "Myanmar"), ("hybrid-2", "Myanmar")],
)
def test_only_factbase_finds_burma_by_its_capital(world, method, expected):
    links = world.link(countries(("Burma", "Naypyidaw")), method=method, key="Country")
    assert entities(links)[0] == expected


@pytest.mark.parametrize(("method", "expected"), [("lookup", "fruit"), ("refined", "kiwi"), ("factbase", "kiwi")])
def test_the_columns_types_overrule_a_more_popular_namesake(kb_of, method, expected):
    tablext = kb_of(*birds("Kiwi", "Wren", "Heron"), record("fruit", "Kiwi", "Fruit", popularity=9))
    assert entities(tablext.link(["Kiwi", "Wren", "Heron"], method=method))[0] == expected


@pytest.mark.parametrize("method", BY_TYPE)
def test_a_namesake_with_a_qualifier_and_a_shared_root_type_is_told_apart(kb_of, method):
    fish = record("fish", "Ruff", "Fish", "Animal", popularity=9)
    tablext = kb_of(*birds("Wren", "Heron"), fish, record("bird", "Ruff (bird)", "Bird", "Animal"))
    assert entities(tablext.link(["Ruff", "Wren", "Heron"], method=method))[0] == "bird"


@pytest.mark.parametrize("method", BY_TYPE)
def test_an_entity_without_a_type_is_not_shut_out(kb_of, method):
    namesakes = [record("untyped", "Swift"), record("bank", "Swift", "Company")]
    tablext = kb_of(*birds("Wren", "Heron", "Chimney Swift"), *namesakes)
    assert entities(tablext.link(["Swift", "Wren", "Heron"], method=method))[0] == "untyped"


@pytest.mark.parametrize("method", BY_TYPE)
def test_a_fitting_type_beats_no_type_in_a_typed_column(kb_of, method):
    names = ["Swift", "Wren", "Heron", "Robin", "Crane"]
    tablext = kb_of(*birds(*names), record("untyped", "Swift", popularity=9))
    assert entities(tablext.link(names, method=method))[0] == "swift"


def test_description_words_part_namesakes_of_one_type(kb_of):
    waders = birds("Heron", "Stork", "Crane", description="A wading bird")
    other = record("other", "Crane", "Bird", description="Cartoon character", popularity=9)
    assert entities(kb_of(*waders, other).link(["Crane", "Heron", "Stork"], method="factbase"))[0] == "crane"


def test_description_words_do_not_count_against_an_entity_without_a_description(kb_of):
    waders = birds("Heron", "Stork", "Crane", description="A wading bird")
    tablext = kb_of(*waders, record("undescribed", "Crane", "Bird", popularity=9))
    assert entities(tablext.link(["Crane", "Heron", "Stork"], method="factbase"))[0] == "undescribed"


@pytest.mark.parametrize(("name", "expected"), [("Kingfishr", "kingfisher"), ("Albatross", None)])
def test_a_fact_that_many_share_needs_a_similar_name(kb_of, name, expected):
    living_there = birds("Wren", "Heron", "Kingfisher", facts={"home": [{"id": "Arvania"}]})
    tablext = kb_of(*living_there, record("Arvania", "Arvania", "Country"))
    table = {"Bird": [name, "Wren", "Heron"], "Home": ["Arvania"] * 3}
    assert entities(tablext.link(table, method="factbase", key="Bird"))[0] == expected


def test_vectors_share_no_common_direction(lands):
    def cosines(found):
        towns = [found.with_ids([f"{land}-0"])[f"{land}-0"][0] for land in LANDS]
        matrix = np.array(list(unit_vectors(found, towns).values()))
        return (matrix @ matrix.T)[np.triu_indices(len(towns), 1)]

    assert lands.with_entities(cosines).mean() < 0.05


def test_embeddings_are_the_same_for_a_seed(world, embedded):
    embedded.load_kb(EXAMPLES / "entities.jsonl")
    embedded.embed()
    table = countries(("Congo", "Brazzaville"), ("Georgia", "Tbilisi"))
    assert embedded.link(table, method="embeddings").rows == world.link(table, method="embeddings").rows


def test_ontologies_go_out_and_an_alignment_comes_back(world, tmp_path):
    table = countries(("Congo", "Brazzaville"))
    own, blocked = (
        list(pyoxigraph.parse(path=p, format=pyoxigraph.RdfFormat.RDF_XML))
        for p in world.write_ontologies(table, tmp_path)
    )
    (row,) = (t.subject.value for t in own if t.object.value == "Congo")
    (entity,) = (t.subject.value for t in blocked if t.object.value == "Republic of the Congo")
    alignment = f"""
        <rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
          xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><Alignment><map><Cell>
          <entity1 rdf:resource="{row}"/><entity2 rdf:resource="{entity}"/><measure>0.8</measure><relation>=</relation>
        </Cell></map></Alignment></rdf:RDF>
    """
    for name, text in (("a.rdf", alignment), ("a.txt", f"{entity}|{row}|=|0.8|INST\n")):
        links = world.link(table, method="ontology", alignment=write(tmp_path / name, text))
        assert (entities(links)[:2], links.rows[0].confidence) == ([CONGO, None], 0.8)
