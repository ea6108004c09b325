// The GM's console. It holds no rule: the service says which buttons there are and what each will do.

import { tableApi } from "../shared/api.js";
import { details } from "../shared/details.js";
import { $ } from "../shared/dom.js";
import { forms } from "../shared/form.js";
import { follow, tableOfPage } from "../shared/live.js";
import { noticeLine } from "../shared/notice.js";
import { presses } from "../shared/presses.js";
import { refresher } from "../shared/refresh.js";
import { recount } from "../shared/timer-face.js";
import { alarm } from "./alarm.js";
import { audience } from "./audience.js";
import { commandBar } from "./bar.js";
import { board } from "./board.js";
import { allCommands } from "./commands.js";
import { downloads } from "./downloads.js";
import { editor } from "./editor.js";
import { firstSteps } from "./first-steps.js";
import { showHead } from "./head.js";
import { finished, history } from "./history.js";
import { mending } from "./mending.js";
import { odds } from "./odds.js";
import { ordering } from "./ordering.js";
import { people } from "./people.js";
import { pieces } from "./pieces.js";
import { seats } from "./seats.js";
import { shortcuts } from "./shortcuts.js";
import { askForToken, login } from "./sign-in.js";
import { starter } from "./starter.js";
import { stream } from "./stream.js";
import { tableSwitcher } from "./tables.js";
import { timeline } from "./timeline.js";
import { trackers } from "./trackers.js";
import { undoAndRedo } from "./undo.js";
import { views } from "./views.js";
import { who } from "./who.js";

const api = tableApi(tableOfPage(), login.token, askForToken);
const notice = noticeLine($("#notice"));

function open(catalogue) {
  let shown = { seq: null, countdowns: [], parts: [], suggestions: {} };
  const refresh = refresher(
    async () => {
      shown = await api.get("controls");
      notice.fault("");
      notice.tell(shown.latest);
      for (const part of parts) part.show(shown);
    },
    (fault) => notice.fault(fault.message),
  );
  const catchUp = (seq) => seq === shown.seq || refresh();

  const outbox = presses(api, `presses.${api.table}`, notice, (reply) => {
    if (reply.head) showHead(reply.head);
    catchUp(reply.seq);
  });
  const roster = people(api);
  const press = who(roster, outbox.press);
  const specOf = (verb) => catalogue.find((spec) => spec.do === verb);
  const own = trackers(api, press);
  const known = {
    commands: catalogue,
    people: roster.names,
    countdowns: () => shown.countdowns.map(({ name }) => name),
    names: () => shown.suggestions,
  };
  const start = starter(catalogue, press, refresh, known, { track: own.form });
  const form = forms(specOf, press, known);
  const mend = mending(api, outbox.press, known);
  const chances = odds(api);
  const link = stream(api);
  const ask = (command) => {
    if (command.do === "define") return own.define();
    const { starts, reviewed } = specOf(command.do);
    return starts ? start(command.do) : reviewed ? mend.ask(command.do) : form(command);
  };
  const desk = { press, ask, odds: chances.slot };
  const opened = details(desk, () => [editor(outbox.press, ask, known), history(api)]);
  const open = (countdown) => {
    opened.open(countdown);
    chances.show();
  };

  // Each is shown every answer of `controls`. The odds come last, so that they never keep a button waiting.
  const parts = [
    board({ ...desk, open, edit: outbox.press }),
    { show: ({ countdowns }) => opened.show(countdowns) },
    ordering(outbox.press),
    firstSteps(api, press, roster),
    undoAndRedo(outbox),
    timeline(api, mend),
    mend,
    pieces(api, outbox.press, known),
    alarm(api.table),
    roster,
    link,
    audience(api, link),
    chances,
  ];

  seats(api, roster);
  allCommands(catalogue, desk);
  tableSwitcher(api);
  downloads(api);
  finished(api);
  const playInstead = (line) => {
    $("#bar input").value = line;
    $("#bar").requestSubmit();
  };
  const pressLine = mend.typed(press);
  const bar = commandBar(api, (what, control) => pressLine({ ...what, playInstead }, control));
  const firstWords = () => [...known.countdowns(), ...shown.parts.flatMap(({ meters = [] }) => meters.map(({ label }) => label))];
  shortcuts(catalogue, bar, firstWords);
  follow(api.table, {
    token: login.token,
    gm: true,
    onStatus: (status) => (status === "refused" ? askForToken() : notice.status(status)),
    onBoard({ seq }) {
      recount();
      catchUp(seq);
    },
  });
}

const signIn = refresher(
  async () => {
    const { commands } = await api.get("catalogue");
    login.accepted();
    open(commands);
  },
  (fault) => (fault.code === "forbidden" ? askForToken() : notice.fault(fault.message)),
);
views(); // Before signing in, so that a tab pressed while the page loads is not lost.
document.title = `${api.table} · doomclock`;
(login.token ? signIn : askForToken)();
