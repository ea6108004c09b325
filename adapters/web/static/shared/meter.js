// A meter is a numeral or a word. Pips, or a bar where pips would be too many to count, only echo it.

import { el } from "./dom.js";

const MOST_PIPS = 12;

export function meter({ label }) {
  const node = el("div.meter", { "data-meter": label });
  let shown = null;

  function update({ value, most, least = 0, text }) {
    const words = text ?? value.toLocaleString("en");
    const numeral = el(shown === null || shown === value ? "b" : "b.changed", { dir: "auto", title: text }, words);
    const reading = el(text ? "span.reading.worded" : "span.reading", {}, numeral);
    if (most && !text) reading.append(el("small", {}, `/${most}`));
    node.replaceChildren(el("span.label", {}, label), reading, gaugeOf({ value, most, least }));
    shown = value;
  }

  return { node, update };
}

export function gaugeOf({ value, most, least = 0 }) {
  const floor = most === null ? 0 : Math.min(least, 0);
  return gauge(value - floor, (most ?? Math.max(value, MOST_PIPS)) - floor);
}

function gauge(value, most) {
  if (most > MOST_PIPS) return el("span.gauge", {}, el("i.bar", { style: `--full: ${(100 * value) / most}%` }));
  return el("span.gauge", {}, Array.from({ length: most }, (_, pip) => el(pip < value ? "i.lit" : "i")));
}
