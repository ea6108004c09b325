// What the audience sees, read from the same public feed as theirs. No choice in the link builder narrows it.

import { openDialog } from "../shared/dialog.js";
import { $, el, keyedList, set } from "../shared/dom.js";
import { follow } from "../shared/live.js";
import { sentences } from "../shared/notice.js";
import { overlayFrame } from "./frame.js";
import { graceTimer } from "./grace.js";

export function audience({ table, token }, link) {
  const [names, said] = [$("#audience ul"), $("#audience p")];
  const showNames = keyedList(names, JSON.stringify, ({ name, visibility }) => ({
    node: el("li", { "data-visibility": visibility }, el("bdi", {}, name)),
  }));
  const grace = graceTimer(link.grace);
  let [countdowns, parts, version] = [[], [], null];

  function draw() {
    // The newest comes first, because that is where a slip will be.
    const shown = [...[...countdowns].reverse(), ...parts].map(({ name, visibility }) => ({ name, visibility }));
    showNames(shown);
    set($("#audience h2"), { "data-count": shown.length || "nothing" });
  }

  const picture = () => overlayFrame("Everything that is public", `/overlay/${table}#token=${encodeURIComponent(token)}`).node;
  $("#audience").prepend(picture());
  $("#audience button").onclick = () => {
    openDialog("The audience sees", picture(), el("div.on-air", {}, names.cloneNode(true), said.cloneNode(true)));
  };

  // The words run ahead of the grace, so that a slip is seen here while it can still be undone.
  follow(table, {
    token,
    query: { as: "player" },
    onBoard(board, events) {
      if (events.length || board.version !== version) said.textContent = sentences(events);
      ({ countdowns, version } = board);
      grace.hear(events);
      draw();
    },
  });

  return {
    show(controls) {
      parts = controls.parts.filter(({ meters }) => meters);
      draw();
    },
  };
}
