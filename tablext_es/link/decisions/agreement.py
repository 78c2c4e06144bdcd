"""Whether a cell agrees with a fact."""

from tablext_es.values.dates import parse_date
from tablext_es.values.numbers import parse_quantity
from tablext_es.values.text import clean, fold, name_key


def cell_agrees(cell: str, fact: str) -> bool:
    """Decisions compare values nowhere else. A blank agrees with nothing."""
    if not fold(cell) or not fold(fact):
        return False
    if fold(cell).replace(" ", "") == fold(fact).replace(" ", ""):
        return True
    cell, fact = clean(cell), clean(fact)
    if cell.isdecimal() and fact.isdecimal():  # a postcode may have lost its zeros
        return cell.lstrip("0") == fact.lstrip("0")
    quantity, stated = parse_quantity(cell), parse_quantity(fact)
    if quantity and stated:
        return quantity.number * quantity.scale == stated.number * stated.scale and quantity.unit == stated.unit
    if parse_date(cell) and parse_date(fact):
        return any(parse_date(cell, day_first) == parse_date(fact, day_first) for day_first in (True, False))
    if "(" in cell and "(" in fact:  # Portland (Maine) is not Portland (Oregon)
        return False
    return name_key(cell) == name_key(fact)
