"""Which columns `auto` offers, and which value each cell gets."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablext_es.values.dates import parse_date
from tablext_es.values.numbers import parse_quantity
from tests.support.files import cells, names

PEAKS = ["Mount Everest", "Aconcagua", "Denali", "K2"]
LAKES = {"Lake": ["Baikal", "Tanganyika", "Malawi", "Titicaca"]}


def lakes(header, *values):
    return "\n".join([f"Lake,{header}", *map(",".join, zip(LAKES["Lake"], values, strict=False))])


def test_one_attribute_in_two_units_is_one_column(example):
    extension = example.extend(PEAKS)
    assert [name for name in names(extension) if "(" in name] == ["Height (m)"]
    assert [cell.values[0].parsed for cell in extension["Height (m)"].cells] == [8849, 6961, 6190, 8611]
    assert {source.header for source in extension["Height (m)"].sources} == {"Height (m)", "Elevation (ft)"}


def test_scales_in_headers_and_in_cells(corpus_of):
    tablext = corpus_of(
        first="Company,Sales ($bil)\nAlder,1.2\nBirch,3.5\nCedar,0.8\n",
        second="Company,Revenue\nAlder,$1.2 billion\nBirch,$3500 million\nCedar,$800m\nDogwood,$250 million\n",
    )
    (column,) = tablext.extend({"Company": ["Alder", "Birch", "Cedar", "Dogwood"]}, add="Sales ($bil)").columns
    assert (column.name, column.values) == ("Sales ($bil)", [["1.2"], ["3.5"], ["0.8"], ["0.25"]])


def test_years_and_attributes_stay_apart_and_positions_go(corpus_of):
    tablext = corpus_of(
        old=lakes("Rank,Visitors 2010,Latitude", "1,5000,53.5", "2,4100,-6.5", "3,3200,-12.2", "4,2300,-15.8"),
        new=lakes(
            "#,Visitors 2020,Longitude,Gauge",
            "1,5010,108.0,007",
            "2,4110,29.8,012",
            "3,3190,34.4,130",
            "4,2310,-69.4,044",
        ),
    )
    extension = tablext.extend(LAKES)
    assert sorted(names(extension)) == ["Gauge", "Latitude", "Longitude", "Visitors 2010", "Visitors 2020"]
    assert extension.to_pandas()["Gauge"].tolist() == ["007", "012", "130", "044"]
    assert "position in that table's own list" in extension.why("rank")[0]


RIGHT, WRONG = ("Angara", "Lukuga", "Shire", "Desaguadero"), ("Lena", "Lukuga", "Shire", "Desaguadero")


def test_copies_vote_once_and_the_loser_is_kept(corpus_of, tmp_path):
    copies = {f"copy{n}": lakes("Outflow", *WRONG) for n in range(4)}
    tablext = corpus_of(one=lakes("Outflow", *RIGHT), two=lakes("Drained by", *RIGHT[:3]), **copies)
    column = tablext.extend(LAKES)["Outflow"]
    (won,), (lost,) = column.cells[0][:2]
    assert (won.text, lost.text) == ("Angara", "Lena")
    assert lost.confidence < won.confidence < column.cells[1].confidence
    assert {(column.sources[piece.source].table, piece.row) for piece in won.evidence} == {
        (str(tmp_path / f"corpus/{name}.csv"), 2) for name in ("one", "two")
    }
    assert all(source.date.startswith("20") for source in column.sources)


def test_a_tie_leaves_the_cell_empty_until_a_source_is_preferred_or_excluded(corpus_of):
    tablext = corpus_of(own=lakes("Outflow", *RIGHT), web=lakes("Outflow", *WRONG))
    assert cells(tablext.extend(LAKES), "Outflow")["Baikal"] == ""
    assert cells(tablext.extend(LAKES, prefer="own.csv"), "Outflow")["Baikal"] == "Angara"
    assert cells(tablext.extend(LAKES, exclude="o*.csv"), "Outflow")["Baikal"] == "Lena"
    assert "matches no source" in tablext.extend(LAKES, prefer="nowhere.csv").notes[0]


def test_a_preferred_sheet_beats_a_majority(corpus_of):
    old = {f"old{n}": lakes("Fee", "10", "20", "30", str(40 + n)) for n in range(3)}
    tablext = corpus_of(this_year=lakes("Fee", "15", "28", "44"), **old)
    assert tablext.extend(LAKES, add="Fee", prefer="this_year.csv")["Fee"].values[:3] == [["15"], ["28"], ["44"]]


def test_add_finds_other_headers_converts_and_says_what_is_close(example):
    assert cells(example.extend(PEAKS, add="altitude"), "altitude (m)")["K2"] == "8,611"
    assert cells(example.extend(PEAKS, add="height (ft)"), "height (ft)")["K2"] == "28,251"
    missing = example.extend(PEAKS, add="first descent")
    assert (missing.columns, "closest are 'First ascent'" in missing.notes[0]) == ([], True)


def test_fill_learns_the_attribute_and_unit_and_overwrites_nothing(example):
    query = {"Peak": PEAKS, "Size": ["29032 ft", "22838 ft", "20310 ft", ""], "Range": ["Rockies", "", "", "Karakoram"]}
    frame = example.extend(query, key="Peak", fill=True).to_pandas()
    assert frame["Size"].tolist() == ["29032 ft", "22838 ft", "20310 ft", "28251 ft"]
    assert frame["Range"].tolist()[:2] == ["Rockies", "Andes"]


def test_fill_writes_dates_as_the_user_does(corpus_of):
    tablext = corpus_of(dates=lakes("Surveyed", "14 March 1991", "2 May 1987", "30 June 2001", "1 July 1975"))
    query = {**LAKES, "Surveyed": ["14.03.1991", "02.05.1987", "", ""]}
    assert tablext.extend(query, fill=True).columns[0].values == [[], [], ["30.06.2001"], ["01.07.1975"]]


@pytest.mark.parametrize(
    ("text", "amount", "unit"),
    [
        ("1.2 million", 1.2e6, None),
        ("$3.5bn", 3.5e9, "$"),
        ("12.5 %", 12.5, "%"),
        ("1 234,5 km", 1234.5, "km"),
        ("−7", -7, None),
    ],
)
def test_quantities(text, amount, unit):
    quantity = parse_quantity(text)
    assert (quantity.number * quantity.scale, quantity.unit and quantity.unit.symbol) == (amount, unit)


@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_number_reads_the_same_in_every_notation(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_quantity(text, marks[1] == ",").number == pytest.approx(cents / 100)


@given(
    st.dates().filter(lambda day: day.year > 999), st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y"])
)
def test_a_date_reads_the_same_in_every_spelling(day, spelling):
    assert parse_date(day.strftime(spelling)) == day.isoformat()
