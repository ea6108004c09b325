"""The console asks what a line means before it sends it, so that answer must carry the amendment too."""

from tests.support.serving import Serving


def test_the_console_is_offered_the_amendment_for_a_name_of_several_words(tmp_path):
    with Serving(tmp_path / "game.db", nats=False) as service:
        service.do('clock "Gone Home" 4', "clear gone home", table="late")
        answer = service.get("/api/tables/late/meaning", params={"line": "hide gone home"}).json()
    assert answer["error"]["suggestion"] == 'amend 1 clock "Gone Home" 4 hidden'
