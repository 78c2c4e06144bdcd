"""A firm's own lists and sheets, where a near miss is another customer, product or year."""

import pytest

from tablext_es import Tablext
from tests.support.files import cells, names, write

STAFF = "Id,Name,Salary\nE1,Maria Garcia,50000\nE2,Paula Jones,39000\nE3,Anna Berg,61000\nE4,Thomas Martin,80000\n"
CITIES = "City,State,Mayor\nPortland,Oregon,Ash\nAustin,Texas,Birch\nColumbus,Ohio,Cedar\nDenver,Colorado,Elm\n"
FRUIT = {"Product": ["Apple", "Pear", "Plum", "Kiwi"]}


@pytest.fixture
def tablext(embedded) -> Tablext:
    return embedded


def statuses(links):
    return [link.status for link in links.rows]


def test_people_with_near_names_are_not_taken_for_each_other(corpus_of, tmp_path):
    tablext, query = corpus_of(staff=STAFF), {"Name": ["Mario Garcia", "Paul Jones", "Anna Berg", "Martin Thomas"]}
    tablext.load_kb(tmp_path / "corpus/staff.csv", id="Id", label="Name")
    assert [status == "linked" for status in statuses(tablext.link(query))] == [False, False, True, False]
    salaries = tablext.extend(query, add="Salary")["Salary"].cells
    assert ([cell.text for cell in salaries[:3]], salaries[3].confidence < 0.7) == (["", "", "61000"], True)


def test_a_contradicting_cell_or_qualifier_sends_a_link_to_review(tablext, tmp_path):
    more = "Müller GmbH,Bavaria,Fir\nContoso (UK),Kent,Oak\nSpringfield,Illinois,Pine\nSpringfield,Ohio,Yew\n"
    tablext.load_kb(write(tmp_path / "cities.csv", CITIES + more), label="City")
    links = tablext.link(
        {"City": ["Portland", "Austin", "Columbus", "Denver"], "State": ["Maine", "TX", "Ohio", "Colorado"]}
    )
    assert statuses(links) == ["review", "linked", "linked", "linked"]
    assert "State = Oregon differs from Maine" in links.rows[0].evidence
    links = tablext.link(["Müller AG", "Contoso (US)", "Columbus (Georgia)", "Springfield, Illinois", "Austin"])
    assert ("linked" in statuses(links)[:3], links.rows[3].entity) == (False, "Springfield, Illinois, Pine")


def test_states_by_their_abbreviations(corpus_of):
    query = {"City": ["Austin", "Portland", "Columbus", "Denver"], "State": ["TX", "ME", "OH", "CO"]}
    assert corpus_of(cities=CITIES).extend(query, key="City")["Mayor"].values == [["Birch"], [], ["Cedar"], ["Elm"]]


def test_signs_directions_and_addresses_matter(corpus_of):
    tablext = corpus_of(
        things="Thing,Price\nGalaxy S21,700\nUSB-A to USB-C,9\nann.lee@example.com,5\nLamp,50\nDesk,90\n"
    )
    query = {"Thing": ["Galaxy S21+", "USB-C to USB-A", "lee.ann@example.com", "ANN.LEE@example.com", "Lamp", "Desk"]}
    assert tablext.extend(query)["Price"].values == [[], [], [], ["5"], ["50"], ["90"]]


def test_companies_without_their_legal_forms(corpus_of):
    tablext = corpus_of(firms="Firm,Town\nAlder AG,Graz\nBirch Ltd,Hull\nCedar GmbH,Ulm\n")
    assert tablext.extend(["Alder", "Birch", "Cedar AG"])["Town"].values == [["Graz"], ["Hull"], []]


