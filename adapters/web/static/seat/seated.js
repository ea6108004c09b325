// What a player's page and the crew's share: a token for one table, the public feed, and controls that follow it.

import { tableApi } from "../shared/api.js";
import { $, el } from "../shared/dom.js";
import { showGate } from "../shared/gate.js";
import { follow, tableOfPage } from "../shared/live.js";
import { noticeLine, sentences } from "../shared/notice.js";
import { presses } from "../shared/presses.js";
import { refresher } from "../shared/refresh.js";
import { recount } from "../shared/timer-face.js";
import { credentials } from "../shared/token.js";

/** `page` is "seat" or "crew". `build({ api, press })` gives `{ show(controls), onBoard(board) }`. */
export function seated(page, build) {
  const table = tableOfPage();
  const login = credentials(`${page}.${table}`);
  const { token } = login;

  function shutOut() {
    const title = token ? "This link no longer opens a seat" : "This page needs your seat's link";
    const why = token ? "The GM has revoked it, or handed out a newer link. " : "";
    showGate(login, title, el("p", {}, `${why}Ask the GM for a link or a QR code.`));
  }
  if (!token) return shutOut();

  const api = tableApi(table, token, shutOut);
  const notice = noticeLine($("#notice"));
  // What waits belongs to the seat, and must not be played from another that is opened in this tab.
  const { press } = presses(api, `presses.${table}.${token.slice(-8)}`, notice, () => refresh());
  const { show, onBoard } = build({ api, press });
  const refresh = refresher(
    async () => {
      const controls = await api.get(`${page}/controls`);
      login.accepted();
      notice.fault("");
      show(controls);
    },
    (fault) => (fault.code === "forbidden" ? shutOut() : notice.fault(fault.message)),
  );

  let version = null;
  follow(table, {
    token,
    onStatus: (status) => (status === "refused" ? shutOut() : notice.status(status)),
    onBoard(board, events) {
      // Whatever was missed while the line was down may have taken the last sentence back.
      if (events.length || board.version !== version) notice.tell(sentences(events));
      recount();
      version = board.version;
      onBoard(board);
      refresh();
    },
  });
}
