"""One cell: its text, and the numbers, units and dates in it."""

import datetime

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from tablext_es.tables.profile import profile_column
from tablext_es.values.dates import parse_date
from tablext_es.values.numbers import parse_quantity, with_decimal_comma
from tablext_es.values.text import clean
from tablext_es.values.units import header_measure


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("(475)", -475, None),
        ("(1,200.50)", -1200.5, None),
        ("($75)", -75, "$"),
        ("$ (75)", -75, "$"),
        ("(75) €", -75, "€"),
        ("(2.5%)", -2.5, "%"),
        ("475.10-", -475.1, None),
        ("CHF 1'250.00", 1250, "CHF"),
        ("R$ 12", 12, "BRL"),
        ("40 zł", 40, "PLN"),
    ],
)
def test_amounts_as_accountants_write_them(text, number, unit):
    quantity = parse_quantity(text)
    assert (quantity.number, quantity.unit and quantity.unit.symbol) == (number, unit)


@pytest.mark.parametrize("text", ["1990-", "(see 4)", "(1990-95)", "CAD-104", "(1000 metres)", "(-)"])
def test_what_only_looks_like_a_loss_is_no_number(text):
    assert parse_quantity(text) is None


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["+46", "+351", "+7"], "text"),
        (["+4", "-3", "+12"], "number"),
        (["(1)", "(2)", "(14)"], "text"),
        (["(1999)", "2004", "2011"], "date"),
        (["120", "(2000)", "35"], "number"),
    ],
)
def test_a_column_shows_what_its_signs_and_brackets_mean(cells, kind):
    assert profile_column("", cells).type == kind


@given(st.integers(-(10**9), 10**9), st.booleans())
def test_a_number_keeps_its_value_with_a_decimal_comma(cents, is_grouped):
    number = cents / 100
    written = with_decimal_comma(f"{number:,.2f}" if is_grouped else f"{number:.2f}", number)
    assert (written[-3], parse_quantity(written, True).number) == (",", number)
    assert with_decimal_comma(written, number) == written


@given(st.dates(datetime.date(1500, 1, 1)), st.sampled_from(["en", "de", "fr", "it", "nl", "pl", "ru", "fi", "pt"]))
def test_months_are_known_in_many_languages(day, language):
    assert parse_date(format_date(day, "d MMMM y", language)) == day.isoformat()


def test_a_foreign_abbreviation_is_a_month_only_beside_a_day():
    assert (parse_date("Set 2004"), parse_date("3 set 2004"), parse_date("Sept 2004")) == (
        None,
        "2004-09-03",
        "2004-09",
    )


@given(st.text("İıKſ²milbnkMILBNK$( )", max_size=8))
def test_any_header_has_a_name(end):
    assert header_measure(f"YOL {end}").name.startswith("YOL")


@pytest.mark.parametrize("text", ["Köln", "Москва", "Łódź"])
def test_text_that_was_decoded_wrongly_is_mended(text):
    assert clean(text.encode().decode("latin-1")) == text
