// The table's grace, which the service keeps for every public feed.

import { el } from "../shared/dom.js";
import { beside } from "../shared/refusal.js";

const USUAL = [0, 2, 3, 5, 10, 20, 30, 60];

/** @param {ReturnType<typeof import("../shared/api.js").tableApi>} api */
export function graceSetting(api) {
  const select = el("select", { id: "table-grace", onchange: choose, onfocus: refresh });
  const node = el(
    "div.field",
    {},
    el("label", { for: "table-grace" }, "Grace to undo unseen"),
    select,
    el("p.help", {}, "The overlay and every other public feed run this far behind you. Players' seats do not."),
  );
  let seconds = 0;
  let choices = 0;

  /** @param {number} grace */
  function show(grace) {
    seconds = grace;
    if (select.value === String(grace)) return;
    const offered = [...new Set([...USUAL, grace])].sort((one, other) => one - other);
    select.replaceChildren(...offered.map((each) => new Option(each ? `${each} seconds` : "None", String(each))));
    select.value = String(grace);
  }

  async function choose() {
    choices += 1;
    const settings = await beside(select, api.post("settings", { grace: Number(select.value) }));
    choices += 1;
    show(settings?.grace ?? seconds);
  }

  /** The grace now, which the terminal or another console may have changed. */
  async function refresh() {
    const asked = choices;
    const settings = await api.get("settings").catch(() => null);
    if (settings && asked === choices) show(settings.grace); // An answer from before the GM's choice is stale.
    return seconds;
  }

  show(0);
  refresh();
  return { node, refresh };
}
