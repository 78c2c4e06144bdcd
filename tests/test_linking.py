import json

import pytest

from tests.support.files import entities, run, write

DRC, CONGO = "Democratic_Republic_of_the_Congo", "Republic_of_the_Congo"
KNOWN = [("China", "Beijing"), ("France", "Paris"), ("Kenya", "Nairobi"), ("Peru", "Lima"), ("Canada", "Ottawa")]


def countries(*more):
    return [{"Country": country, "Capital": capital} for country, capital in (*more, *KNOWN)]


def test_china_is_the_country_and_the_congos_go_by_their_capitals(world):
    links = world.link(countries(("Congo", "Brazzaville"), ("Congo", "Kinshasa")), key="Country")
    assert entities(links)[:3] == [CONGO, DRC, "China"]
    assert {link.status for link in links.rows} == {"linked"}
    assert "capital = Kinshasa agrees" in links.rows[1].evidence
    assert links.rows[1].runners_up[0].entity == CONGO
    assert (links.type, [(found.header, found.property) for found in links.properties]) == (
        "Country",
        [("Capital", "capital")],
    )


def test_burma_is_myanmar_by_its_capital_and_is_left_for_review(world):
    burma, atlantis = world.link(countries(("Burma", "Naypyidaw"), ("Atlantis", "Poseidonia"))).rows[:2]
    assert (burma.entity, burma.status) == ("Myanmar", "review")
    assert (atlantis.entity, atlantis.status) == (None, "none")


def test_the_other_rows_settle_a_name(world):
    assert entities(world.link(["Mercury", "Venus", "Mars", "Earth"]))[0] == "Mercury_(planet)"
    assert entities(world.link(["Mercury", "Gold", "Iron", "Sodium"]))[0] == "Mercury_(element)"
    assert entities(world.link(["Georgia", "Oregon", "Maine", "Illinois"]))[0] == "Georgia_(U.S._state)"
    assert entities(world.link(["Georgia", "Kenya", "Peru", "Japan"]))[0] == "Georgia_(country)"
    assert entities(world.link(["Mercury"], type="planet")) == ["Mercury_(planet)"]


def test_a_name_that_nothing_settles_is_for_review(world):
    assert [link.status for link in world.link(["Mercury"]).rows] == ["review"]


def test_variants_aliases_and_typos(world):
    names = ["KENYA[2]", "U.S.A.", "Swizerland", "Congo, Republic of the", "Deutschland", ""]
    assert entities(world.link(names)) == ["Kenya", "United_States", "Switzerland", CONGO, "Germany", None]


def test_rows_are_numbered_as_in_a_spreadsheet(world_place, tmp_path):
    table = write(tmp_path / "t.csv", "Country,Sales\nPeru,1\n\nKenya,2\n")
    result = json.loads(run("link", table, "--format", "jsonl", *world_place.options).stdout)
    assert [(row["row"], row["entity"], row["status"]) for row in result["rows"]] == [
        (2, "Peru", "linked"),
        (4, "Kenya", "linked"),
    ]


def test_all_columns(world):
    frame = world.link(countries(), all_columns=True).to_pandas()
    assert frame["Capital entity_id"].tolist() == [capital for _, capital in KNOWN]


@pytest.fixture
def customers(tablext, tmp_path):
    text = """
        Id,Name,Town
        C-101,Northwind Traders Ltd,Leeds
        C-102,Borealis Timber Oy,Oulu
        C-103,Harbour Bakery,Cork
        C-104,Harbour Bakery,Hull
        C-105,Kestrel Logistics GmbH,Bremen
        C-106,Unit 7 Studios,Bristol
    """
    tablext.load_kb(write(tmp_path / "customers.csv", text), id="Id", label="Name")
    return tablext


def test_a_private_list(customers):
    orders = {
        "Buyer": [
            "NORTHWIND TRADERS",
            "Harbour Bakery",
            "Harbour Bakery",
            "Kestrel Logistcs",
            "Unit 9 Studios",
            "Pine Dental",
        ],
        "City": ["Leeds", "Hull", "Cork", "Bremen", "York", "Leeds"],
    }
    links = customers.link(orders, key="Buyer")
    assert entities(links)[:4] == ["C-101", "C-104", "C-103", "C-105"]
    assert [link.status for link in links.rows] == ["linked"] * 4 + ["none"] * 2


def test_ids_are_matched_directly_and_a_similar_id_is_another_thing(customers):
    assert entities(customers.link(["C-104", "C-101", "C-109"])) == ["C-104", "C-101", None]
    beside = {"Name": ["Harbour Bakery", "Borealis Timber"], "Ref": ["C-104", "C-102"]}
    links = customers.link(beside, key="Name")
    assert [link.evidence[0] for link in links.rows] == ["C-104 is its id", "C-102 is its id"]
