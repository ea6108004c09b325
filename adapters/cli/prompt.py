"""The prompt of `doomclock play`, with history and completion."""

import contextlib
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from doomclock.adapters.application.service import Service
from doomclock.adapters.cli.help import describe
from doomclock.adapters.cli.main import SUBCOMMANDS
from doomclock.adapters.cli.options import Common
from doomclock.adapters.cli.terminal import draw, print_json, print_refusal, print_reply, say
from doomclock.adapters.inbound.language.complete import complete
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.inbound.language.script import is_command
from doomclock.adapters.outbound.files.location import home
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.projections.boards import replies


class Commands(Completer):
    def __init__(self) -> None:
        self.names: list[str] = []

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        for offer in complete(document.text_before_cursor, self.names):
            yield Completion(offer.text, -offer.replaces, display_meta=offer.about)


async def converse(service: Service, common: Common) -> int:
    completer = Commands()
    session: PromptSession[str] = PromptSession(f"{common.table}> ", history=_history(), completer=completer)
    say(draw(await service.queries.board(common.table)))
    say("Tab completes. `help` lists the commands, `board` draws the board, and `quit` or Ctrl-D leaves.")
    while True:
        completer.names = [countdown["name"] for countdown in (await service.queries.board(common.table))["countdowns"]]
        try:
            line = await session.prompt_async()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return 0
        if line.strip().lower() in ("quit", "exit"):
            return 0
        for each in filter(is_command, line.splitlines()):  # A paste may hold several.
            await _respond(service, common, each)


async def _respond(service: Service, common: Common, line: str) -> None:
    first, *others = line.lower().split()
    if first == "board":
        say(draw(await service.queries.board(common.table, in_public=others == ["public"])))
    elif first in ("help", "?"):
        try:
            say(describe(" ".join(others)))
        except Refused as refusal:
            print_refusal(replies.refused(refusal))
    elif first in SUBCOMMANDS:
        say(f"Run `doomclock {first}` in another terminal. The prompt has `board`, `help` and the game commands.")
    elif common.as_json:
        print_json(await reply_to(service, common.table, line, GM))
    else:
        print_reply(reply := await reply_to(service, common.table, line, GM))
        if reply["ok"]:
            say(draw(reply["board"]))


def _history() -> History:
    path = home() / "history"
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # What the GM types names hidden countdowns.
        return FileHistory(path)
    return InMemoryHistory()
