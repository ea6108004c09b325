"""The prompt of `doomclock play`, with history and completion."""

import contextlib
from collections.abc import Iterator, Sequence

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from doomclock.adapters.application.service import Service
from doomclock.adapters.cli.help import describe
from doomclock.adapters.cli.main import SUBCOMMANDS
from doomclock.adapters.cli.options import Common
from doomclock.adapters.cli.terminal import draw, print_json, print_refusal, print_reply, say
from doomclock.adapters.inbound.language.complete import complete
from doomclock.adapters.inbound.language.reply import submit
from doomclock.adapters.inbound.language.script import is_command
from doomclock.adapters.outbound.files.location import home
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.projections.boards import replies


class Commands(Completer):
    """Completes against the `table`. On an empty line, it lists what the last refusal `offered`."""

    def __init__(self) -> None:
        self.table = TableState()
        self.offered: Sequence[str] = ()

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        if self.offered and not document.text:
            yield from map(Completion, self.offered)
            return
        for offer in complete(document.text_before_cursor, self.table):
            yield Completion(offer.text, -offer.replaces, display_meta=offer.about)


async def converse(service: Service, common: Common) -> int:
    commands, keys = Commands(), KeyBindings()
    session: PromptSession[str] = PromptSession(
        f"{common.table}> ", history=_history(), completer=commands, key_bindings=keys
    )

    @keys.add("tab", filter=Condition(lambda: len(commands.offered) == 1 and not session.default_buffer.text))
    def play_the_offer(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text(commands.offered[0])
        event.current_buffer.validate_and_handle()

    say(draw(await service.queries.board(common.table)))
    say("Tab completes. `help` lists the commands, `board` draws the board, and `quit` or Ctrl-D leaves.")
    while True:
        history = await service.queries.history(common.table)
        commands.table = await history.state(history.log.seq)
        try:
            line = await session.prompt_async(placeholder=_placeholder(commands.offered))
        except KeyboardInterrupt:
            commands.offered = ()
            continue
        except EOFError:
            return 0
        if line.strip().lower() in ("quit", "exit"):
            return 0
        for each in filter(is_command, line.splitlines()):  # A paste may hold several.
            commands.offered = await _respond(service, common, each)


def _placeholder(offered: Sequence[str]) -> FormattedText:
    hint = "Tab lists the readings" if len(offered) > 1 else "".join(f"Tab plays: {line}" for line in offered)
    return FormattedText([("fg:ansibrightblack", hint)])


async def _respond(service: Service, common: Common, line: str) -> Sequence[str]:
    """Returns the lines that a refusal offers."""
    first, *others = line.lower().split()
    signed = any(word.startswith(("+", "-")) and word[1:2].isdigit() for word in others)  # A countdown may be `Watch`.
    if first == "board" and not signed:
        say(draw(await service.queries.board(common.table, in_public=others == ["public"])))
    elif first in ("help", "?") and not signed:
        try:
            say(describe(" ".join(others)))
        except Refused as refusal:
            print_refusal(replies.refused(refusal))
    elif first in SUBCOMMANDS and not signed:
        say(f"Run `doomclock {first}` in another terminal. The prompt has `board`, `help` and the game commands.")
    else:
        try:
            reply = await submit(service, common.table, line, GM)
        except Refused as refusal:
            (print_json if common.as_json else print_refusal)(replies.refused(refusal))
            return refusal.suggestions
        if common.as_json:
            print_json(reply)
        else:
            print_reply(reply)
            say(draw(reply["board"]))
    return ()


def _history() -> History:
    path = home() / "history"
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # What the GM types names hidden countdowns.
        return FileHistory(path)
    return InMemoryHistory()
