// A meter is always a numeral. Pips, or a bar where pips would be too many to count, only echo it.

import { el } from "./dom.js";

const MOST_PIPS = 12;

export function meter({ label }) {
  const node = el("div.meter", { "data-meter": label });
  let shown = null;

  function update({ value, most }) {
    const numeral = el(shown === null || shown === value ? "b" : "b.changed", {}, value.toLocaleString("en"));
    const reading = el("span.reading", {}, numeral, most && el("small", {}, `/${most}`));
    node.replaceChildren(el("span.label", {}, label), reading, gauge(value, most ?? Math.max(value, MOST_PIPS)));
    shown = value;
  }

  return { node, update };
}

function gauge(value, most) {
  if (most > MOST_PIPS) return el("span.gauge", {}, el("i.bar", { style: `--full: ${(100 * value) / most}%` }));
  return el("span.gauge", {}, Array.from({ length: most }, (_, pip) => el(pip < value ? "i.lit" : "i")));
}
