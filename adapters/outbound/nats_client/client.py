"""nats-py's client, changed so that only its owner can close it and no single message can take it off the server."""

import asyncio
import contextlib

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error

RETRY = 0.25
_MESSAGES_A_TURN = 64


class LastingClient(Client):
    """nats-py has no options for any of this, so each method replaces one of its private steps."""

    async def _process_err(self, err_msg: str) -> None:
        """It closes for good on most errors from the server, such as a password that is wrong for a moment."""
        if "permissions violation" in err_msg:  # The connection stays usable.
            return await super()._process_err(err_msg)
        error = self._err = Error(f"nats: {err_msg.strip(chr(39))}")
        await self._error_cb(error)
        return await self._process_op_err(error)

    async def _attempt_reconnect(self) -> None:
        """It stops trying at an error that it does not expect, such as a firewall's, or a garbled greeting."""
        while not self.is_closed:
            # It would wait for the old connection to take what is unsent, which across a partition is for minutes.
            with contextlib.suppress(AttributeError):
                self._transport._io_writer.transport.abort()  # type: ignore[union-attr]
            try:
                return await super()._attempt_reconnect()
            except Exception as error:
                await self._error_cb(error)
            if not self.is_closed:
                self._status = Client.RECONNECTING
                await asyncio.sleep(RETRY)
        return None

    async def _process_msg(self, sid: int, subject: bytes, reply: bytes, data: bytes, headers: bytes) -> None:
        """It reads a backlog of thousands without letting any other task run."""
        await super()._process_msg(sid, subject, reply, data, headers)
        if self.stats["in_msgs"] % _MESSAGES_A_TURN == 0:
            await asyncio.sleep(0)

    async def _process_headers(self, headers: bytes) -> dict[str, str] | None:
        """It stops reading at headers that are cut short or are not text."""
        try:
            return await super()._process_headers(headers)
        except (IndexError, ValueError):
            return None

    def _build_message(
        self, sid: int, subject: bytes, reply: bytes, data: bytes, headers: dict[str, str] | None
    ) -> Msg:
        """It stops reading at a subject that is not UTF-8."""
        return Msg(self, subject.decode(errors="replace"), reply.decode(errors="replace"), data, headers, _sid=sid)
