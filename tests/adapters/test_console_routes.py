"""What the console and the seats read, from a real service."""

import pytest

from doomclock.adapters.inbound.http.console import ROUTES, TIMELINE_PAGE
from doomclock.adapters.inbound.language.parse import VERBS, parse
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.domain.aggregate.set_pieces import NOT_IN_A_PIECE, Prepared
from doomclock.domain.log.record import written
from doomclock.projections.mechanics import set_pieces
from tests.support.serving import TOKEN, Serving, bearer

GM_ROUTES = [route.path for route in ROUTES if not route.path.endswith(("/seat/controls", "/landed"))]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("routes") / "game.db", nats=False) as serving:
        yield serving


def read(service, table, route, **query):
    return service.get(f"/api/tables/{table}/{route}", params=query).json()


@pytest.mark.parametrize("path", GM_ROUTES)
def test_a_route_is_for_the_gm_alone(service, path):
    address, seat = path.format(table="guarded") + "?line=note+Hello", service.seat("Ash", "guarded")["token"]
    assert [service.get(address, token).status_code for token in (None, "wrong", seat)] == [401, 401, 403]
    assert service.get(address).status_code == (404 if path.endswith("/countdown") else 200)
    assert "guarded" not in service.get("/api/tables").json()["tables"]


def test_undo_and_redo_name_what_they_will_reverse(service):
    def named(*lines):
        for line in lines:
            service.do(line, table="travel")
        controls = read(service, "travel", "controls")
        return controls["undo"], controls["redo"]

    drawn, one, two = "A clock is drawn for Alarm, with 4 segments.", "Alarm fills to 1 of 4.", "Alarm fills to 2 of 4."
    assert named() == ([], [])
    assert named("clock Alarm 4", "tick Alarm", "tick Alarm") == ([two, one, drawn], [])
    assert named("undo", "undo") == ([drawn], [one, two])
    assert named("redo", "redo") == ([two, one, drawn], [])
    assert named("rewind 0") == ([], [f"Everything up to record 3: {two}"])


def test_the_timeline_comes_in_pages_and_marks_what_is_undone(service):
    service.do("clock Alarm 99 hidden", *["tick Alarm by=Ash"] * TIMELINE_PAGE, "rewind 1", table="paged")
    newest = read(service, "paged", "timeline")["lines"]
    older = read(service, "paged", "timeline", before=newest[-1]["seq"])["lines"]
    assert [line["seq"] for line in newest + older] == list(range(TIMELINE_PAGE + 2, 0, -1))
    assert [line["undone"] for line in newest + older] == [False, *[True] * TIMELINE_PAGE, False]
    assert (older[0]["by"], older[0]["public"]) == ("Ash", False)
    assert read(service, "paged", "timeline", before=0)["lines"] == []


def test_a_preview_is_the_table_as_it_stood(service):
    service.do("clock Alarm 4", "tick Alarm", "fear start 2", table="past")
    then = read(service, "past", "preview", at=1)
    assert (then["parts"], then["countdowns"][0]["meters"]) == (
        [],
        [{"label": "Ticks", "value": 0, "most": 4, "least": 0, "text": None}],
    )
    assert "no record 9" in read(service, "past", "preview", at=9)["error"]["message"]


def test_the_catalogue_can_spell_every_commands_example(service):
    forms = read(service, "main", "catalogue")["commands"]
    assert [form["verb"] for form in forms] == list(VERBS)
    for form in forms:
        filled = {field["name"]: field["example"] for field in form["fields"] if field["example"] is not None}
        assert parse({"do": form["do"], **filled}) == parse(form["example"])
        assert all(
            field["example"] in (None, *field["options"]) for field in form["fields"] if field["input"] == "choice"
        )


def test_a_line_is_completed_and_read_without_being_played(service):
    service.do('clock "Night Watch" 4', table="bar")
    assert [offer["text"] for offer in read(service, "bar", "completions", line="tick ni")["offers"]] == [
        '"Night Watch"'
    ]
    meaning = read(service, "bar", "meaning", line='halt "Night Watch" by=Ash # at last')
    assert meaning == {"command": {"do": "halt", "name": "Night Watch", "by": "Ash"}}
    assert read(service, "bar", "completions", line="x" * 17_000)["error"]["code"] == "too_large"
    assert service.board("bar")["seq"] == 1


def test_no_secret_changes_a_byte_of_a_seats_controls(service):
    service.do("cohort Ash", "scenario start", "sequence Ward owner=Ash card=Aegis", table="seen")
    path, token = "/api/tables/seen/seat/controls", service.seat("Ash", "seen")["token"]
    before = service.get(path, token)
    secrets = ("sequence Curse owner=Ash card=Hex hidden", "countdown Siege 3 hidden", "pool Fuse 3 every=eon veiled")
    service.do(*secrets, "note the duke lies", table="seen")
    assert before.json()["player"] == "Ash"
    assert service.get(path, token).content == before.content
    assert service.get(path).status_code == 403
    assert service.get("/api/tables/other/seat/controls", token).status_code == 401


def test_a_caller_learns_whether_its_own_command_landed_and_no_one_elses(service):
    token = service.seat("Ash", "fate")["token"]
    service.do("sequence Ward owner=Ash id=mine", table="fate")
    assert service.post("use Ward id=hers", "fate", token).json()["ok"]
    assert [read(service, "fate", "landed", id=id)["seq"] for id in ("mine", "hers", "")] == [1, None, None]
    asked = [service.get(f"/api/tables/fate/landed?id={id}", token).json() for id in ("mine", "hers")]
    assert asked == [{"landed": False}, {"landed": True}]
    assert service.get("/api/tables/fate/landed?id=mine", None).status_code == 401


