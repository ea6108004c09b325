// What Destiny, Doom and Fear share: an emblem, a name, tokens and a numeral.

import { html } from "../dom.js";
import { tally } from "../parts/gauges.js";

export function poolRow(name, emblem, tokens) {
  const count = tally(name);
  const pending = html("span", { class: "detail" });
  const element = html(
    "section",
    { "data-pool": name },
    html("div", { class: "emblem" }, ...emblem),
    html("div", { class: "middle" }, html("header", {}, html("h2", {}, name), pending), tokens.element),
    count.element,
  );

  function show(points, waiting = 0, most = undefined) {
    tokens.show(points, waiting, most);
    count.show(points, most);
    pending.textContent = waiting ? `+${waiting} pending` : "";
  }

  return { element, show };
}
