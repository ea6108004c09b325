"""The `nats-server` that `serve` starts for itself: on loopback, with one account for the GM and one for viewers."""

import asyncio
import contextlib
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from doomclock.adapters.inbound import sockets
from doomclock.adapters.inbound.nats import supervisor
from doomclock.domain.kernel.refusal import Refused

log = logging.getLogger("doomclock.nats")
USUAL_PORT = 4222
_INSTALL = {"win32": "download it from nats.io", "darwin": "`brew install nats-server`"}
HOW_TO_INSTALL = (
    "NATS is off, as there is no nats-server. Only bots and other programs need it: "
    f"{_INSTALL.get(sys.platform, '`apt install nats-server`, or the like')}."
)

# Permissions alone would let a viewer listen on _INBOX.> and read the GM's replies. Separate accounts do not.
ACCOUNTS = """\
accounts {
  GM {
    users: [{user: gm, password: "%s"}]
    exports: [{stream: "doomclock.public.>"}, {service: "doomclock.get.public.*"}]
  }
  VIEWERS {
    users: [{user: viewer, password: viewer, permissions: {publish: "doomclock.get.public.*"}}]
    limits: {max_connections: 1024, max_subscriptions: 1024, max_payload: 16384}
    imports: [
      {stream: {account: GM, subject: "doomclock.public.>"}}
      {service: {account: GM, subject: "doomclock.get.public.*"}}
    ]
  }
}
no_auth_user: viewer
"""


def find_binary() -> str | None:
    if chosen := os.environ.get("NATS_SERVER"):
        return shutil.which(chosen)
    folders = (os.environ.get("PATH", ""), "/usr/sbin", str(Path(sys.executable).parent))
    return shutil.which("nats-server", path=os.pathsep.join(filter(None, folders)))


@contextlib.asynccontextmanager
async def running(binary: str, port: int, token: str) -> AsyncIterator[int]:
    """Yields the port, which is another if the one asked for is taken. A server that dies is started again."""
    with tempfile.TemporaryDirectory(prefix="doomclock-nats-") as folder:
        server = _Server(binary, Path(folder), token)
        try:
            if not (port and await sockets.becomes_free(port) and await server.start(port)):
                for _ in range(3):  # Another program may take a free port before the server does.
                    if await server.start(port := sockets.any_free()):
                        break
                else:
                    raise Refused("unavailable", f"{binary} did not start: {server.complaint}")
            watching = asyncio.create_task(server.restart_for_ever(port))
            try:
                yield port
            finally:
                watching.cancel()
        finally:
            await server.stop()


class _Server:
    def __init__(self, binary: str, folder: Path, token: str) -> None:
        self._binary = binary
        self._config = folder / "nats.conf"
        self._accounts = ACCOUNTS % token.replace("\\", "\\\\").replace('"', '\\"')
        self._process: asyncio.subprocess.Process | None = None
        self.complaint = "it said nothing"

    async def start(self, port: int) -> bool:
        self._config.write_text(f"listen: 127.0.0.1:{port}\nmax_pending: 16MB\n{self._accounts}")
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-I", "-S", supervisor.__file__, self._binary, "--config", self._config),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.PIPE,
            # Ctrl-C must reach the service alone, so that it can finish answering. Each system has its own way.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stderr
        try:
            async with asyncio.timeout(20):
                async for line in self._process.stderr:
                    if b"Server is ready" in line:
                        return True
                    self.complaint = line.decode(errors="replace").strip()
        except TimeoutError:
            pass
        finally:
            self._config.unlink()  # It holds the token.
        await self.stop()
        return False

    async def restart_for_ever(self, port: int) -> None:
        while self._process and self._process.stderr:
            while await self._process.stderr.read(65536):  # A full pipe would stall the server.
                pass
            log.warning("nats-server stopped, and is being started again")
            await self.stop()
            if not await self.start(port):
                await asyncio.sleep(1)

    async def stop(self) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.close()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(5):
                    await self._process.wait()