def test_the_catalogue_says_what_each_command_can_be_mended_into(service):
    forms = {form["do"]: form for form in read(service, "main", "catalogue")["commands"]}
    mends = {verb: (form["strikable"], set(form["corrections"])) for verb, form in forms.items()}
    assert mends["session_start"] == (False, {"session_start"})
    assert mends["undo"] == mends["amend"] == mends["session_end"] == (False, set())
    assert mends["clock"][1] - mends["tick"][1] == {verb for verb, form in forms.items() if form["starts"]}
    assert [forms[verb]["in_a_piece"] for verb in ("tick", "prepare", "undo")] == [True, False, False]


def test_a_button_says_which_pieces_it_would_set_off_and_never_what_the_dice_would_do(service):
    service.do(
        *(
            "clock Alarm 2",
            "fudge Venom 1",
            "prepare Fit roll Venom",
            "prepare Wake cue Bells",
            "prepare Dud halt Nobody",
        ),
        *("when Alarm ends Fit", "when Venom ends Wake", "when Alarm paused Dud"),
        table="links",
    )
    controls = read(service, "links", "controls")
    found = {
        (panel["name"], control["label"]): [(e["piece"], e["sure"], bool(e["refusal"])) for e in control["sets_off"]]
        for panel in (*controls["countdowns"], *controls["parts"])
        for control in panel.get("controls", ())
        if "sets_off" in control
    }
    assert ("Alarm", "Limited") not in found
    assert found["Alarm", "Standard"] == [("Fit", True, False)]
    assert found["Alarm", "Pause"] == [("Dud", True, True)]
    assert found["Venom", "Roll 4dF"] == found["Time passes", "Next round"] == [("Wake", False, False)]


def test_a_refused_piece_is_listed_while_its_cause_is_in_force(service):
    def refused(*lines):
        service.do(*lines, table="duds")
        return [each["seq"] for each in read(service, "duds", "controls")["refused"]]

    assert refused("clock Alarm 1", "prepare Dud halt Nobody", "when Alarm ends Dud", "tick Alarm", "note Later") == [4]
    assert refused("amend 2 prepare Dud cue Bells") == []
    assert refused("undo") == [4]
    assert refused("rewind 3") == []


@pytest.mark.parametrize("command", [each for each in VERBS.values() if each.verb() not in NOT_IN_A_PIECE])
def test_the_sentence_for_a_prepared_command_holds_a_line_that_reads_back_as_it(command):
    example = parse(help_for(command).example).command
    line = set_pieces.tell(Prepared("Ambush", written(example), "Lady Brin"), None).split("`")[1]
    assert "…" in line or (parse(line).command, parse(line).by) == (example, "Lady Brin")  # A definition is too long.


def test_a_refusal_that_no_roll_can_avert_and_a_dead_link_are_marked(service):
    pieces = ("prepare Dud roll Venom", "prepare Dud tick Ghost", "when Alarm ends Dud", "when Venom ends Dud")
    service.do("clock Alarm 1", "fudge Venom 4", *pieces, "halt Venom", "fudge Venom 4", table="doomed")
    alarm = next(each for each in read(service, "doomed", "controls")["countdowns"] if each["name"] == "Alarm")
    assert "Ghost" in alarm["quick"][0]["sets_off"][0]["refusal"]
    service.do("clear Alarm", table="doomed")
    (piece,) = read(service, "doomed", "pieces")["pieces"]
    assert piece["outcome"].startswith("Begun now, it would be refused. Command 2")
    assert [link["dead"] for link in piece["links"]] == ['"Alarm" is not on the board.', None]


def test_who_lists_only_the_names_in_use_and_the_crew_has_the_seated_players(service):
    def names(route="people", token=TOKEN):
        return [each["name"] for each in service.get(f"/api/tables/who/{route}", token).json()["people"]]

    guest, booth = service.seat("Guest", "who")["token"], service.seat("Booth", "who", role="crew")["token"]
    service.do("clock Alarm 9 owner=Guest", "tick Alarm by=Brni", "undo", "tick Alarm by=Brin", table="who")
    assert service.post("tick Alarm", "who", guest).json()["ok"]
    service.do("clear Alarm", table="who")
    assert (names(), names("crew/controls", booth)) == (["Guest", "Brin"], ["Guest"])
    service.http.post("/api/tables/who/seats/revoke", json={"name": "Guest"}, headers=bearer(TOKEN))
    assert (names(), names("crew/controls", booth)) == (["Brin"], [])


def test_two_countdowns_of_one_name_each_have_their_own_history(service):
    first = ("clock Heat 1", 'tick Heat 1 "A witness talks"', "clear Heat")
    service.do(*first, "clock Heat 4", 'tick Heat 1 "A slip"', "undo", 'tick Heat 2 "A bribe fails"', table="heat")
    (gone,) = read(service, "heat", "finished")["countdowns"]
    stories = [read(service, "heat", "countdown", name="heat", **which) for which in ({"started": gone["started"]}, {})]
    reasons = [[step["reason"] for step in each["story"] if step["reason"]] for each in stories]
    assert reasons == [["A witness talks"], ["A bribe fails"]]
