"""A real OBS on a virtual screen, and the service's side of the link to any OBS."""

import asyncio
import contextlib
import os
import secrets
import subprocess

from doomclock.adapters.outbound.obs.client import connected
from doomclock.domain.kernel.refusal import Refused
from tests.support.processes import free_port, until
from tests.support.serving import TOKEN, bearer

WIDTH, HEIGHT, FPS = 320, 180, 10
_GLOBAL = """\
[General]
FirstRun=true
ConfirmOnExit=false
[Basic]
Profile=test
ProfileDir=test
[BasicWindow]
PreviewEnabled=false
SysTrayEnabled=false
[OBSWebSocket]
FirstLoad=false
ServerEnabled=true
AlertsEnabled=false
AuthRequired=true
ServerPort={port}
ServerPassword={password}
"""
_PROFILE = """\
[General]
Name=test
[Video]
BaseCX={width}
BaseCY={height}
OutputCX={width}
OutputCY={height}
FPSType=1
FPSInt={fps}
[Output]
Mode=Simple
[SimpleOutput]
FilePath={folder}
RecFormat=mkv
RecQuality=Small
RecEncoder=x264_lowcpu
"""


class Obs:
    """Its socket listens on every interface, so its password is random."""

    def __init__(self, port):
        self.url, self.password = f"ws://127.0.0.1:{port}", secrets.token_hex(16)

    def ask(self, request, **data):
        async def run():
            async with connected(self.url, self.password, lambda *_: None, lambda: None) as client:
                return await client.ask(request, **data)

        return asyncio.run(run())

    def ready(self):
        with contextlib.suppress(Refused):
            return self.ask("GetSceneList")["scenes"]


@contextlib.contextmanager
def real_obs(folder):
    obs, profile = Obs(port := free_port()), folder / "obs-studio/basic/profiles/test"
    profile.mkdir(parents=True)
    (folder / "obs-studio/global.ini").write_text(_GLOBAL.format(port=port, password=obs.password))
    (profile / "basic.ini").write_text(_PROFILE.format(width=WIDTH, height=HEIGHT, fps=FPS, folder=folder))
    with running(["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"], subprocess.PIPE) as x:
        env = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), str(folder))
        env |= {"DISPLAY": f":{int(x.stdout.readline())}", "LIBGL_ALWAYS_SOFTWARE": "1", "PATH": os.environ["PATH"]}
        with running(["obs", "--multi", "--disable-missing-files-check", "--disable-updater"], env=env):
            until(obs.ready, 90)
            yield obs


@contextlib.contextmanager
def running(command, stdout=subprocess.DEVNULL, **options):
    with subprocess.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()


def link(serving, table="main"):
    return serving.get(f"/api/tables/{table}/obs").json()


def becomes(serving, state):
    return until(lambda: (status := link(serving))["state"] == state and status)


def press(serving, action, table="main", token=TOKEN, **body):
    return serving.http.post(f"/api/tables/{table}/obs/{action}", json=body, headers=bearer(token))


def recordings(serving):
    return serving.get("/api/tables/main/recordings").json()["recordings"]
