"""Names, their words, and what tells two like names apart. No engine and no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablext_es.values.conflicts import Conflict, name_conflicts
from tablext_es.values.names import bare_key, name_parts, read_name, undoubled_terms
from tablext_es.values.words import Likeness, word_likeness

WORDS = st.text("abcdeo", min_size=1, max_size=8)
NAMES = st.lists(st.sampled_from(["Ash", "Ltd", "AG", "N", "Jr.", "2.5", "kg", "II", "(old)", "A+", "é,", "B."])).map(
    " ".join
)


def conflicts(first, second):
    return name_conflicts(read_name(first), read_name(second))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Fenn Varnish 0,75 l", "FENN VARNISH 0.750L"),
        ("陈 静", "陈静"),
        ("Louis XIV", "Louis 14th"),
        ("Kestrel Mills Sp. z o.o.", "Kestrel Mills"),
        ("Kestrel Mills, Inc.", "The Kestrel Mills Co. Ltd"),
        ("Иван Петров", "Ivan Petrov"),
        ("Dr. Ada Quill", "Ada Quill (1902-1988)"),
        ("90 SW Larch Way", "90 Southwest Larch Way"),
        ("Otto Reyes Jnr", "Otto Reyes, Jr."),
        ("Fenn Varnish 1000ml", "Fenn Varnish 1 Litre"),
        ("Moss Flour 0.5 kg", "Moss Flour 500g"),
        ("Wing mirror LH", "Wing mirror left"),
        ("ООО Берёзка", "Берёзка"),
        ("株式会社青空", "青空"),
        ("青山贸易有限公司", "青山贸易"),
    ],
)
def test_two_ways_of_writing_one_name_have_the_same_words(first, second):
    assert read_name(first).words == read_name(second).words


@given(st.integers(1, 99_999))
def test_a_volume_is_the_same_words_in_any_unit(millilitres):
    assert read_name(f"Oil {millilitres} ml").words == read_name(f"Oil {millilitres / 1000}L").words


def test_an_acronym_has_no_letter_for_a_small_word():
    assert read_name("Society for the Study of Tarn Birds").initials == "sstb"


def test_chinese_names_that_sound_alike_stay_apart():
    assert read_name("张静").words != read_name("章静").words


def test_a_weight_is_no_legal_form():
    assert (read_name("Flour 25 kg").words, bare_key("Mehl Huber KG")) == (("flour", "25", "kg"), "huber mehl")


def test_a_name_is_never_all_legal_form():
    assert read_name("Limited").words == ("limited",)


def test_a_cell_may_hold_a_name_among_other_things():
    assert "Tromsø" in name_parts("Tromsø, Norway")


def test_a_key_held_too_long_is_undone():
    assert "harriet lee" in undoubled_terms("Harriettt Lee")


@pytest.mark.parametrize(
    ("first", "second", "likeness"),
    [
        ("schroeder", "schroder", Likeness.SPELLING),
        ("youssouf", "yusuf", Likeness.SPELLING),
        ("logistcs", "logistics", Likeness.SLIP),
        ("mfg", "manufacturing", Likeness.SHORTENED),
        ("cres", "crescent", Likeness.SHORTENED),
        ("peggy", "margaret", Likeness.NICKNAME),
        ("m", "margaret", Likeness.INITIAL),
        ("cat", "car", Likeness.NONE),
        ("sulfate", "sulfite", Likeness.NEAR),
        ("xs", "xxs", Likeness.NONE),
        ("x200", "x201", Likeness.NONE),
    ],
)
def test_how_two_words_are_alike(first, second, likeness):
    assert word_likeness(first, second) == likeness


@pytest.mark.parametrize(
    ("first", "second", "conflict"),
    [
        ("Calmex 7.5 mg", "Calmex 75 mg", Conflict.NUMBER),
        ("Calmex 5 mg", "Calmex 5 ml", Conflict.NUMBER),
        ("Harbour Cup 2019", "Harbour Cup 2021", Conflict.NUMBER),
        ("Night Train II", "Night Train", Conflict.NUMBER),
        ("Vistra TV QX-900 43 inch", "Vistra TV QX-900 55 inch", Conflict.NUMBER),
        ("7 Larch Way Unit 21", "21 Larch Way Unit 7", Conflict.NUMBER),
        ("Mrs Otto Reyes", "Mr. Otto Reyes", Conflict.SALUTATION),
        ("Blood group O-", "Blood group O+", Conflict.SIGN),
        ("Lens -2.25", "Lens +2.25", Conflict.SIGN),
        ("61 S Larch Way", "61 N Larch Way", Conflict.DIRECTION),
        ("Upper Aldby", "Aldby", Conflict.DIRECTION),
        ("Otto Reyes Jr.", "Otto Reyes", Conflict.GENERATION),
        ("Ada K. Quill", "Ada Marie Quill", Conflict.INITIAL),
        ("Roberta Lind", "Roberto Lind", Conflict.GIVEN_NAME),
        ("Lind, Mark", "Mary Lind", Conflict.GIVEN_NAME),
        ("Fenn Oy", "Fenn GmbH", Conflict.LEGAL_FORM),
        ("ООО Берёзка", "ЗАО Берёзка", Conflict.LEGAL_FORM),
        ("Wing mirror LH", "Wing mirror RH", Conflict.DIRECTION),
        ("Fenn (Leeds)", "Fenn (Derby)", Conflict.QUALIFIER),
        ("Fenn (without Derby)", "Fenn", Conflict.QUALIFIER),
        ("Lloyd George", "George Lloyd", Conflict.ORDER),
    ],
)
def test_what_makes_a_like_name_another_things(first, second, conflict):
    assert conflicts(first, second) == [conflict]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Calmex 5mg", "Calmex 5.0 MG"),
        ("Vistra QX-900 television", "Vistra 4K set QX900B"),
        ("Ada M. Quill", "Ada Marie Quill"),
        ("Peggy Lind", "Margaret Lind"),
        ("Lind, Mark", "Mark Lind"),
        ("Fenn Pty Ltd", "Fenn Limited"),
        ("Fargo", "Fargo, North Dakota"),
        ("Heat (1995)", "Heat (1995 film)"),
    ],
)
def test_what_is_no_conflict(first, second):
    assert conflicts(first, second) == []


@given(WORDS, WORDS)
def test_the_likeness_of_words_is_mutual(first, second):
    assert word_likeness(first, second) == word_likeness(second, first)


@given(NAMES, NAMES)
def test_a_conflict_is_mutual(first, second):
    assert conflicts(first, second) == conflicts(second, first)


@given(st.text() | NAMES)
def test_no_name_conflicts_with_itself(name):
    assert conflicts(name, name) == []


@given(st.integers(1, 9999), st.integers(1, 9999))
def test_two_sizes_conflict_unless_they_are_equal(tenths, other_tenths):
    assert bool(conflicts(f"Oil {tenths / 10} l", f"Oil {other_tenths / 10}L")) == (tenths != other_tenths)
