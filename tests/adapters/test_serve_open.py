"""`serve --open`, which is what a double click runs."""

import shlex
import sys

from tests.support.processes import cli, needs_posix, until
from tests.support.serving import TOKEN, Serving


@needs_posix
def test_it_opens_the_console_and_a_second_one_starts_no_second_service(store_path, tmp_path, monkeypatch):
    opened = tmp_path / "opened"
    opened.touch()
    note_the_link = f"import sys; print(sys.argv[1], file=open({str(opened)!r}, 'a'))"
    (tmp_path / "browser.py").write_text(note_the_link)
    monkeypatch.setenv("BROWSER", shlex.join([sys.executable, str(tmp_path / "browser.py")]) + " %s")
    monkeypatch.setenv("DOOMCLOCK_TOKEN", TOKEN)
    with Serving(store_path, "--open", nats=False) as service:
        until(opened.read_text)
        second = cli("serve", "--open", "--store", store_path, "--port", 0, "--nats-port", 0)
    assert (second.returncode, "already running" in second.stdout) == (0, True)
    assert opened.read_text().split() == [f"{service.url}/console/main#token={TOKEN}"] * 2
