// One countdown in a dialog: its whole panel, kept up to date, and whatever else the page has to say of it.

/** @import { Desk, Panel } from "./types.js" */

import { openDialog } from "./dialog.js";
import { el } from "./dom.js";
import { panelKey } from "./marks.js";
import { panelList } from "./panel.js";

/** @typedef {{ node: HTMLElement, update(panel: Panel): void, close?(): void }} Section */

/** @param {Desk} desk @param {() => Section[]} sections */
export function details(desk, sections = () => []) {
  /** @type {((countdowns: Panel[]) => void) | null} */
  let follow = null;

  /** @param {Panel} first */
  function open(first) {
    const [holder, parts] = [el("div"), sections()];
    const showPanel = panelList(holder, { press: desk.press, ask: desk.ask, odds: desk.odds, explains: desk.explains ?? "reason" });
    const dialog = openDialog(first.name, el("div.columns", {}, holder, parts.map(({ node }) => node)));
    dialog.classList.add("details");
    dialog.focus(); // A phone's keyboard would cover the buttons.
    dialog.addEventListener("mousedown", (/** @type {MouseEvent} */ { target, clientX: x, clientY: y }) => {
      const box = dialog.getBoundingClientRect();
      if (target === dialog && (x < box.left || x > box.right || y < box.top || y > box.bottom)) dialog.close();
    });
    dialog.addEventListener("close", () => parts.forEach((part) => part.close?.()));

    follow = (countdowns) => {
      const latest = countdowns.find((each) => panelKey(each) === panelKey(first));
      if (!dialog.open || !latest) return dialog.close();
      dialog.querySelector("h2").textContent = dialog.ariaLabel = latest.name;
      showPanel([latest]);
      for (const part of parts) part.update(latest);
    };
    follow([first]);
  }

  return { open, show: (/** @type {Panel[]} */ countdowns) => follow?.(countdowns) };
}