def test_files_for_single_years_stay_apart(corpus_of):
    tablext = corpus_of(
        prices_2023="Product,Price\nApple,1.00\nPear,2.00\nPlum,3.00\nKiwi,4.00\n",
        prices_2024="Product,Price\nApple,1.10\nPear,2.00\nPlum,3.30\nKiwi,4.50\n",
    )
    assert sorted(names(tablext.extend(FRUIT))) == ["Price 2023", "Price 2024"]
    assert cells(tablext.extend(FRUIT, add="price"), "Price 2024")["Kiwi"] == "4.50"
    assert cells(tablext.extend(FRUIT, add="price 2023"), "price 2023")["Kiwi"] == "4.00"
    assert tablext.extend({**FRUIT, "Price": ["1.10", "", "3.30", ""]}, fill=True)["Price"].values == [
        [],
        ["2.00"],
        [],
        ["4.50"],
    ]


def test_files_for_regions_stay_apart(corpus_of):
    tablext = corpus_of(
        north="Product,Sold\nApple,10\nPear,20\nPlum,30\n", south="Product,Sold\nApple,15\nKiwi,7\nPlum,99\n"
    )
    assert sorted(names(tablext.extend(FRUIT))) == ["Sold in north", "Sold in south"]
    asked = tablext.extend(FRUIT, add="Sold")
    assert (asked["Sold"].coverage, asked["Sold"].cells[0].confidence < 0.7, "--prefer" in asked.notes[0]) == (
        0.75,
        True,
        True,
    )


def test_two_figures_a_tenth_apart_are_a_contradiction(corpus_of):
    limits = "Product,Limit\nApple,5000\nPear,7000\nPlum,900\n"
    assert corpus_of(a=limits, b=limits.replace("900", "990")).extend(FRUIT)["Limit"].values == [
        ["5000"],
        ["7000"],
        [],
        [],
    ]


def test_an_id_finds_its_name_and_only_its_own_kind(corpus_of, tmp_path):
    tablext = corpus_of(products="ID,SKU,Name,Weight\n101,AB-1,Bolt,5\n102,AB-2,Nut,3\n103,AB-3,Screw,4\n")
    for _ in range(2):
        assert sorted(names(tablext.extend({"SKU": ["AB-1", "AB-2"]}))) == ["ID", "Name", "Weight"]
        assert tablext.extend({"Product ID": [101, 103]}, add="Name")["Name"].values == [["Bolt"], ["Screw"]]
        assert tablext.extend({"Employee ID": [101, 102, 103]}, use_kb=False).columns == []
        tablext.load_kb(tmp_path / "corpus/products.csv", id="SKU", label="Name")


def test_another_attribute_never_takes_the_name_that_was_asked_for(corpus_of):
    tablext = corpus_of(
        a="Product,Net price,Manager email,Billing city\nApple,10,a@example.com,Hull\n"
        "Pear,12,b@example.com,Cork\nPlum,9,c@example.com,Ulm\n"
    )
    assert names(tablext.extend(FRUIT, add=["Gross price", "Manager", "Price (EUR)"])) == ["Net price"]
    assert tablext.extend({**FRUIT, "Shipping city": ["Hull", "Cork", "", ""]}, fill=True).columns == []


def test_ambiguous_numbers_and_dates_are_named_and_can_be_settled(tablext, tmp_path):
    def first_values():
        return {column.name: column.cells[0].values[0].parsed for column in tablext.extend(FRUIT).columns}

    path = write(tmp_path / "t.csv", "Product,Sold,Since\nApple,1.200,01/02/2024\nPear,3.450,03/04/2024\n")
    assert "1.200 was read as a decimal point. --notation" in tablext.index(path).ambiguous[str(path)]
    assert first_values() == {"Sold": 1.2, "Since": "2024"}
    assert not tablext.index(path, notation="eu").ambiguous
    assert first_values() == {"Sold": 1200, "Since": "2024-02-01"}
    tablext.index(write(path, "Product;Sold\nApple;1.200\nPear;3.450\n"))
    assert first_values() == {"Sold": 1200}


def test_a_first_name_taken_for_the_header_is_pointed_out(corpus_of, tmp_path):
    tablext, query = corpus_of(cities=CITIES), write(tmp_path / "q.csv", "Austin\nDenver\nColumbus\n")
    tablext.load_kb(tmp_path / "corpus/cities.csv")
    assert all("--no-header" in result.notes[0] for result in (tablext.extend(query), tablext.link(query)))
