"""The worked example of Sarabchi's thesis: the facts of its tables 1.2 to 1.7 and 3.1."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablext_es.extend.thesis.dependencies import dependency_error, positive_evidence
from tablext_es.extend.thesis.group import components
from tablext_es.extend.thesis.statistics import npmi
from tests.support.files import cells, names, write_all

TABLES = {
    "t12": """
        Country,Capital,Latitude,Longitude
        England,London,51.50° N,0.12 W°
        Canada,Ottawa,45.42° N,75.69 W°
        Spain,Madrid,40.41° N,3.70 W°
        India,Delhi,28.61° N,77.20 W°
    """,
    "t13": "India,New Delhi\nFrance,Paris\nUSA,Washington D.C.\nCanada,Otawa\n",
    "t14": "Country,Capital\nIndia,New Delhi\nCanada,Ottawa\n",
    "t15": "Company,Country,NASDAQ Symbol\nApple,USA,AAPL\nInfosys,India,INFY\nShopify,Canada,SHOP\n",
    "t16": """
        World Rank,City,Country,Mayor
        30,Bangalore,India,Padmavathi G
        48,Ahmadabad,India,Gautam Shah
        112,Toronto,Canada,John Tory
        114,Chicago,USA,Rahm Emanuel
        183,Montreal,Canada,Valérie Plante
        197,Barcelona,Spain,Ada Colau Ballano
        200,Agra,India,Sri Aditya Nath Yogi
        237,Dallas,USA,Mike Rawlings
    """,
    "t17": """
        Cave,Length (m),Depth (m),Country,Continent
        Kazumura Cave,"65,500","1,101",USA,North America
        Hellhole Cave,"67,500",225,USA,North America
        Hölloch,"200,421",938,Switzerland,Europe
        Siebenhengste-Hohgant-Höhle,"164,500","1,340",Switzerland,Europe
        Grotte aux Fées,"3,630",249,Switzerland,Europe
        Cadomin Cave,"2,791",220,Canada,North America
        Castleguard Cave,"20,357",384,Canada,North America
        Cuevas del Drach,115,12,Spain,Europe
        Grotto of Casteret,500,60,Spain,Europe
    """,
    "t31": "Company,Country,Continent\nApple,USA,North America\nInfosys,India,Asia\nShopify,Canada,North America\n",
}
QUERY = {"Countries": ["Canada", "Spain", "USA", "India"]}


@pytest.fixture(scope="module")
def thesis(new_place, engine, tmp_path_factory):
    with new_place(engine) as place, place.open() as tablext:
        tablext.index(write_all(tmp_path_factory.mktemp("thesis"), **TABLES))
        yield tablext


def continents(name):
    return [tuple(line.split(",")[-2:]) for line in map(str.strip, TABLES[name].strip().splitlines()[1:])]


def test_printed_overlap_is_three_quarters(thesis):
    assert [hit.overlap for hit in thesis.search(QUERY) if hit.table.endswith("t12.csv")] == [3 / 4]


def test_printed_positive_evidence():
    assert positive_evidence(continents("t17")) == 5 / 9
    assert positive_evidence(continents("t17") + continents("t31")) == 7 / 12
    assert positive_evidence(continents("t31")) == 0


@pytest.mark.parametrize("fd", ["error-threshold", "violation-detectability", "column-grouping"])
def test_worked_example(thesis, fd):
    extension = thesis.extend(QUERY, method="thesis", fd=fd)
    assert [name for name in names(extension) if "Capital" in name] == ["Capital"]
    assert cells(extension, "Capital") == {
        "Canada": "Ottawa", "Spain": "Madrid", "USA": "Washington D.C.", "India": "New Delhi",
    }  # fmt: skip
    assert (extension["Continent"].kind, cells(extension, "Continent")["Spain"]) == ("single", "Europe")
    assert (extension["Cave"].kind, cells(extension, "Cave")["Canada"]) == ("set", "Cadomin Cave; Castleguard Cave")
    assert (extension["City"].kind, cells(extension, "City")["USA"]) == ("set", "Chicago; Dallas")
    by_dependency = [column.name for column in extension.columns if column.kind == "single"]
    assert ("NASDAQ Symbol" in by_dependency) == (fd == "error-threshold")


def test_pooled_evidence_brings_india_its_continent(thesis):
    pooled = thesis.extend(QUERY, method="thesis", fd="column-grouping")["Continent"]
    assert "listed" not in pooled.reason
    assert pooled.values[3] == ["Asia"]


@pytest.mark.parametrize("rank", ["header", "row", "both"])
def test_every_ranking_orders_by_score(thesis, rank):
    scores = [column.score for column in thesis.extend(QUERY, method="thesis", rank=rank).columns]
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] < scores[0] <= 1


def test_header_relatedness_is_a_conditional_share(thesis):
    # "Countries" heads no table, so "Country" stands in: six tables have it, two with "Capital".
    assert thesis.extend(QUERY, method="thesis", rank="header")["Capital"].score == pytest.approx(2 / 6)


def test_search_join_reads_only_tables_keyed_by_the_query(thesis):
    sources = {s.table[-7:] for column in thesis.extend(QUERY, method="search-join").columns for s in column.sources}
    assert sources == {"t12.csv", "t13.csv", "t14.csv"}
    constrained = thesis.extend(QUERY, method="search-join", add="capital")
    assert cells(constrained, "capital")["Spain"] == "Madrid"


def test_infogather_reaches_a_table_through_an_indirect_match(tablext, tmp_path):
    tablext.index(
        write_all(
            tmp_path,
            direct="Camera,Brand\nCoolpix S80,Nikon\nIxus 70,Canon\nLumix GX1,Panasonic\nAlpha 7,Sony\nPen F,Olympus\n",
            indirect="Camera,Brand\nAlpha 7,Sony\nPen F,Olympus\nOptio S,Pentax\nFinePix,Fujifilm\nDigilux,Leica\n",
        )
    )
    query = {"Camera": ["Coolpix S80", "Ixus 70", "Lumix GX1", "Optio S"]}
    assert cells(tablext.extend(query, method="infogather", add="Brand"), "Brand")["Optio S"] == "Pentax"
    assert cells(tablext.extend(query, method="search-join"), "Brand")["Optio S"] == ""


def test_npmi_at_its_edges():
    assert npmi(0, 3, 3, 9) == -1
    assert npmi(9, 9, 9, 9) == 1
    assert npmi(2, 2, 2, 9) == pytest.approx(1)
    assert npmi(1, 3, 3, 9) == pytest.approx(0)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("xyz")), min_size=1))
def test_a_dependency_can_only_fail_where_a_name_repeats(pairs):
    error = dependency_error(pairs)
    assert 0 <= error <= positive_evidence(pairs) < 1
    assert math.isclose(error, 0) == (len(set(pairs)) == len(dict(pairs)))


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7))))
def test_components_partition_and_keep_each_edge_inside(edges):
    parts = components(8, edges)
    assert sorted(node for part in parts for node in part) == list(range(8))
    assert all(any({first, second} <= set(part) for part in parts) for first, second in edges)
    assert len(parts) >= 8 - len(edges)
