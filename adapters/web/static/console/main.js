// The GM's console. It holds no rule: the service says which buttons there are and what each will do.

import { tableApi } from "../shared/api.js";
import { $ } from "../shared/dom.js";
import { askFor } from "../shared/form.js";
import { follow, tableOfPage } from "../shared/live.js";
import { noticeLine } from "../shared/notice.js";
import { presses } from "../shared/presses.js";
import { refresher } from "../shared/refresh.js";
import { commandBar } from "./bar.js";
import { board } from "./board.js";
import { allCommands } from "./commands.js";
import { downloads } from "./downloads.js";
import { showHead } from "./head.js";
import { odds } from "./odds.js";
import { seats } from "./seats.js";
import { shortcuts } from "./shortcuts.js";
import { askForToken, token } from "./sign-in.js";
import { starter } from "./starter.js";
import { stream } from "./stream.js";
import { tableSwitcher } from "./tables.js";
import { timeline } from "./timeline.js";
import { undoAndRedo } from "./undo.js";
import { views } from "./views.js";
import { who } from "./who.js";

const api = tableApi(tableOfPage(), token, askForToken);
const notice = noticeLine($("#notice"));

function open(catalogue) {
  const actor = who();
  const send = presses(api, notice, (reply) => {
    if (reply.head) showHead(api.table, reply.head);
    catchUp(reply.seq);
  });
  const press = (command, control) => actor.sign(command, (signed) => send(signed, control));
  const chances = odds(api);
  const desk = { press, ask: (command) => askFor(command, catalogue, press), odds: chances.slot };

  // The odds come last and apart, so that they never keep a button waiting.
  const parts = [board(desk), undoAndRedo(send), actor, timeline(api, send), stream(api), seats(api), chances];
  let shown = null;
  const refresh = refresher(
    async () => {
      const controls = await api.get("controls");
      shown = controls.seq;
      notice.fault("");
      for (const part of parts) part.show(controls);
    },
    (fault) => notice.fault(fault.message),
  );
  const catchUp = (seq) => seq === shown || refresh();

  starter(catalogue, press, refresh);
  allCommands(catalogue, desk);
  commandBar(api, press);
  tableSwitcher(api);
  downloads(api);
  views();
  shortcuts();
  follow(api.table, {
    token,
    gm: true,
    onStatus: (status) => (status === "refused" ? askForToken() : notice.status(status)),
    onBoard({ seq }, events) {
      notice.tell(events);
      catchUp(seq);
    },
  });
}

const start = refresher(
  async () => open((await api.get("catalogue")).commands),
  (fault) => (fault.code === "forbidden" ? askForToken() : notice.fault(fault.message)),
);
document.title = `${api.table} · doomclock`;
(token ? start : askForToken)();
