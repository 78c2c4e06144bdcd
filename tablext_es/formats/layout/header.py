"""A header of one row or of several tiers."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from tablext_es.formats.grid import Row
from tablext_es.formats.layout.lines import ROWS_EXAMINED, column_types, count_filled, is_banner, label_votes
from tablext_es.tables.profile import value_type
from tablext_es.values.text import clean
from tablext_es.values.units import header_measure

_MOST_TIERS = 4
_LONGEST_TIER_LABEL = 60


def _has_header(top: Sequence[Row], is_expected: bool) -> bool:
    first = top[0]
    if label_votes(first, top[1:]) >= (0 if is_expected else 1):
        return True
    # A label followed by 1, 2, 3: rounds, holes or months.
    return "\t1\t2\t3\t" in "\t".join([*first, ""]) and value_type(first[0]) == "text"


def _without_labels_of_every_tier(top: Sequence[Row]) -> Sequence[Row]:
    """tablext names its columns in each tier of a header. They would pass for a value that repeats."""
    width = len(top[0])
    while len(top) > 2 and width > 1 and top[0][width - 1] == top[1][width - 1] != top[-1][width - 1]:
        width -= 1
    return [row[:width] for row in top] if width < len(top[0]) else top


def _repeats_labels(row: Row) -> bool:
    """'Revenue, Cost, Revenue, Cost' needs a tier above it to tell the columns apart. 'tbc, tbc' is data."""
    labels = [label for label, _ in groupby(filter(clean, row))]
    return len(set(labels)) < len(labels)


def is_upper_tier(upper: Row, lower: Row) -> bool:
    """Whether a sparse line completes the header under it."""
    if count_filled(upper) < 2 or any(len(cell) >= _LONGEST_TIER_LABEL for cell in upper):
        return False
    names_groups = not upper[0].strip() and not any(left and right and left != right for left, right in pairwise(upper))
    spans = any(left == right != "" for left, right in pairwise(upper))
    return names_groups or spans or not lower[0].strip() or _repeats_labels(lower)


def is_row_of_units(row: Row, body: Sequence[Row]) -> bool:
    """It has no name, and has words only above numbers."""
    if row[0].strip() or not any(value_type(cell) != "number" and header_measure(f"x {cell}").unit for cell in row):
        return False
    return all(kind != "text" for cell, kind in zip(row, column_types(body), strict=True) if cell.strip())


def _continues_header(upper: Row, row: Row, body: Sequence[Row]) -> bool:
    if not body or is_banner(row):
        return False
    if row[0].startswith("#") and all(cell.startswith("#") for cell in row if cell):  # HXL tags
        return len(row) > 1 and label_votes(row, body) > 0
    if is_row_of_units(row, body):
        return True
    # A tier is there to tell apart the columns under one label.
    pairs = zip(pairwise(upper), pairwise(row), strict=True)
    spans = any(left == right and clean(left) and below[0] != below[1] for (left, right), below in pairs)
    unnamed = [column for column in range(1, len(upper)) if not upper[column]]
    has_data_unnamed = any(2 * sum(bool(own[column]) for own in body) > len(body) for column in unnamed)
    gaps = has_data_unnamed and (not row[0].strip() or not upper[0].strip() or _repeats_labels(row))
    if not spans and not gaps:
        return False
    if spans and row[0] == upper[0] != "" and row != upper:  # the first header is merged downwards
        return True
    is_middle_tier = gaps and not row[0].strip() and 2 * count_filled(row) < count_filled(body[0])
    if is_middle_tier and label_votes(body[0], body[1:]) > 1:
        return True
    votes = label_votes(row, body)
    has_cell_across_both = any(above == cell and clean(cell) for above, cell in zip(upper, row, strict=True))
    return votes > 0 or (votes == 0 and has_cell_across_both)


def _count_tiers(top: Sequence[Row]) -> int:
    count = 1
    while count < min(_MOST_TIERS, len(top)):
        if not _continues_header(top[count - 1], top[count], top[count + 1 : count + ROWS_EXAMINED]):
            break
        count += 1
    return count


def count_header_rows(top: Sequence[Row], is_certain: bool, is_expected: bool) -> int:
    """`is_certain` says that there is a header, and `is_expected` that there is one unless the cells say no."""
    count = _count_tiers(top) if is_certain or _has_header(top, is_expected) else 0
    narrower = _without_labels_of_every_tier(top)
    if narrower is not top and _has_header(narrower, is_expected) and (tiers := _count_tiers(narrower)) > 1:
        return max(count, tiers)
    return count


def join_tiers(tiers: Sequence[Row]) -> Row:
    """Each column is named by all its tiers: '2024 Cost'."""
    lowest = tiers[-1]
    are_tags = lowest[0].startswith("#") and lowest[0] != tiers[0][0]
    if len(tiers) == 1 or are_tags:
        return list(tiers[0])
    spread_out = [list(tier) for tier in tiers]
    for upper in spread_out[:-1]:
        if any(left == right != "" for left, right in pairwise(upper)):
            continue  # its merged cells are spread already; CSV has each once, on the left
        for column in range(1, len(upper)):
            if not upper[column] and lowest[column] and lowest[column - 1] not in ("", upper[column - 1]):
                upper[column] = upper[column - 1]
    return [" ".join(dict.fromkeys(filter(clean, cells))) for cells in zip(*spread_out, strict=True)]
