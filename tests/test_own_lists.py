"""The whole matcher on lists such as a firm keeps."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablext_es import Tablext
from tablext_es.formats.frames import table_from_memory
from tablext_es.link.model import mention_column
from tablext_es.match.matcher import match_each_alone
from tests.support.files import cells, entities, write

PATIENTS = """
    Patient no,Name,Born,Town,Insurance no
    P-01,Greta Lindqvist,1948-05-19,Umeå,KV8841207
    P-02,Tomas Okonkwo,1991-12-03,Lund,KV1029384
    P-03,Margaret Ashby,1966-08-27,Kalmar,KV5567120
    P-04,Yusuf Demirel,1979-01-15,Lund,KV3300918
    P-05,Roberto Salas,2015-04-08,Visby,KV7712045
    P-06,Ines Carvalho,1983-10-30,Kalmar,KV9046631
    P-07,Tomas Okonkwo,1958-07-22,Visby,KV2258807
"""
HEADERS = ("Name", "DOB", "Insurance no")
USUAL = [("Ines Carvalho", "30 Oct 1983", "KV9046631"), ("Greta Lindqvist", "19 May 1948", "KV8841207")]
STOCK = ["Calmex 7.5 mg", "Calmex 15 mg", "Fenn Varnish 0.75 l", "Vistra Monitor QX-900", "Larch Screws 40 mm"]
FIRMS = [
    "Moss Manufacturing Ltd",
    "Northern Rail Trust",
    "Roke & Daughters GmbH",
    "Tarn Engineering Services",
    "Fennwick",
]


@pytest.fixture
def patients(tablext, tmp_path):
    tablext.load_kb(write(tmp_path / "patients.csv", PATIENTS), id="Patient no", label="Name")
    return tablext


def first_link(tablext, *row):
    return tablext.link([dict(zip(HEADERS, own, strict=True)) for own in (row, *USUAL)], key="Name").rows[0]


def test_a_new_surname_is_found_by_the_other_fields(patients):
    assert first_link(patients, "Margaret Voigt", "27 Aug 1966", "KV5567120").entity == "P-03"


def test_the_fields_choose_among_namesakes(patients):
    link = first_link(patients, "Tomas Okonkwo", "22 Jul 1958", "")
    assert (link.entity, link.status, link.evidence[1]) == ("P-07", "linked", "Born = 1958-07-22 agrees")


@pytest.mark.parametrize(
    "row",
    [
        ("Yusuf Demirel", "2 Sep 2004", ""),
        ("Yusuf Demirel", "15 Jan 1979", "KV3300919"),
        ("Roberta Salas", "8 Apr 2015", ""),
    ],
    ids=["another birth date", "another unique number", "a twin"],
)
def test_what_is_never_linked(patients, row):
    assert first_link(patients, *row).status != "linked"


def test_a_slip_in_a_date_is_forgiven(patients):
    assert first_link(patients, "Yusuf Demirel", "16 Jan 1979", "KV3300918").status == "linked"


def test_the_reason_for_a_review_comes_first(patients):
    link = first_link(patients, "Yusuf Demirel", "15 Jan 1979", "KV3300919")
    assert link.evidence[0] == "Insurance no = KV3300918 differs from KV3300919"


def test_a_single_row_is_not_linked_against_its_own_id(patients):
    (link,) = patients.link({"Name": ["Ines Carvalho"], "Patient no": ["P-88"]}, key="Name").rows
    assert (link.status, link.evidence[0]) == ("review", "its id is P-06, not P-88")


@pytest.mark.parametrize(
    ("name", "entity"), [("Peggy Ashby", "P-03"), ("Юсуф Демирел", "P-04"), ("Carvalho, I.", "P-06")]
)
def test_nicknames_other_scripts_and_initials_are_proposed(patients, name, entity):
    assert entities(patients.link([name, "Greta Lindqvist"]))[0] == entity


def test_a_row_without_a_name_is_proposed_by_its_other_fields(patients):
    link = first_link(patients, "", "27 Aug 1966", "KV5567120")
    assert (link.entity, link.status, link.evidence[0]) == ("P-03", "review", "the row has no name")


def test_a_row_without_a_name_is_linked_by_its_id(patients):
    link = patients.link({"Name": ["Ines Carvalho", "?"], "Patient no": ["P-06", "P-04"]}, key="Name").rows[1]
    assert (link.entity, link.status) == ("P-04", "linked")


def test_a_town_alone_proposes_nobody(patients):
    assert entities(patients.link({"Name": ["Ines Carvalho", ""], "Town": ["Kalmar", "Umeå"]}, key="Name"))[1] is None


def test_the_result_says_how_much_each_column_counted(patients):
    links = patients.link([dict(zip(HEADERS, row, strict=True)) for row in USUAL], key="Name")
    assert [(own.header, own.property) for own in links.properties] == [("DOB", "Born"), ("Insurance no",) * 2]
    assert all(own.agreement_weight > 0 > own.difference_weight for own in links.properties)


def test_another_size_is_never_linked(tablext):
    links = tablext.link(["Calmex 75 mg", "CALMEX 15MG", "Fenn Varnish 0,75L", "Vistra Monitor QX-950"], to=STOCK)
    assert [link.status == "linked" for link in links.rows] == [False, True, True, False]


def test_companies_as_invoices_spell_them(tablext):
    invoices = [
        "MOSS MFG",
        "Northern Rail Tr.",
        "Roke and Daughters",
        "Tarn Eng. Svcs",
        "Fenn Wick Oy",
        "Moss Florists",
    ]
    assert entities(tablext.link(invoices, to=FIRMS)) == [*FIRMS, None]


def test_an_acronym_alone_is_proposed_for_review(tablext):
    link = tablext.link(["NRT", "Fennwick"], to=FIRMS).rows[0]
    assert (link.entity, link.status) == ("Northern Rail Trust", "review")
    assert "the name is the initials of its label" in link.evidence


def test_a_size_in_another_unit_is_linked(tablext):
    assert tablext.link(["Fenn Varnish 750 ml"], to=STOCK).rows[0].status == "linked"


def test_extend_and_link_take_the_same_names_for_the_same(corpus_of, tmp_path):
    lines = "".join(f"{name},{staff}\n" for staff, name in enumerate(FIRMS, 200))
    tablext = corpus_of(firms=f"Firm,Town code\n{lines}")
    names = [
        "Northern Rail Trust",
        "Fennwick",
        "Moss Manufacturing",
        "Roke & Daughters AG",
        "Tarn Engineering Servcies",
    ]
    linked = [link.status == "linked" for link in tablext.link(names, to=tmp_path / "corpus/firms.csv").rows]
    extended = cells(tablext.extend({"Firm": names}, add="Town code"), "Town code")
    assert linked == list(map(bool, extended.values())) == [True, True, True, False, True]


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    """A made-up list, and rows for it with slips and strangers."""
    dice = random.Random(1)
    given_names = ["Ada", "Bruno", "Clara", "Dmitri", "Elif", "Farid", "Greta", "Hiro"]
    surnames = ["Quill", "Fenn", "Larch", "Moss", "Roke", "Tarn", "Ashby", "Voigt"]
    everyone = [
        (f"{first} {last}", dice.choice(["Hull", "Cork", "Lund"])) for first in given_names for last in surnames
    ]
    folder = tmp_path_factory.mktemp("people")
    lines = "".join(f"{number},{name},{town}\n" for number, (name, town) in enumerate(everyone[:50]))
    with Tablext(folder / "store") as tablext:
        tablext.load_kb(write(folder / "people.csv", f"No,Name,Town\n{lines}"), id="No", label="Name")
        yield tablext, [{"Name": dice.choice([name, name[:-1]]), "Town": town} for name, town in everyone[30:]]


@settings(max_examples=10)
@given(st.randoms())
def test_the_order_of_the_rows_changes_no_link(people, dice):
    tablext, rows = people

    def answers(table):
        return {link.key: (link.entity, link.status) for link in tablext.link(table, key="Name").rows}

    assert answers(dice.sample(rows, len(rows))) == answers(rows)


@settings(max_examples=10)
@given(st.randoms())
def test_a_row_matched_alone_does_not_depend_on_its_batch(people, dice):
    tablext, rows = people

    def first_verdict(table):
        column, _ = mention_column(table_from_memory(table), [0])
        verdict = tablext.with_entities(lambda kb: match_each_alone(kb, column))[0]
        return verdict.status, [(entity.id, round(confidence, 6)) for entity, confidence in verdict.candidates]

    batch = dice.sample(rows, 8)
    assert first_verdict(batch) == first_verdict(batch[:1])


SIBLINGS = {
    "Vistra Phone 9 Ultra": "Vistra Phone 9",
    "Fenn Parka XXS": "Fenn Parka XS",
    "Moss Cocoa Unsweetened": "Moss Cocoa Sweetened",
    "Copper Sulfite Powder": "Copper Sulfate Powder",
    "14b Larch Way": "14 Larch Way",
    "Eastfield Roofing Ltd": "Westfield Roofing Ltd",
}


def test_a_name_one_word_off_is_not_linked_by_the_name_alone(tablext):
    links = tablext.link([*SIBLINGS, *STOCK], to=[*SIBLINGS.values(), *STOCK])
    assert [link.key for link in links.rows if link.status == "linked"] == STOCK


def linked_keys(tablext, headers, listed, rows):
    def table(lines):
        return [dict(zip(headers, line, strict=True)) for line in lines]

    links = tablext.link(table(rows), key=headers[0], to=table(listed), label=headers[0])
    return [link.key for link in links.rows if link.status == "linked"]


PAINTS = [("Tarn Primer", "Fenn", "750 ml", "2021"), ("Moss Glaze", "Roke", "1 L", "2019"),
          ("Larch Stain", "Ashby", "250 ml", "2023"), ("Quill Sealer", "Voigt", "5 L", "2020")]  # fmt: skip


@pytest.mark.parametrize(
    ("listed", "row"),
    [
        (("Wall Paint Indoor", "Salas", "2 L", "2022"), ("Wall Paint Outdoor", "Salas", "2 L", "2022")),
        (("Wall Paint", "Salas", "2 L", "2022"), ("Wall Paint Extra", "Salas", "2 L", "2022")),
        (("Zinc Chloride", "Salas", "2 L", "2022"), ("Zinc Chlorite", "Salas", "2 L", "2022")),
        (("Pump XK-4410 left hose", "Salas", "2 L", "2022"), ("Pump XK-4410 left valve", "Salas", "2 L", "2022")),
        (("Wall Paint", "Salas", "2 L", "2022"), ("Wall Paint", "Salas", "50cl", "2022")),
        (("Wall Paint", "Salas", "2 L", "2022"), ("Wall Paint", "Salas", "2 L", "2023")),
        (("Wall Paint", "Salas", "2 L", "2022"), ("Wall Paint", "Okonkwo", "2 L", "2022")),
    ],
    ids=["another word", "one more word", "a letter", "beside a model number", "size", "year", "maker"],
)
def test_fields_that_a_whole_range_shares_do_not_link_its_neighbour(tablext, listed, row):
    linked = linked_keys(tablext, ("Item", "Maker", "Size", "Year"), [listed, *PAINTS], [row, *PAINTS])
    assert linked == [name for name, *_ in PAINTS]


@pytest.mark.parametrize(("listed", "typed"), [("11", "12th"), ("12 pack", "6 pack")])
def test_another_edition_or_pack_is_not_linked(tablext, listed, typed):
    others = [(name, maker, str(number)) for number, (name, maker, *_) in enumerate(PAINTS, 1)]
    headers = ("Item", "Maker", "Issue")
    linked = linked_keys(tablext, headers, [("Atlas", "Salas", listed), *others], [("Atlas", "Salas", typed), *others])
    assert linked == [name for name, *_ in PAINTS]


@pytest.mark.parametrize(
    ("header", "listed", "typed", "line"),
    [
        ("Phone", "01632 960200", "+44 1632 960200", "Phone = 01632 960200 agrees"),
        ("Address", "9 Larch Street", "9 Larch St", "Address = 9 Larch Street is close to 9 Larch St"),
        ("Edition", "2", "2nd", "Edition = 2 agrees"),
        ("Town", "Тамбов", "Tambov", "Town = Тамбов agrees"),
    ],
)
def test_a_field_agrees_however_it_is_written(tablext, header, listed, typed, line):
    to = {"Firm": ["Fennwick"], header: [listed]}
    assert (
        line in tablext.link({"Firm": ["Fennwick"], header: [typed]}, key="Firm", to=to, label="Firm").rows[0].evidence
    )


def test_a_long_id_is_found_with_hyphens_in_it(tablext):
    to = {"ISBN": ["9780000000019", "9780000000026"], "Title": ["Tarn Birds", "Tarn Birds"]}
    link = tablext.link({"Title": ["Tarn Birds"], "ISBN": ["978-0-00-000002-6"]}, key="Title", to=to, id="ISBN").rows[0]
    assert (link.entity, link.status) == ("9780000000026", "linked")


def test_a_column_that_always_differs_does_not_hide_a_row_without_a_name(tablext):
    plates = ["KX11 AAB", "LM22 CCD", "NP33 EEF", "RS44 GGH", "TV55 JJK"]
    to = {"Firm": FIRMS, "Plate": plates, "Mileage": ["1200", "35400", "8100", "560", "72900"]}
    rows = {"Firm": ["", *FIRMS[1:]], "Plate": plates, "Mileage": ["4300", "51000", "19900", "7400", "99100"]}
    assert tablext.link(rows, key="Firm", to=to, label="Firm").rows[0].label == FIRMS[0]


def test_a_size_column_is_compared_across_units(tablext):
    rows = [("Tarn Primer", "Fenn", "75cl", "2021"), *PAINTS[1:]]
    assert "Tarn Primer" in linked_keys(tablext, ("Item", "Maker", "Size", "Year"), PAINTS, rows)


@pytest.mark.parametrize(("name", "is_linked"), [("Zaylen Roke", False), ("Tariq Roke", False), ("Daylen Roka", True)])
def test_a_shared_birthday_excuses_a_slip_in_the_surname_but_not_a_twins_name(tablext, name, is_linked):
    others = [("Ada Quill", "2014-02-11", "quill@example.org"), ("Bo Fenn", "2016-09-30", "fenn@example.org")]
    shared = ("2015-06-21", "roke@example.org")
    linked = linked_keys(
        tablext, ("Name", "Born", "Email"), [("Daylen Roke", *shared), *others], [(name, *shared), *others]
    )
    assert (name in linked) == is_linked


def test_a_holding_company_is_not_its_subsidiary(tablext):
    assert tablext.link(["Fennwick Holdings Ltd"], to=FIRMS).rows[0].status != "linked"


def test_a_catalogue_is_named_by_its_descriptions(tablext):
    listed = {"Part no": ["K1", "K2"], "Description": ["Larch screw 40 mm", "Brass hinge"], "Brand": ["Fenn", "Roke"]}
    assert tablext.link(["Brass hinge"], to=listed).rows[0].entity == "K2"


def test_two_shops_words_for_one_model_number_are_linked(tablext):
    models = {"QX-900": "Monitor", "RT-410": "Router", "LP-2200": "Printer", "KB-775": "Keyboard", "WC-380": "Webcam"}
    listed = [f"Vistra Black {goods} {model}" for model, goods in models.items()]
    offered = [f"Vistra {model.replace('-', '')} Home Office {goods}" for model, goods in models.items()]
    assert [link.entity for link in tablext.link(offered, to=listed).rows if link.status == "linked"] == listed


def test_a_name_one_word_off_gets_no_cell(corpus_of):
    lines = "".join(f"{name},Shelf {name[:3]}\n" for name in (*SIBLINGS.values(), *STOCK))
    extension = corpus_of(stock=f"Item,Place\n{lines}").extend({"Item": [*SIBLINGS, *STOCK]}, add="Place")
    assert [name for name, cell in cells(extension, "Place").items() if cell] == STOCK


def test_a_record_listed_twice_does_not_make_its_identifier_less_unique(tablext):
    names, numbers = ["Ada Quill", "Ada Quill", "Bo Fenn", "Cy Larch"], ["TX7710", "TX7710", "TX2294", "TX5038"]
    listed = {"No": ["M1", "M2", "M3", "M4"], "Name": names, "Licence": numbers, "Town": ["Hull"] * 4}
    rows = {"Name": names[1:], "Licence": ["TX7710", "TX2294", "TX9999"], "Town": ["Hull"] * 3}
    assert tablext.link(rows, key="Name", to=listed, id="No", label="Name").rows[2].status != "linked"


def test_the_column_headed_like_the_lists_names_is_the_key(tablext):
    listed = {"Ref": ["F1", "F2"], "Firm": ["NRT", "BQ"], "City": ["Leeds", "Derby"]}
    links = tablext.link({"Firm": ["NRT", "BQ"], "City": ["Leeds", "Derby"]}, to=listed, label="Firm")
    assert [link.key for link in links.rows] == ["NRT", "BQ"]


def test_a_list_of_addresses_is_not_named_by_its_towns(tablext):
    listed = {"Ref": ["A1", "A2"], "Address": ["4 Larch Way", "9 Moss Lane"], "City": ["Leeds", "Derby"]}
    assert tablext.link(["9 Moss Ln"], to=listed).rows[0].label == "9 Moss Lane"


def test_a_column_that_only_objected_has_its_weight_shown(patients):
    (own,) = patients.link({"Name": ["Yusuf Demirel"], "Insurance no": ["KV0000001"]}, key="Name").properties
    assert (own.rows, own.difference_weight < 0) == (0, True)
