"""Each step of the matcher by itself. Only finding candidates needs an engine."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablext_es.formats.frames import table_from_memory
from tablext_es.kb.entity import Entity
from tablext_es.kb.names import name_terms
from tablext_es.link.model import mention_column
from tablext_es.match.arrays import best_of_others, rank_in_group
from tablext_es.match.bags import Vocabulary, cosine, trigram_bags
from tablext_es.match.candidates import Finder
from tablext_es.match.cells import Kind, closest_value, column_kind
from tablext_es.match.column_pairs import ColumnPair, pair_columns
from tablext_es.match.compare.coherence import compare_with_other_rows
from tablext_es.match.compare.competition import compare_claims
from tablext_es.match.compare.fields import compare_field, weigh_field
from tablext_es.match.compare.habits import compare_with_habits, naming_columns, usual_label_words
from tablext_es.match.compare.names import compare_names
from tablext_es.match.compare.records import compare_records
from tablext_es.match.compare.words import compare_words
from tablext_es.match.evidence import describe_field
from tablext_es.match.field_rules import FieldComparison, contradictions
from tablext_es.match.name_lists import NameList, match_names
from tablext_es.match.pairs import Pairs, Record, read_rows
from tablext_es.match.trees import Trees, softmax
from tablext_es.match.votes import cast_votes
from tablext_es.tables.profile import profile_column
from tablext_es.values.agreement import Agreement
from tablext_es.values.text import name_key
from tests.support.files import write

NAMES = ["Ada Quill", "Bo Fenn", "Cy Larch", "Di Moss", "Ed Roke", "Flo Tarn"]
SETS = st.lists(st.frozensets(st.sampled_from("abcdef")), min_size=1, max_size=6)
GROUPED = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1)


def record(label, types=(), aliases=(), **facts):
    facts = {name: [value] for name, value in facts.items()}
    return Record(
        Entity("kb", label, label, list(aliases), list(types), "", 0, facts, name_terms(label, list(aliases)))
    )


def column_of(table):
    return mention_column(table_from_memory(table), [0])[0]


def pairs_of(table, *candidates):
    """`candidates` has a list of records for each row."""
    rows = read_rows(column_of(table))
    both = [(row, own) for row, records in zip(rows, candidates, strict=True) for own in records]
    names = [own.name_nearest_to(row) for row, own in both]
    pairs = Pairs([row for row, _ in both], [own for _, own in both], names, {})
    pairs.features.update(compare_names(pairs) | compare_words(pairs, NameList(NAMES)) | compare_records(pairs, ""))
    return pairs


def paired_columns(table, records):
    pairs = pairs_of(table, *([own] for own in records))
    return pair_columns(column_of(table).context, pairs, np.ones(len(pairs)))


def comparison(header, cell, fact, reliability=0.9, is_unique=True):
    own = read_rows(column_of({"Name": ["Ada"], header: [cell]}))[0].cells[0]
    agreement, value = closest_value(own, header, [fact])
    return FieldComparison(ColumnPair(0, header), own, value, agreement, [0] * 5, reliability, is_unique)


# Candidates


@pytest.fixture
def found_for(tablext, tmp_path):
    members = (
        "No,Name,Card\n1,Ada Quill,77-4410\n2,Bo Fenn,77-9023\n3,Marguerite Larchwood,77-1188\n4,Tarn Rowing Club,\n"
    )
    tablext.load_kb(write(tmp_path / "members.csv", members), id="No", label="Name")

    def find(step, **table):
        rows = read_rows(column_of(table))
        return [own.record.entity.id for own in tablext.with_entities(lambda kb: step(Finder(kb, ""), rows))]

    return find


def test_exact_names_are_found_in_any_order(found_for):
    assert found_for(Finder.by_name, Name=["QUILL, Ada", "Bo Fen"]) == ["1"]


def test_trigrams_find_a_name_with_no_right_word(found_for):
    assert found_for(Finder.by_likeness, Name=["Margerite Larchwod"])[0] == "3"


def test_an_acronym_finds_its_long_name(found_for):
    assert "4" in found_for(Finder.by_likeness, Name=["TRC"])


def test_any_field_finds_a_candidate(found_for):
    assert found_for(Finder.by_likeness, Name=["Xu Zhi"], Card=["779023"]) == ["2"]


# Cells and column pairs


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("Member", ["50017731", "50922104"], Kind.IDENTIFIER),
        ("Ref", ["AB-1041", "AB-77"], Kind.IDENTIFIER),
        ("Mail", ["ada@example.com", "bo@example.com"], Kind.IDENTIFIER),
        ("Limit", ["5000", "2500"], Kind.MEASURE),
        ("Since", ["19840217", "20011130"], Kind.DATE),
        ("Street", ["4 Larch Way", "18 MOSS LANE"], Kind.TEXT),
    ],
)
def test_the_kind_of_a_column(header, cells, kind):
    assert column_kind(header, profile_column(header, cells), cells) == kind


@pytest.mark.parametrize(
    ("header", "cell", "fact", "agreement"),
    [
        ("Born", "17 Feb 1984", "1984-02-17", Agreement.SAME),
        ("Born", "1984-02-07", "1984-07-02", Agreement.CLOSE),
        ("Born", "1984-02-17", "1984-02-18", Agreement.CLOSE),
        ("Born", "1984", "1984-02-17", Agreement.PARTIAL),
        ("Born", "1984-02-17", "1984-09-03", Agreement.DIFFERENT),
        ("Account", "50017731", "0050017731", Agreement.SAME),
        ("Account", "50017731", "50017732", Agreement.DIFFERENT),
        ("Height", "1.2 km", "1200 m", Agreement.SAME),
        ("Height", "1230 m", "1200 m", Agreement.PARTIAL),
        ("State", "NV", "Nevada", Agreement.PARTIAL),
        ("State", "West Virginia", "Virginia", Agreement.ROUGH),
    ],
)
def test_how_far_a_cell_agrees_with_a_fact(header, cell, fact, agreement):
    assert comparison(header, cell, fact).agreement == agreement


def test_values_pair_a_column_whatever_its_header():
    records = [record("Ada", town="Hull", job="Cook"), record("Bo", town="Cork", job="Vet")]
    assert paired_columns({"Name": ["Ada", "Bo"], "Ort": ["Hull", "Cork"]}, records) == [ColumnPair(0, "town")]


def test_a_header_pairs_a_column_whose_values_differ():
    assert paired_columns({"Name": ["Ada"], "Town": ["Hull"]}, [record("Ada", town="Cork")]) == [ColumnPair(0, "town")]


def test_two_numbers_that_look_scaled_by_chance_pair_nothing():
    records = [record(name, budget=budget) for name, budget in zip(NAMES, ["3000", "8000", "450"], strict=False)]
    assert paired_columns({"Name": NAMES[:3], "Boxes": [3, 8, 21]}, records) == []


def test_a_unit_that_many_rows_show_is_found():
    records = [record(name, elevation=str(metres)) for name, metres in zip(NAMES, [3048, 914, 152], strict=False)]
    (pair,) = paired_columns({"Name": NAMES[:3], "Top": ["10,000", "3,000", "500"]}, records)
    assert (pair.property, pair.ratio) == ("elevation", 0.3048)


# Comparisons


@given(SETS, SETS)
def test_bags_count_what_sets_share(first, second):
    first, second = zip(*zip(first, second, strict=False), strict=True)
    vocabulary = Vocabulary()
    own, theirs = vocabulary.bags(first, sorted), vocabulary.bags(second, sorted)
    assert own.count_shared(theirs).tolist() == [len(a & b) for a, b in zip(first, second, strict=True)]


def test_the_cosine_of_trigrams():
    own, theirs = trigram_bags(["moss", "moss", "moss"], ["moss", "most", "fenn"])
    assert cosine(own, theirs, np.ones(20)).tolist() == [1, 0.5, 0]


@given(GROUPED)
def test_the_best_of_the_others_leaves_out_each_item(items):
    groups, values = map(np.array, zip(*items, strict=True))
    others = [[v for j, (g, v) in enumerate(items) if g == group and j != i] for i, (group, _) in enumerate(items)]
    assert best_of_others(values, groups).tolist() == [max(own, default=0) for own in others]


@given(GROUPED)
def test_each_group_has_one_first(items):
    groups, values = map(np.array, zip(*items, strict=True))
    firsts = [items[i] for i in np.flatnonzero(rank_in_group(values, groups) == 0)]
    assert sorted(firsts) == sorted(dict(sorted(items)).items())


def test_the_nearest_alias_is_compared():
    pairs = pairs_of({"Name": ["Nederland"]}, [record("Holland", aliases=["NL", "Nederlande"])])
    assert (pairs.names[0].text, pairs.features["is_alias"][0]) == ("Nederlande", 1)


@pytest.mark.parametrize(
    ("name", "label"),
    [("Fenn Mfg Svcs", "Fenn Manufacturing Services"), ("NRT", "Northern Rail Trust"), ("Larch Wood", "Larchwood")],
)
def test_every_word_finds_a_partner(name, label):
    features = compare_words(pairs_of({"Name": [name]}, [record(label)]), NameList([name_key(label)]))
    assert (features["own_unmatched"][0], features["their_unmatched"][0]) == (0, 0)


def test_a_rare_word_counts_for_more_than_a_common_one():
    listed = NameList([f"{name_key(name)} clinic" for name in NAMES])
    pairs = pairs_of({"Name": ["Quill Clinic"]}, [record("Quill Surgery"), record("Fenn Clinic")])
    by_rare_word, by_common_word = compare_words(pairs, listed)["own_share_matched"]
    assert by_rare_word > 0.8 > 0.2 > by_common_word


def test_a_word_is_found_in_whichever_field_it_stands():
    pairs = pairs_of({"Name": ["Ada"], "Street": ["Hull"]}, [record("Ada", town="Hull"), record("Ada", town="Cork")])
    assert pairs.features["context_words_found"].tolist() == [1, 0]


def bits_of_agreeing(right_values, wrong_values):
    candidates = zip(NAMES, right_values, wrong_values, strict=True)
    records = [[record(name, x=right), record("Other", x=wrong)] for name, right, wrong in candidates]
    pairs = pairs_of({"Name": NAMES, "X": ["red"] * 6}, *records)
    votes = cast_votes(pairs, np.array([1.0, 0.0] * 6))
    return weigh_field(compare_field(pairs, ColumnPair(0, "x")), votes).bits_by_level[0, Agreement.SAME]


def test_a_field_counts_as_far_as_it_tells_right_pairs_from_wrong():
    telling = bits_of_agreeing(["red"] * 6, ["blue"] * 6)
    assert telling > 4 > 1 > bits_of_agreeing(["red"] * 6, ["red"] * 6)


def test_the_other_rows_speak_for_a_type():
    birds = [[record(name, ["Bird"])] for name in ("Wren", "Heron", "Rook")]
    pairs = pairs_of(
        {"Name": ["Kite", "Wren", "Heron", "Rook"]}, [record("Kite", ["Bird"]), record("Kite", ["Toy"])], *birds
    )
    features = compare_with_other_rows(pairs, cast_votes(pairs, np.array([0.1, 0.9, 1, 1, 1])), NameList([]))
    assert (features["type_fit"][:2] > 0).tolist() == [True, False]


def test_a_name_does_not_vote_for_itself_however_many_rows_it_fills():
    toy = record("Kite", ["Toy"])
    pairs = pairs_of({"Name": ["Kite"] * 3, "Order": ["a", "b", "c"]}, [toy], [toy], [toy])
    assert not compare_with_other_rows(pairs, cast_votes(pairs, np.ones(3)), NameList([]))["type_fit"].any()


def test_rows_with_one_name_hear_each_other():
    bird, toy = record("Kite", ["Bird"]), record("Kite", ["Toy"])
    pairs = pairs_of({"Name": ["Kite", "Kite"], "Order": ["a", "b"]}, [bird, toy], [bird, toy])
    features = compare_with_other_rows(pairs, cast_votes(pairs, np.array([0.9, 0.1, 0.5, 0.5])), NameList([]))
    assert features["chosen_by_same_name"].tolist() == pytest.approx([0.5, 0.5, 0.9, 0.1])


def test_a_renamed_brand_shows_though_no_row_is_sure():
    rows = ["Fenn Soap", "Fenn Wax", "Fenn Oil", "Moss Glue"]
    pairs = pairs_of({"Name": rows}, *([record(f"Tarn {name.split()[1]}")] for name in rows))
    features = compare_with_habits(pairs, cast_votes(pairs, np.full(4, 0.2)))
    assert features["same_rewriting"].round().tolist() == [2, 2, 2, 0]


def test_a_labels_remark_counts_where_the_other_rows_state_theirs():
    towns = ["Salem", "Dover", "Troy", "Milan"]
    records = [[record(f"{town}, Ohio"), record(f"{town}, Utah")] for town in towns]
    pairs = pairs_of({"Town": towns, "State": ["Ohio"] * 4}, *records)
    features = compare_with_habits(pairs, cast_votes(pairs, np.array([0.5, 0.5, 1, 0, 1, 0, 1, 0])))
    assert features["their_remarks_found_bits"][:2].tolist() == pytest.approx([2, -2])


def test_a_column_that_also_names_the_records_is_found():
    table = {"Nom": ["Pérou", "Japon"], "Zone": ["South", "East"], "Name": ["Peru", "Japan"]}
    pairs = pairs_of(table, [record("Peru")], [record("Japan")])
    assert naming_columns(pairs, cast_votes(pairs, np.ones(2))) == [1]


def test_the_words_that_labels_usually_add():
    pairs = pairs_of({"Name": ["Erne", "Neagh"]}, [record("Lough Erne")], [record("Lough Neagh")])
    assert usual_label_words(pairs, cast_votes(pairs, np.ones(2))) == ["lough"]


def test_a_record_that_another_name_fits_is_claimed():
    shared = record("Ada Quill")
    pairs = pairs_of({"Name": ["Ada Quill", "Ida Quill"]}, [shared], [shared])
    claims = compare_claims(pairs, np.array([0, 1]), np.array([0.9, 0.2]), np.ones(2))
    assert claims["claimed_by_other"].tolist() == [0.2, 0.9]


# Probabilities, rules and evidence


def test_trees_add_up_their_leaves():
    stored = {"features": ["a", "b"], "splits": [[0, 1, 1], [1, 0, 0]], "thresholds": [[0.5, 0.5, 0.5], [9, 9, 9]]}
    trees = Trees.from_document(stored | {"leaves": [[1, 2, 3, 4], [10, 0, 0, 0]]})
    assert trees({"a": np.array([0, 0, 1, 1]), "b": np.array([0, 1, 0, 1])}, None).tolist() == [11, 12, 13, 14]


@given(st.integers(1, 8), st.integers(0, 99))
def test_trees_reach_the_leaf_that_a_walk_reaches(depth, seed):
    random = np.random.default_rng(seed)
    nodes = 2**depth - 1
    splits = random.integers(0, 3, nodes).tolist()
    thresholds = random.integers(-2, 3, nodes).tolist()
    table = random.integers(-2, 3, (300, 3))

    def walk(values):
        node = 0
        while node < nodes:
            node = 2 * node + (2 if values[splits[node]] > thresholds[node] else 1)
        return node - nodes

    stored = {"features": list("abc"), "splits": [splits], "thresholds": [thresholds], "leaves": [range(nodes + 1)]}
    features = dict(zip("abc", table.T, strict=True))
    assert Trees.from_document(stored)(features, None).tolist() == list(map(walk, table.tolist()))


def test_a_rows_candidates_share_its_probability_with_none():
    assert softmax(np.zeros(4), np.array([0, 0, 0, 1])).tolist() == [0.25, 0.25, 0.25, 0.5]


@pytest.mark.parametrize(
    ("field", "is_decisive"),
    [
        (("Born", "1984-02-17", "1950-06-01"), True),
        (("Born", "1984-02-17", "1984-02-18"), False),
        (("Ordered", "2024-02-17", "2021-06-01", 0.05), False),
        (("Passport", "X4471902", "X9920317"), True),
        (("Branch", "X4471902", "X9920317", 0.9, False), False),
        (("Postcode", "HU1 3DZ", "LS2 7EW"), False),
    ],
)
def test_which_differences_no_agreement_outweighs(field, is_decisive):
    fields = [comparison(*field), comparison("Town", "Hull", "Hull")]
    assert bool(contradictions(record("Ada"), fields)) == is_decisive


def test_evidence_calls_only_equal_values_agreeing():
    lines = [describe_field(comparison("Born", "1984-02-17", born)) for born in ("1984-02-17", "1984-02-18")]
    assert lines == ["Born = 1984-02-17 agrees", "Born = 1984-02-18 is close to 1984-02-17"]


def test_names_at_hand_get_the_same_model_and_rules():
    choices = [("Fenn Haulage Oy", ["Fenn Haulage"]), ("Calmex 75 mg", ["Calmex 7.5 mg"])]
    verdicts = match_names(choices, NameList([*map(name_key, NAMES), "fenn haulage", name_key("Calmex 7.5 mg")]))
    assert [verdict.status == "linked" for verdict in verdicts] == [True, False]
