// What a countdown's panel and its line have in common: its key, its colour, the grip that drags it and its pin.

/** @import { Panel, Send } from "./types.js" */

import { cssColour } from "./colours.js";
import { el, set } from "./dom.js";

/** The same for as long as a countdown lasts. The GM's also outlasts a rename. @param {Panel} panel */
export const panelKey = ({ name, status, kind, origin }) => {
  if (!status) return `part ${kind}`;
  return origin === undefined ? `${kind} named ${name}` : `${kind} ${origin}`;
};

/** Sets the attributes by which a panel or a line is found and styled. @param {HTMLElement} node @param {Panel} panel */
export function identify(node, panel) {
  const { name, kind, status, visibility, ended, colour, seconds } = panel;
  set(node, {
    "aria-label": name,
    "data-key": panelKey(panel),
    "data-name": status && name,
    "data-part": !status && kind,
    "data-status": status,
    "data-visibility": visibility,
    "data-ended": ended,
    "data-timer": Boolean(seconds),
  });
  tint(node, colour);
}

/** @param {HTMLElement} node @param {string | undefined} colour */
export function tint(node, colour) {
  node.style.setProperty("--colour", cssColour(colour ?? null));
  node.toggleAttribute("data-coloured", Boolean(colour));
}

/** The console's ordering.js does the dragging. */
export function grip() {
  const node = el("button.grip", { type: "button", title: "Drag, or press ↑ and ↓, to move it" });
  return { node, update: (/** @type {Panel} */ { name }) => set(node, { "aria-label": `Move ${name}` }) };
}

/** @param {Send} edit */
export function pin(edit) {
  const node = el("button.pin", { type: "button" });

  /** @param {Panel} panel */
  function update({ name, pinned = true, visibility }) {
    const [command, label] = [{ do: "edit", name, pinned: !pinned }, `${name}: ${pinned ? "Unpin" : "Pin"}`];
    set(node, {
      "aria-label": `Pin ${name}`,
      "aria-pressed": String(pinned),
      "data-unseen": visibility === "hidden",
      title: pinned ? "Pinned: it stays on the overlay" : "Not pinned: the overlay shows it only when it moves",
      onclick: () => edit({ command, label, followsRename: true }, node),
    });
  }

  return { node, update };
}
