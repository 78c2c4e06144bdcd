"""How the rows of a table speak for each other. A name never votes for itself."""

from typing import NamedTuple

import numpy as np

from tablext_es.match.arrays import Floats, Ints, Numbers, distinct, group_sum
from tablext_es.match.bags import Entries
from tablext_es.match.pairs import Pairs

MANY_VOTES = 50  # beyond which a count could only tell one table from another
_LEAST_LEAD = 0.02  # a name whose candidates are less likely than this together has under half a vote


class Votes(NamedTuple):
    """A name that fills many rows has one vote in all, which its candidates share by their probability."""

    voters: Ints  # for each pair, the number of its row's name
    rows_of_name: Ints
    strength: Floats

    @property
    def against(self) -> Votes:
        """How far each pair is taken to be wrong."""
        return self._replace(strength=1 / self.rows_of_name - self.strength)

    def of_others(self, values: Numbers) -> Floats:
        """For each pair, the sum of the values over the votes of the other names."""
        by_voter = np.bincount(self.voters, self.strength * values)
        others: Floats = by_voter.sum() - by_voter[self.voters]
        return others

    def for_terms(self, entries: Entries) -> Floats:
        """Each term's votes."""
        return group_sum(self.strength[entries.pair], entries.term, 0)

    def of_own_name(self, entries: Entries) -> Floats:
        """For each entry, the votes that its own name gives its term."""
        term_count = int(entries.term.max(initial=0)) + 1
        ballots = np.unique(self.voters[entries.pair] * term_count + entries.term, return_inverse=True)[1]
        return group_sum(self.strength[entries.pair], ballots, 0)[ballots]

    def of_other_names(self, entries: Entries) -> Floats:
        """For each entry, the votes that the other names give its term."""
        return self.for_terms(entries)[entries.term] - self.of_own_name(entries)


def cast_votes(pairs: Pairs, probabilities: Floats) -> Votes:
    _, voters = distinct([name.folded for name in pairs.row_names])
    first_pairs = np.unique(pairs.row_numbers, return_index=True)[1]
    rows_of_name = np.bincount(voters[first_pairs])[voters]
    return Votes(voters, rows_of_name, probabilities / rows_of_name)


def among_candidates(votes: Votes) -> Votes:
    """As if each name were sure to be listed. A change that makes every one of its rows unlikely still shows then."""
    of_voter = np.bincount(votes.voters, votes.strength)[votes.voters]
    return votes._replace(strength=votes.strength / (of_voter + _LEAST_LEAD))


def no_votes(pairs: Pairs) -> Votes:
    """As if all rows had one name, so that none hears another."""
    size = len(pairs)
    return Votes(np.zeros(size, np.int64), np.ones(size, np.int64), np.zeros(size))
