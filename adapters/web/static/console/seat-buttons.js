// The lines and the cooldown of a button seat, as the Seats form asks for them.

import { el } from "../shared/dom.js";

export function seatButtons() {
  const lines = el("textarea", { rows: 3, "aria-label": "Its lines", placeholder: "gain doom 1\ntick Alarm", spellcheck: "false" });
  const cooldown = el("input", { type: "number", min: 0, max: 3600, value: 0, "aria-label": "Cooldown" });
  const node = el(
    "div",
    { id: "seat-buttons", hidden: true },
    el("label", {}, "One command a line", lines),
    el("label", {}, "Seconds between presses", cooldown),
  );
  return {
    node,
    /** @returns {{ buttons: string[], cooldown: number }} */
    read: () => ({
      buttons: lines.value.split("\n").filter((/** @type {string} */ line) => line.trim()),
      cooldown: Number(cooldown.value),
    }),
  };
}
