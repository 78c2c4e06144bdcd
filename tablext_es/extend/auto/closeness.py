"""How far one source's value supports another's."""

from tablext_es.values.agreement import Agreement, compare_dates, compare_measures, compare_texts
from tablext_es.values.readings import Reading, is_iso_date

_SUPPORT_OF_A_MEASURE = {
    Agreement.SAME: 1.0,
    Agreement.CLOSE: 0.95,
    Agreement.PARTIAL: 0.8,
    Agreement.ROUGH: 0.5,  # such as another year's census
    Agreement.DIFFERENT: 0.0,
}
_SUPPORT_OF_A_SPELLING = 0.7


def are_alike(first: str, second: str) -> bool:
    """Whether two tokens may be spellings of one value: 'Fincher' and 'David Fincher', 1999 and 1999-10-15."""
    if is_iso_date(first) and is_iso_date(second):
        return compare_dates(first, second) in (Agreement.SAME, Agreement.PARTIAL)
    return compare_texts(first, second) >= Agreement.PARTIAL


def closeness(first: Reading, second: Reading, ratio: float = 1.0) -> float:
    """1 for one value, less for a near one, and 0 for another."""
    if first.amount is not None and second.amount is not None:
        return _SUPPORT_OF_A_MEASURE[compare_measures(first, second, ratio)]
    if first.token == second.token:
        return 1.0
    return _SUPPORT_OF_A_SPELLING * are_alike(first.token, second.token)
