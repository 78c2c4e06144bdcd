"""The service's short requests take turns."""

import threading

import pytest

from tablext_es.service.turns import Turns

NEVER = 3_600  # seconds
PATIENCE = 30


def enter(turns):
    """Takes a turn in another thread. The event is set once it has begun."""
    has_begun = threading.Event()

    def work():
        with turns.take():
            has_begun.set()

    threading.Thread(target=work, daemon=True).start()
    return has_begun


def test_a_turn_begins_when_the_last_has_ended():
    turns = Turns(NEVER)
    with turns.take():
        has_begun = enter(turns)
        assert not has_begun.wait(0.1)
    assert has_begun.wait(PATIENCE)


def test_a_slow_turn_lets_the_next_begin():
    turns = Turns(0.01)
    with turns.take():
        assert enter(turns).wait(PATIENCE)


def test_a_turn_that_fails_has_ended():
    turns = Turns(NEVER)
    with pytest.raises(ZeroDivisionError), turns.take():
        raise ZeroDivisionError
    assert enter(turns).wait(PATIENCE)
