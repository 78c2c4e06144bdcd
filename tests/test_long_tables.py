"""A table with too many terms for one document answers as any other does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablext_es.corpus import parts
from tests.support.files import EXAMPLES, write, write_all

QUERY = EXAMPLES / "countries.csv"


@pytest.fixture
def in_parts(tablext, monkeypatch):
    monkeypatch.setattr(parts, "MOST_CHARACTERS", 150)
    tablext.index(EXAMPLES / "corpus")
    assert tablext._store.state().has_parts
    return tablext


def test_counts_and_searches_are_the_same(in_parts, example):
    def answers(tablext):
        return tablext.status(), tablext.search(QUERY, top=5), tablext.search(text="currency kenya peru")

    assert answers(in_parts) == answers(example)


@pytest.mark.parametrize("method", ["auto", "thesis"])
def test_extensions_are_the_same(in_parts, example, method):
    assert in_parts.extend(QUERY, method=method).to_dict() == example.extend(QUERY, method=method).to_dict()


def test_a_changed_tables_old_parts_go(tablext, tmp_path):
    def accounts(word):
        return "Account,Rate\n" + "".join(f"{word} account of branch {number},1\n" for number in range(6000))

    tablext.index(write_all(tmp_path, accounts=accounts("savings")))
    tablext.index(write(tmp_path / "accounts.csv", accounts("current")))
    names = [f"{word} account of branch {number}" for word in ("savings", "current") for number in range(0, 6000, 60)]
    assert [hit.score for hit in tablext.search(names)] == [100]


@given(st.lists(st.text(min_size=1, max_size=200), unique=True), st.integers(200, 900))
def test_each_term_is_in_one_part_of_a_bounded_size(terms, limit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "MOST_CHARACTERS", limit)
        held = [part["names"] for part in parts.part_documents({"uid": "v.0"}, "names", terms)]
    assert [term for own in held for term in own] == terms
    assert all(len("".join(own)) <= limit for own in held)
