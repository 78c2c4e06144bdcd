"""Both engines give the matcher the same candidates and counts."""

from tablext_es.kb.lookup import with_words
from tests.support.files import write_lines


def load_mills(tablext, folder):
    """Labels that score alike for 'mill'. The best known are loaded last."""
    mills = [{"id": f"m{number}", "label": f"Mill {number}", "popularity": number} for number in range(300)]
    tablext.load_kb(write_lines(folder / "kb.jsonl", mills))


def test_a_long_tie_among_word_matches_goes_to_the_most_popular(tablext, tmp_path):
    load_mills(tablext, tmp_path)
    (found,) = tablext.with_entities(lambda entities: entities.best([with_words("old mill")], 3))
    assert [entity.id for entity in found] == ["m299", "m298", "m297"]


def test_a_better_match_comes_before_the_tie(tablext, tmp_path):
    load_mills(tablext, tmp_path)
    (found,) = tablext.with_entities(lambda entities: entities.best([with_words("mill 7")], 2))
    assert [entity.id for entity in found] == ["m7", "m299"]


def test_words_are_counted_by_the_labels_that_have_them(tablext, tmp_path):
    load_mills(tablext, tmp_path)
    counts = tablext.with_entities(lambda entities: entities.word_counts(["mill", "barn", "7"]))
    assert counts == {"mill": 300, "barn": 0, "7": 1}
