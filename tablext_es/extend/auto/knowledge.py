"""What a knowledge base adds: each row's other names, and its facts as one more source."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from tablext_es.corpus.reader import CorpusTable
from tablext_es.extend.auto.lexicon import Lexicon, Sense
from tablext_es.extend.linked_file import settled_rows
from tablext_es.extend.model import Job, JoinedRow, Match
from tablext_es.kb.entity import Entity, value_text
from tablext_es.kb.lookup import Entities
from tablext_es.link.blocks import blocks
from tablext_es.link.decisions.layout import all_result_columns
from tablext_es.link.model import mention_column
from tablext_es.match.matcher import match_table
from tablext_es.match.model import Mention, Scored
from tablext_es.tables.people import person_name_columns
from tablext_es.tables.profile import profile_column
from tablext_es.tables.table import Table
from tablext_es.values.text import name_key

_MOST_NAMES = 40
_MOST_PROPERTIES = 100


def _names_to_link(job: Job) -> tuple[Table, list[int]]:
    """The table without earlier links, whose ids would pass for the user's own, and the columns of its names."""
    table, key = job.table, job.key_columns[0]
    own = table.without_columns({table.headers[position] for position in all_result_columns(table) - {key}})
    key = own.column_numbers.index(table.column_numbers[key])
    person = person_name_columns(own)
    return own, person if key in person else [key]


def _find_links(job: Job, entities: Entities) -> dict[int, Scored]:
    column, by_row = mention_column(*_names_to_link(job))
    found: dict[Mention | None, Scored] = {}
    for block in blocks(column):
        for mention, verdict in zip(block.mentions, match_table(entities, block), strict=True):
            if verdict.status == "linked":
                found[mention] = verdict.candidates[0]
    return {row: found[mention] for row, mention in enumerate(by_row) if mention in found}


def link_rows(job: Job, entities: Entities) -> dict[int, Scored]:
    """The entity of each row that has a sure one. A file that `link -o` wrote says so itself."""
    settled = settled_rows(job, entities)
    links = {row: Scored(entity, 1.0) for row, entity in settled.items() if entity}
    if len(settled) < len(job.table.rows):
        for row, link in _find_links(job, entities).items():
            rejected = job.rejected_links.get(row)
            if row not in settled and not (rejected and rejected.id == link.entity.id):
                links[row] = link
    return links


def entity_names(entities: Entities, lexicon: Lexicon, links: dict[int, Scored]) -> Iterator[tuple[str, Sense]]:
    """The names that mean a row's entity before any other."""
    terms = {
        entity: [name_key(entity.label), *map(name_key, entity.aliases[:_MOST_NAMES])] for entity, _ in links.values()
    }
    bearers = entities.named({term for own in terms.values() for term in own[1:]})
    for number, name in enumerate(lexicon.names):
        rows: dict[Entity, list[int]] = defaultdict(list)
        for row in filter(links.__contains__, name.rows):
            rows[links[row].entity].append(row)
        for entity, own_rows in rows.items():
            only = None if len(own_rows) == len(name.rows) else frozenset(own_rows)
            sense = Sense(number, min(0.95, links[own_rows[0]].confidence), rows=only)
            label, *aliases = terms[entity]
            yield label, sense
            for term in aliases:
                if bearers.get(term, [entity])[0].id == entity.id and term not in lexicon.keys:
                    yield term, sense


def _cell(entity: Entity, property_name: str) -> str:
    values = [value_text(value).replace("|", "/") for value in entity.facts.get(property_name, ())]
    return f"{{{'|'.join(values)}}}" if len(values) > 1 else "".join(values)


def fact_matches(job: Job, subject_of_row: list[int | None]) -> list[Match]:
    """Each knowledge base as a table of the linked entities."""
    by_kb: dict[str, dict[int, Scored]] = defaultdict(dict)
    keys: dict[int, str] = {}
    for row, link in job.links.items():
        if (subject := subject_of_row[row]) is not None:
            keys[subject] = job.key_cells[row]
            by_kb[link.entity.kb].setdefault(subject, link)
    matches = []
    for kb, linked in sorted(by_kb.items()):
        counts = Counter(name for entity, _ in linked.values() for name in entity.facts)
        properties = sorted(counts, key=lambda name: (-counts[name], name))[:_MOST_PROPERTIES]
        rows = [
            JoinedRow(
                subject, 0, [keys[subject], entity.label, *(_cell(entity, name) for name in properties)], confidence
            )
            for subject, (entity, confidence) in linked.items()
        ]
        headers = ["", "name", *properties]
        profiles = [
            profile_column(header, [row.cells[i].strip("{").partition("|")[0] for row in rows])
            for i, header in enumerate(headers)
        ]
        table = CorpusTable(f"kb:{kb}", f"kb:{kb}", f"kb:{kb}", headers, profiles, 0, len(rows))
        matches.append(Match(table, 0, len(rows), rows, 1.0, True))
    return matches
