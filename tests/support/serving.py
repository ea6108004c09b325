"""A real `doomclock serve`, as a process, on ports of its own."""

import json
import os
import subprocess
import tempfile

import httpx
from websockets.sync.client import connect

from doomclock.adapters.application.deadlines import Deadlines
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.share_address import ShareAddress
from doomclock.adapters.inbound.http.access import Site
from doomclock.adapters.inbound.http.credentials import Credentials
from doomclock.adapters.outbound.stores.memory import MemoryStore
from tests.support.processes import DOOMCLOCK

TOKEN = "test-gm-token-7f3a"


class Serving:
    """With `nats=False` the service finds no nats-server, which is quicker for tests of the pages."""

    def __init__(self, store, *arguments, port=0, nats_port=0, nats=True, subcommand="serve", env=()):
        self.store, self.port, self.nats_port = store, port, nats_port
        self._arguments = [subcommand, "--json", "--store", str(store), *map(str, arguments)]
        self._env = {"DOOMCLOCK_TOKEN": TOKEN, **({} if nats else {"NATS_SERVER": "none"}), **dict(env)}
        self._stderr = tempfile.TemporaryFile("a+", encoding="utf-8")  # noqa: SIM115
        self.process = None

    def start(self):
        """Start, or start again on the same ports."""
        ports = ["--port", str(self.port), "--nats-port", str(self.nats_port)]
        self.process = subprocess.Popen(
            [*DOOMCLOCK, *self._arguments, *ports],
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env=os.environ | self._env,
        )
        self.announced = json.loads(self.process.stdout.readline() or "{}")
        assert "http" in self.announced, f"{self.announced} {self.log}"
        self.url, self.nats = self.announced["http"], self.announced["nats"]
        self.port = int(self.url.rpartition(":")[2])
        if self.nats and "," not in self.nats:
            self.nats_port = int(self.nats.rpartition(":")[2])
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=30)
        return self

    def stop(self, kill=False):
        if self.process.poll() is None:
            self.process.kill() if kill else self.process.terminate()
        self.http.close()
        self.process.stdout.close()
        return self.process.wait(30)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        log = self.log
        self._stderr.close()
        assert '"level": "error"' not in log, log

    @property
    def log(self):
        self._stderr.seek(0)
        return self._stderr.read()

    @property
    def gm_nats(self):
        return self.nats.replace("://", f"://gm:{TOKEN}@")

    def get(self, path, token=TOKEN, **options):
        return self.http.get(path, headers=bearer(token), **options)

    def post(self, line, table="main", token=TOKEN):
        return self.http.post(f"/api/tables/{table}/commands", content=line, headers=bearer(token))

    def do(self, *lines, table="main"):
        """Play commands that must be accepted, and return the last reply."""
        for line in lines:
            reply = self.post(line, table).json()
            assert reply["ok"], f"{line}: {reply}"
        return reply

    def board(self, table="main", token=TOKEN):
        return self.get(f"/api/tables/{table}/board", token).json()

    def seat(self, name, table="main", **role):
        """The new seat's name, token, link and QR code."""
        return self.http.post(f"/api/tables/{table}/seats", json={"name": name, **role}, headers=bearer(TOKEN)).json()

    def live(self, table="main", **options):
        return connect(f"{self.url.replace('http', 'ws')}/api/tables/{table}/live", proxy=None, **options)


def bare_site(service=None):
    """Enough of a site to tell who is asking."""
    service = service or Service(MemoryStore())
    store = service.store
    return Site(service, Deadlines(), Credentials(store, TOKEN), ShareAddress(store, ""), None, "", None)


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}
