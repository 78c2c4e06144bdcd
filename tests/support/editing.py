"""Editing a linked file as a user would."""

import csv


def edit(path, changes):
    """`changes` has new cells by row number. The header is row 1."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | changes.get(number, {}) for number, row in enumerate(rows, 2))
    return path


CONFIRM, REJECT = {"entity_status": "linked"}, {"entity_status": "none"}


def choose(entity_id):
    return {"entity_id": entity_id}


def answers(links):
    return [(link.entity, link.status) for link in links.rows]


def sure(links):
    """The entities that would be used unread."""
    return [link.entity if link.status == "linked" else None for link in links.rows]
