import json
import subprocess

import pytest
from click.testing import CliRunner

from doomclock.adapters.cli.main import SUBCOMMANDS, doomclock
from doomclock.adapters.cli.terminal import draw
from tests.support.games import play
from tests.support.processes import DOOMCLOCK, cli

SCRIPT = """# An evening
scene "Zoë's Café" d6

test "Zoë's Café" success by=René  # at last
fudge Dying Fair
roll Dying -2
"""
WORD = (
    SCRIPT.replace('"Z', "“Z")
    .replace('é"', "é”")
    .replace("-2", "–2")
    .replace(" d6", "\u00a0d6")
    .replace("roll ", "roll\t")
)


@pytest.fixture
def run(store_path):
    def invoke(subcommand, *arguments, input=None):
        return CliRunner().invoke(
            doomclock,
            [subcommand, "--store", str(store_path), *map(str, arguments)],
            input=input,
            catch_exceptions=False,
        )

    return invoke


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_do_takes_a_line_or_words_and_draws_the_board(run):
    assert "Hope ●●●●●● 6/6" in run("do", 'scene "Burning Bridge" d6').stdout
    told = run("do", "test", "Burning Bridge", "success", "by=Ash Grey").stdout
    assert "Ash Grey succeeds at Burning Bridge" in told
    assert "\x1b" not in told


@pytest.mark.parametrize(("dice", "total"), [("-1", -1), ("--0+", -1), ("----", -4), ("-000", -1)])
def test_a_word_that_begins_with_a_minus_is_a_value(run, dice, total):
    run("do", "fudge Dying Fair")
    assert lines(run("do", "roll", "Dying", dice, "--json"))[0]["events"][0]["total"] == total


def test_exit_codes_tell_a_refusal_from_wrong_usage(run):
    refused = run("do", "tick Nowhere")
    assert (refused.exit_code, refused.stdout, refused.stderr.startswith("unknown_name: ")) == (1, "", True)
    assert lines(run("do", "undo", "--json"))[0]["error"]["code"] == "nothing_to_undo"
    assert run("board", "--table", "a.b").exit_code == run("board", "--at", 5).exit_code == 1
    assert run("do", "note", "x", "--tabel", "other").exit_code == run("play", "missing.doom").exit_code == 2
    assert lines(run("tables", "--json")) == [[]]


@pytest.mark.parametrize(
    "saved",
    [
        SCRIPT.replace("\n", "\r").encode(),
        WORD.replace("\n", "\r\n").encode("utf-8-sig"),
        WORD.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + WORD).encode("utf-16-be"),
        WORD.encode("utf-16-le"),
        WORD.replace("\n", "\r\n").encode("cp1252"),
    ],
    ids=["mac", "bom", "utf-16", "utf-16-be", "no-bom", "windows-1252"],
)
def test_a_script_as_people_save_it_plays_like_a_clean_one(run, store_path, saved):
    def story(replies):
        return [(reply["line"], reply["text"]) for reply in replies]

    clean = story(lines(run("play", "-", "--json", "--table", "clean", input=SCRIPT.encode())))
    assert [number for number, _ in clean] == [2, 4, 5, 6]
    assert story(lines(run("play", "-", "--json", input=saved))) == clean
    assert (
        story(lines(cli("play", "--json", "--keep-going", "--table", "piped", "--store", store_path, input=saved)))
        == clean
    )


def test_a_syntax_error_anywhere_plays_nothing_unless_keep_going(run):
    script = "goal Vault d8\ntick Vault sideways\ntick Vault\ndance\n"
    stopped = run("play", "-", input=script)
    assert (stopped.exit_code, "line 2: bad_command" in stopped.stderr, "line 4" in stopped.stderr) == (1, True, True)
    assert lines(run("board", "--json"))[0]["seq"] == 0
    kept = run("play", "-", "--keep-going", "--json", input=script)
    assert (kept.exit_code, [reply["ok"] for reply in lines(kept)]) == (1, [True, False, True, False])


def test_a_refusal_stops_the_script_there(run):
    assert [reply["line"] for reply in lines(run("play", "-", "--json", input="note a\nredo\nnote b\n"))] == [1, 2]


