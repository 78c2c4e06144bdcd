"""Why a candidate was chosen, in words that a person can check."""

from tablext_es.link.auto.candidates import Candidate, Row
from tablext_es.link.auto.coherence import TableFit, TableView
from tablext_es.link.auto.doubts import LONGEST_QUOTE, describe_difference
from tablext_es.values.text import clean


def _about_name(candidate: Candidate) -> str:
    fit = candidate.name
    if fit.same_label or fit.label_variant or fit.short_label:
        return "the name is its label" + ", apart from word order or a qualifier" * (not fit.same_label)
    if fit.alias or fit.other_form:
        return "the name is one of its other names"
    if fit.part_of_cell:
        return "part of the cell is its name"
    return "the name is similar" if fit.similarity > 0.3 or fit.cell_words_found else "the name differs"


def explain(row: Row, view: TableView | None) -> list[str]:
    candidate = row.candidates[0]
    entity, lines = candidate.traits.entity, [_about_name(candidate)]
    expressed = view.properties if view else {}
    agreeing: dict[int, str] = {}
    for position, name in candidate.agreements:
        if position not in agreeing or expressed.get(position) == name:
            agreeing[position] = name
    lines += [f"{name} = {clean(row.mention.context[i])[:LONGEST_QUOTE]} agrees" for i, name in agreeing.items()]
    if not agreeing and (shared := (row.values.words | row.values.years) & candidate.traits.words):
        lines.append(f"its label or description has {', '.join(sorted(shared)[:3])}")
    lines += [describe_difference(row, *pair) for pair in view.contradictions(row, candidate)] if view else []
    if view and candidate.table_features and entity.types:
        fit = TableFit(*candidate.table_features)
        if fit.type_fits > fit.type_differs:
            lines.append(
                f"type {next(name for name in view.types.common if name in entity.types)}, like the other rows"
            )
        elif fit.type_differs > 0.3:
            lines.append(f"type {entity.types[0]}, unlike the other rows")
    if (rivals := sum(other.name.similarity == 1 for other in row.candidates[1:])) and candidate.name.similarity == 1:
        lines.append(f"{rivals} more of this name")
    return lines
