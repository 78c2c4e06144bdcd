"""How the rows of a table speak for each other. A name never votes for itself."""

from typing import NamedTuple

import numpy as np

from tablext_es.match.arrays import Floats, Ints, distinct
from tablext_es.match.bags import Entries
from tablext_es.match.pairs import Pairs


class Votes(NamedTuple):
    """A name that fills many rows has one vote in all, which its candidates share by their probability."""

    voters: Ints  # for each pair, the number of its row's name
    rows_of_name: Ints
    strength: Floats

    def of_others(self, values: Floats) -> Floats:
        """For each pair, the sum of the values over the votes of the other names."""
        by_voter = np.bincount(self.voters, self.strength * values)
        others: Floats = by_voter.sum() - by_voter[self.voters]
        return others

    def for_terms(self, entries: Entries) -> tuple[Floats, Floats]:
        """Each term's votes, and for each entry those of them that its own name gave."""
        strength = self.strength[entries.pair]
        votes = np.bincount(entries.term, strength).astype(np.float64)
        ballots = np.unique(self.voters[entries.pair] * len(votes) + entries.term, return_inverse=True)[1]
        return votes, np.bincount(ballots, strength)[ballots].astype(np.float64)


def cast_votes(pairs: Pairs, probabilities: Floats) -> Votes:
    _, voters = distinct([name.folded for name in pairs.row_names])
    first_pairs = np.unique(pairs.row_numbers, return_index=True)[1]
    rows_of_name = np.bincount(voters[first_pairs])[voters]
    return Votes(voters, rows_of_name, probabilities / rows_of_name)


def no_votes(pairs: Pairs) -> Votes:
    """As if all rows had one name, so that none hears another."""
    size = len(pairs)
    return Votes(np.zeros(size, np.int64), np.ones(size, np.int64), np.zeros(size))
