"""The matcher's steps in order: for a whole table, and for rows that must not depend on each other."""

from dataclasses import replace

from tablext_es.kb.lookup import Entities
from tablext_es.match.candidates import Finder
from tablext_es.match.identifiers import find_id_column, match_id_keys, match_ids
from tablext_es.match.model import MentionColumn, Verdict
from tablext_es.match.pairs import Row, read_each_row_alone, read_rows
from tablext_es.match.trees import Model, shipped_model
from tablext_es.match.verdicts import decide
from tablext_es.match.weighing import Weighing

_SETTLED_FROM = 0.9  # a row this sure of an exact name does not pay for the dearer searches
_LOST_BELOW = 0.5


def _weigh_alone(weighing: Weighing, finder: Finder) -> list[Row]:
    """Returns the rows that were searched for by likeness too."""
    weighing.add(finder.by_name(weighing.rows))
    below = set(weighing.unsure_rows(_SETTLED_FROM))
    # A name that is found without its qualifier may also be listed with it, in other words.
    unsure = [row for row in weighing.rows if row in below or row.name.qualifier]
    weighing.add(finder.by_likeness(unsure))
    return unsure


def _weigh_table(weighing: Weighing, finder: Finder) -> None:
    searched = set(_weigh_alone(weighing, finder))
    if not len(weighing.pairs):
        return
    weighing.drop_hopeless()
    column_pairs = weighing.paired_columns()
    weighing.weigh_together(column_pairs)
    # The other rows have now shown which exact names do not fit, and what else to look for.
    lost = weighing.unsure_rows(_LOST_BELOW)
    candidates = finder.by_likeness([row for row in lost if row not in searched])
    candidates += finder.by_usual_words(weighing.rows, weighing.usual_label_words())
    candidates += finder.by_other_names(lost, weighing.naming_columns())
    candidates += finder.by_facts(lost, column_pairs)
    weighing.add(candidates)
    weighing.drop_hopeless()
    weighing.weigh_together(column_pairs)


def _match_names(entities: Entities, column: MentionColumn, id_position: int | None, model: Model) -> list[Verdict]:
    rows = read_rows(column)
    weighing = Weighing(column, rows, entities, model)
    finder = Finder(entities, column.header)
    stated_ids = match_ids(entities, rows, id_position)
    weighing.add(
        [new for row, stated in stated_ids.items() for new in finder.propose(row, stated.holders, len(stated.holders))]
    )
    _weigh_table(weighing, finder)
    return decide(weighing, stated_ids)


def match_table(entities: Entities, column: MentionColumn, model: Model | None = None) -> list[Verdict]:
    """A verdict for each mention."""
    by_id = match_id_keys(entities, column)
    named = replace(column, mentions=[mention for mention in column.mentions if mention not in by_id])
    verdicts = _match_names(entities, named, find_id_column(entities, named), model or shipped_model())
    by_name = dict(zip(named.mentions, verdicts, strict=True))
    return [by_id.get(mention) or by_name[mention] for mention in column.mentions]


def match_each_alone(entities: Entities, column: MentionColumn) -> list[Verdict]:
    """No row's verdict depends on another row."""
    weighing = Weighing(column, read_each_row_alone(column), entities, shipped_model())
    _weigh_alone(weighing, Finder(entities, column.header))
    weighing.compare_headed_fields()
    return decide(weighing, {})
