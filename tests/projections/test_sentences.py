import re

from doomclock.domain.record import EVENTS
from tests.support.games import EVERY_EVENT, play


def test_every_type_of_event_is_told_in_a_whole_sentence():
    replies = play(EVERY_EVENT)
    assert [reply["error"] for reply in replies if not reply["ok"]] == []
    events = [event for reply in replies for event in reply["events"]]
    assert {event["type"] for event in events} == {event.tag() for event in EVENTS}
    for event in events:
        assert re.fullmatch(r"[A-Z].*[.!]", event["text"])
        assert not re.search(r"None|[_{}]|  |\.\.", event["text"])


def test_a_sentence_names_who_did_it_and_what_came_of_it():
    *_, tested, undone, redone = play(["scene Bridge d6", "test Bridge success by=Ash", "undo", "redo"])
    assert tested["text"] == "Ash succeeds at Bridge: Hope spins down to 5."
    assert (undone["text"], redone["text"]) == (f"Undone: {tested['text']}", f"Redone: {tested['text']}")
