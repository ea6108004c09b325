# Shared by scripts/run and scripts/test. Everything goes to standard error, which leaves standard output to doomclock.

root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
venv="$root/.venv"

say() { echo "doomclock: $*" >&2; }

find_python() {
    for python in ${PYTHON:-} python3 python3.{19..11} python; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo "$python" && return
    done
    say "Python 3.11 or later is needed, and none was found."
    return 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; elif [ -t 0 ]; then sudo "$@"; else sudo -n "$@"; fi
}

system_install() {
    say "installing $* with the system's package manager"
    if command -v apt-get >/dev/null; then
        as_root apt-get update -qq || true
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
    elif command -v brew >/dev/null; then brew install "$@"
    elif command -v dnf >/dev/null; then as_root dnf install -y "$@"
    elif command -v pacman >/dev/null; then as_root pacman -S --noconfirm "$@"
    elif command -v apk >/dev/null; then as_root apk add "$@"
    else return 1
    fi >&2
}

# install_project [EXTRA]: once, and again whenever pyproject.toml changes.
install_project() {
    local stamp="$venv/installed${1:+-$1}" python
    cmp -s "$root/pyproject.toml" "$stamp" && [ -x "$venv/bin/doomclock" ] && return
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        python="$(find_python)"
        say "making a virtual environment in .venv"
        if ! "$python" -m venv --clear "$venv" >/dev/null 2>&1; then
            # Debian and Ubuntu leave venv out of their Python, and have a package of it for each version.
            system_install "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
            "$python" -m venv --clear "$venv" >&2
        fi
    fi
    say "installing the project${1:+ and its $1 tools}"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$root${1:+[$1]}" >&2
    # pip compiles what it installs, but not an editable project, and Python may be told not to.
    "$venv/bin/python" -m compileall -q "$root"/{src,domain,projections,adapters} >&2
    cp "$root/pyproject.toml" "$stamp"
    cp "$root/pyproject.toml" "$venv/installed"
}

install_browser() {
    if [ -n "${CHROMIUM:-}" ] || command -v chromium chromium-browser google-chrome >/dev/null; then return; fi
    if [ "$(uname)" = Darwin ]; then
        # Homebrew has no Chromium, so Playwright fetches its own.
        "$venv/bin/python" -m playwright install --no-shell chromium >&2
        CHROMIUM="$("$venv/bin/python" -c 'from playwright.sync_api import sync_playwright
with sync_playwright() as p: print(p.chromium.executable_path)')"
        export CHROMIUM
        return
    fi
    system_install chromium
    if command -v apt-get >/dev/null; then system_install fonts-dejavu-core fonts-noto-cjk fonts-noto-color-emoji; fi
}

install_nats_server() {
    if [ -n "${NATS_SERVER:-}" ] || PATH="$PATH:/usr/sbin:$venv/bin" command -v nats-server >/dev/null; then return; fi
    say "nats-server is missing"
    if [ "$(id -u)" = 0 ] || ! command -v apt-get >/dev/null; then
        system_install nats-server
        return
    fi
    say "fetching nats-server with the system's package manager, and unpacking it into .venv, which needs no root"
    (
        cd "$(mktemp -d)"
        trap 'rm -rf "$PWD"' EXIT
        apt-get download -qq nats-server && dpkg -x nats-server_*.deb . && mv usr/sbin/nats-server "$venv/bin/"
    ) >&2 || system_install nats-server
}
