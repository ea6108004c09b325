// A player's seat: the public board, and the buttons that the service says are theirs.

import { countdownList } from "../shared/countdowns.js";
import { details } from "../shared/details.js";
import { $ } from "../shared/dom.js";
import { forms } from "../shared/form.js";
import { glance } from "../shared/glance.js";
import { panelList } from "../shared/panel.js";
import { seated } from "./seated.js";

const MOST_PANELS = 4; // More countdowns than this get a line each.

seated("seat", ({ api, press }) => {
  let [catalogue, veiled] = [[], []];
  const desk = { press, ask: forms((verb) => catalogue.find((spec) => spec.do === verb), press), explains: "description" };
  const opened = details(desk);
  const [showYours, showPools, showPrompts] = ["#yours", "#pools", "#prompts"].map((id) => panelList($(id), desk));
  const showOthers = countdownList($("#others"), { ...desk, open: opened.open });
  const showGlance = glance($("#glance"));
  $("#table").textContent = api.table;

  return {
    onBoard: (board) => (veiled = board.countdowns.filter(({ visibility }) => visibility === "veiled")),
    show({ player, yours, others, prompts, commands }) {
      const board = [...yours.filter(({ meters }) => meters), ...others, ...veiled];
      const countdowns = [...others.filter(({ status }) => status), ...veiled];
      catalogue = commands;
      $("#player").textContent = player;
      $("#empty").hidden = board.length > 0;
      showGlance(board);
      // The player's own come first, so that a countdown which appears or leaves moves none of their buttons.
      showYours(yours);
      showPools(others.filter(({ status }) => !status));
      showOthers({ countdowns, lines: countdowns.length > MOST_PANELS });
      showPrompts(prompts);
      opened.show(countdowns);
    },
  };
});
