// The search over the countdowns, and the choice between panels and a list.

/** @import { Panel } from "../shared/types.js" */

import { $, set } from "../shared/dom.js";
import { keep, kept } from "../shared/kept.js";
import { tableOfPage } from "../shared/live.js";
import { goToPanel } from "../shared/panel.js";

const MOST_PANELS = 8; // A table with more opens as a list, until its GM chooses.

/**
 * Gives a function to call with each board's countdowns.
 * @param {ReturnType<typeof import("../shared/countdowns.js").countdownList>} list
 */
export function toolbar(list) {
  const [search, memory] = [$("#search"), `layout.${tableOfPage()}`];
  /** @type {HTMLButtonElement[]} */
  const choices = [...$("#layout").children];
  let layout = kept(memory);

  /** @param {{ countdowns?: Panel[] }} changes */
  function draw(changes = {}) {
    for (const choice of choices) set(choice, { "aria-pressed": String(choice.value === layout) });
    const found = list({ ...changes, lines: layout === "list", search: search.value });
    $("#unfound").hidden = found.length > 0 || !search.value.trim();
    return found;
  }

  function clear() {
    search.value = "";
    draw();
  }

  for (const choice of choices) {
    choice.onclick = () => {
      keep(memory, (layout = choice.value));
      draw();
    };
  }
  search.oninput = () => draw();
  search.onkeydown = (/** @type {KeyboardEvent} */ { key }) => {
    const [first] = key === "Enter" ? draw() : [];
    if (!first && key !== "Escape") return;
    search.blur();
    clear();
    if (first) goToPanel(first, "nearest");
  };
  addEventListener("panelwanted", clear);

  // The layout is chosen once, so that the ninth countdown does not change it under the GM's hand.
  return (/** @type {Panel[]} */ countdowns) => {
    layout ||= countdowns.length > MOST_PANELS ? "list" : "panels";
    draw({ countdowns });
  };
}
