"""A person's name that stands in several columns."""

import re
from collections import defaultdict

from tablext_es.tables.headers import spaced
from tablext_es.tables.table import Table
from tablext_es.values.text import fold

# In the order in which they are spoken. Without "name", the English words count only as the whole header.
_PARTS = {
    "first": r"(first|given|christian|fore) ?names?|^first|^given|^fname|vorname|prenom|voornaam|^nombres?|^nome",
    "middle": r"middle ?(names?|initials?)|^middle|tussenvoegsel",
    "last": r"(last|family|sur) ?names?|^last|^family|^lname|nachname|familienname|achternaam|apellidos?|cognome|^nom",
}
_PART_PATTERNS = {part: re.compile(rf"\b({words})$") for part, words in _PARTS.items()}


def _parts_by_person(table: Table) -> dict[str, dict[str, int]]:
    """For each person that the headers speak of ("contact", or blank), the column of each part of the name."""
    people: dict[str, dict[str, int]] = defaultdict(dict)
    for position, header in enumerate(table.headers):
        words = fold(spaced(header))
        for part, pattern in _PART_PATTERNS.items():
            found = pattern.search(words)
            if found and table.profiles[position].type == "text":
                person = words[: found.start()].strip()
                people[person].setdefault(part, position)
    return people


def person_name_columns(table: Table) -> list[int]:
    """The columns of first, middle and last name, where the headers say that the rows are people. Else none."""
    for person, parts in sorted(_parts_by_person(table).items()):
        if "first" not in parts or "last" not in parts:
            continue
        columns = [parts[part] for part in _PARTS if part in parts]
        # Beside "Company", a "Contact first name" does not name the row.
        if not person or table.key in columns:
            return columns
    return []