def test_a_program_can_converse_through_a_pipe(store_path):
    command = [*DOOMCLOCK, "play", "-", "--json", "--keep-going", "--store", store_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as player:
        for seq in (1, 2):
            player.stdin.write(b"note hello\n")
            assert json.loads(player.stdout.readline())["seq"] == seq


def test_a_dry_run_goes_on_from_the_table_records_nothing_and_foretells_no_dice(run):
    run("play", "-", input="pool Fuse 40\n" + "note x\n" * 70)
    rehearsed = lines(run("play", "-", "--json", "--dry-run", input="roll Fuse\nrewind 3\nundo\n"))
    (real,) = lines(run("do", "roll Fuse", "--json"))
    assert [reply["seq"] for reply in (*rehearsed, real)] == [72, 73, 74, 72]
    assert rehearsed[0]["events"][0]["faces"] != real["events"][0]["faces"]


@pytest.mark.parametrize("arguments", [["board"], ["log"], ["tables"], ["play", "-", "--dry-run"]])
def test_looking_creates_no_store(run, store_path, arguments):
    assert run(*arguments, input="note x\n").exit_code == 0
    assert not store_path.exists()


def test_board_and_log_show_the_past_and_what_the_audience_saw(run):
    run("play", "-", "--table", "Friday", input="goal Vault d8\ngoal Plot d4 hidden\ntick Vault by=Ash\nundo\n")
    assert "7/8" in run("board", "--table", "friday", "--at", 3).stdout
    assert "[by Ash, undone]" in run("log", "--table", "friday").stdout
    assert [(line["seq"], line["undone"]) for line in lines(run("log", "--table", "friday", "--json", "-n", 2))] == [
        (3, True),
        (4, False),
    ]
    for subcommand in ("board", "log"):
        assert "Plot" in run(subcommand, "--table", "friday").stdout
        assert "Plot" not in run(subcommand, "--table", "friday", "--public").stdout
    assert run("tables").stdout.startswith("friday")


def test_ending_a_game_night_prints_the_head(run):
    run("do", "session start")
    assert run("do", "session end").stdout.count(lines(run("tables", "--json"))[0][0]["head"]) == 1


def test_only_the_pools_in_use_are_drawn_and_foreign_text_cannot_act_on_the_terminal():
    clock, fear = (reply["board"] for reply in play(["clock Alarm 1000", "fear start 3"]))
    assert not any(pool in draw(clock) for pool in ("Destiny", "Doom", "Fear"))
    assert "Fear" in draw(fear)
    assert "\x1b[2J" not in draw({**clock, "countdowns": [{**clock["countdowns"][0], "name": "\x1b[2J"}]})


@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_every_subcommand_has_help(subcommand):
    assert CliRunner().invoke(doomclock, [subcommand, "--help"]).stdout.startswith(f"Usage: doomclock {subcommand}")


@pytest.mark.parametrize("subcommand", ["do", "serve"])
def test_everyday_help_leaves_out_the_cluster_and_tls_options(subcommand):
    everyday, whole = (CliRunner().invoke(doomclock, [subcommand, flag]).stdout for flag in ("--help", "--help-all"))
    assert ("--help-all" in everyday, "--tls-ca" in everyday, "--replicas" in everyday) == (True, False, False)
    assert ("--store" in whole, "--tls-ca" in whole, "--replicas" in whole) == (True, True, True)


def test_help_explains_a_game_command():
    assert "hand of doom" in cli("help").stdout
    assert "a number from 1 to 1,000 or a level such as Fair" in cli("help", "fudge").stdout


def test_do_imports_neither_the_web_stack_nor_nats(store_path):
    imported = subprocess.run(
        [DOOMCLOCK[0], "-X", "importtime", *DOOMCLOCK[1:], "do", "note x", "--store", store_path],
        capture_output=True,
        text=True,
    ).stderr
    assert "msgspec" in imported
    assert not any(f" {name}\n" in imported for name in ("nats", "starlette", "uvicorn", "prompt_toolkit", "jinja2"))


def test_only_a_known_key_splits_an_argument(run):
    assert (
        lines(run("do", "note", "HP=3 for the ogre", "--table", "-1", "--json"))[0]["events"][0]["note"]
        == "HP=3 for the ogre"
    )


def test_a_command_that_was_played_succeeds_though_nobody_reads_the_answer(store_path):
    with subprocess.Popen([*DOOMCLOCK, "do", "note x", "--store", store_path], stdout=subprocess.PIPE) as player:
        player.stdout.close()
    assert player.returncode == 0


def test_signed_words_pass_the_shell_and_an_offer_says_when_its_quotes_would_not(run):
    run("play", "-", input='clock "Red Sashes" 8\ntimer Torch 1h')
    assert "2 of 8" in run("do", "Red Sashes", "+2").stdout
    assert "1 of 8" in run("do", "-1", "red", "sashes").stdout
    assert run("do", "extend", "Torch", "-15m").exit_code == 0
    assert "single quotes" in run("do", "tick", "red", "sashes", "bribes").stderr
    assert "single quotes" not in run("do", "tick", "red").stderr


@pytest.mark.parametrize("line", ["clok Alarm 6", "tick Alarm"])
def test_a_refused_command_makes_no_store(run, store_path, line):
    assert run("do", line).exit_code == 1
    assert not store_path.exists()
    assert json.loads(run("do", "--json", "clock Alarm 6").stdout)["seq"] == 1
    assert store_path.exists()
