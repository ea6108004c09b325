// What the audience sees, read from the same public feed as theirs. No choice in the link builder narrows it.

import { openDialog } from "../shared/dialog.js";
import { $, el, keyedList, set } from "../shared/dom.js";
import { follow } from "../shared/live.js";
import { sentences } from "../shared/notice.js";
import { overlayFrame } from "./frame.js";
import { graceTimer } from "./grace.js";

const CORRECTIONS = ["undone", "redone", "rewound", "corrected"];
const isAlike = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const isShownAlike = (one, other) => one.name === other.name && one.visibility === other.visibility;

export function audience({ table, token }, link) {
  const [names, said] = [$("#audience ul"), $("#audience p")];
  const showNames = keyedList(names, JSON.stringify, ({ name, visibility, waits }) => ({
    node: el("li", { "data-visibility": visibility }, el("bdi", {}, name), waits ? el("i", {}, " (not yet)") : ""),
  }));
  const grace = graceTimer(link.grace);
  // The public board and its latest caption: as the audience has them, and as they are ahead of the grace.
  const [aired, ahead] = [0, 1].map(() => ({ board: null, caption: "" }));
  let parts = null; // Each with the version at which it came into play.

  function draw() {
    if (!aired.board || !ahead.board) return;
    const lacking = (board) => (one) => !board.countdowns.some((other) => isShownAlike(one, other));
    // A slip that was undone in time sends the audience no frame, so its version alone may never catch up.
    for (const part of parts ?? []) if (isAlike(aired.board[part.kind], ahead.board[part.kind])) part.since = 0;
    const coming = ahead.board.countdowns.filter(lacking(aired.board));
    // The newest comes first, because that is where a slip will be.
    const shown = [
      ...[...aired.board.countdowns, ...coming]
        .reverse()
        .map((each) => ({ name: each.name, visibility: each.visibility, waits: coming.includes(each) })),
      ...(parts ?? []).map(({ name, kind, since }) => ({ name, waits: !aired.board[kind] || aired.board.version < since })),
    ];
    showNames(shown);
    set($("#audience h2"), { "data-count": shown.filter(({ waits }) => !waits).length || "nothing" });
    const waits = ahead.caption && ahead.board.version > aired.board.version;
    said.textContent = waits ? `Not on air yet: ${ahead.caption}` : aired.caption;
  }

  function hear(side, board, events) {
    if (events.length || board.version !== side.board?.version) side.caption = sentences(events);
    side.board = board;
  }

  const picture = () => overlayFrame("Everything that is public", `/overlay/${table}#token=${encodeURIComponent(token)}`).node;
  $("#audience").prepend(picture());
  $("#audience button").onclick = () => {
    openDialog("The audience sees", picture(), el("div.on-air", {}, names.cloneNode(true), said.cloneNode(true)));
  };

  follow(table, {
    token,
    query: { as: "viewer" },
    onBoard(board, events) {
      hear(aired, board, events);
      draw();
    },
  });
  // What the grace still holds is shown too, and marked, so that a slip is seen while it can be undone.
  follow(table, {
    token,
    query: { as: "player" },
    onBoard(board, events) {
      // A correction may never air, since the move that it takes back may not have.
      hear(ahead, board, CORRECTIONS.includes(events[0]?.type) ? [] : events);
      grace.hear(events);
      draw();
    },
  });

  return {
    show(controls) {
      const since = (kind) => (parts ? (parts.find((part) => part.kind === kind)?.since ?? ahead.board?.version) : 0);
      parts = controls.parts.filter(({ meters }) => meters).map(({ name, kind }) => ({ name, kind, since: since(kind) }));
      draw();
    },
  };
}
