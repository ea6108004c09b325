import pytest

from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.domain.kernel.principal import GM, Principal
from doomclock.projections.boards import gm
from tests.support.games import play, with_service


def test_a_sentence_names_who_did_it_and_what_came_of_it():
    *_, tested, undone, redone = play(["scene Bridge d6", "test Bridge success by=Ash", "undo", "redo"])
    assert tested["text"] == "Ash succeeds at Bridge: Hope spins down to 5."
    assert (undone["text"], redone["text"]) == (f"Undone: {tested['text']}", f"Redone: {tested['text']}")


def test_the_gm_alone_is_told_of_a_hidden_lock_that_a_player_walked_through():
    async def work(service):
        await reply_to(service, "main", "sequence Pact owner=Ash card=Oath hidden", GM)
        reply = await reply_to(service, "main", "card Oath flipside", Principal("player", "Ash"))
        return reply["text"], gm.text(await (await service.queries.history("main")).transition(2))

    to_the_player, to_the_gm = with_service(work)
    assert to_the_gm == f"{to_the_player} Unknown to them, Pact locks that side."


def test_the_gm_is_told_when_a_roll_with_fear_earns_none():
    unearned, _, earned = play(["action failure fear", "fear start 2", "action failure fear"])
    assert ["`fear start`" in reply["text"] for reply in (unearned, earned)] == [True, False]


@pytest.mark.parametrize(
    ("lines", "tone"),
    [
        (["clock X 1", "tick X"], "plain"),
        (["countdown X 1 progress", "tick X"], "plain"),
        (["goal X d4", "tick X 3"], "good"),
        (["goal X d4 veiled", "tick X 3"], "plain"),
        (["scene X d4", "tick X 3 dread"], "bad"),
        (["fudge X 1", "tick X"], "bad"),
        (["fudge X 1", "stabilise X"], "good"),
        (["fudge X 1", "halt X"], "plain"),
    ],
)
def test_an_ending_takes_a_side_only_if_its_rules_do(table_after, lines, tone):
    assert table_after(*lines).aired()[-1]["tone"] == tone


def test_housekeeping_has_a_sentence_for_the_gm_and_no_caption(table_after):
    table = table_after("clock A 4", "clock B 4")
    assert table.do("edit B colour=red before=A")["text"] == "B is red. B goes before A."
    assert {event["text"] for event in table.aired()} == {""}


def test_an_undo_says_what_it_puts_back_on_air(table_after):
    assert table_after("clock Plot 4", "hide Plot").do("undo")["text"].endswith("Plot is public again.")
