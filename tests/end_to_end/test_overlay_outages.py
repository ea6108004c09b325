"""The overlay when the service is not there: before it starts, and while it restarts."""

import pytest
from playwright.sync_api import expect

from tests.support.serving import TOKEN, Serving

pytestmark = pytest.mark.slow

expect.set_options(timeout=30_000)


def test_an_open_overlay_keeps_its_picture_through_a_restart(browser, store_path):
    with Serving(store_path, nats=False) as service, browser.new_page() as page:
        service.do("scene Bridge d6", "test Bridge success")
        page.goto(f"{service.url}/overlay/main")
        hope = page.locator("[data-value=hope]")
        expect(hope).to_have_text("5")
        picture = page.screenshot()

        service.stop(kill=True)
        expect(page.locator("html")).to_have_attribute("data-link", "offline")
        assert page.screenshot() == picture

        service.start()
        expect(page.locator("html")).to_have_attribute("data-link", "live")
        service.do("test Bridge success")
        expect(hope).to_have_text("4")
        expect(page.locator("#caption")).to_contain_text("Hope spins down to 4")


def test_the_loader_waits_for_the_service_and_carries_no_token(browser, store_path, tmp_path):
    name = "</script>'&é"
    with Serving(store_path, nats=False) as service, browser.new_page() as page:
        service.do(f'clock "{name}" 4', "clock Other 4", table="friday")
        download = service.get("/overlay/Friday/loader.html", params={"countdown": name, "token": TOKEN})
        assert download.headers["content-disposition"] == 'attachment; filename="doomclock-friday.html"'
        assert TOKEN not in download.text
        assert service.get("/overlay/no table/loader.html").status_code == 400
        (file := tmp_path / "loader.html").write_bytes(download.content)
        service.stop()

        with page.expect_websocket():
            page.goto(file.as_uri())
        page.wait_for_event("websocket")  # It has failed once, and is trying again.
        assert page.locator("body").inner_text() == ""

        service.start()
        expect(page.locator(".countdown h2")).to_have_text([name])
        with service.live("friday", origin="http://absolute") as as_in_obs:
            assert "Other" in as_in_obs.recv()
