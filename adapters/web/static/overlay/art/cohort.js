// What is in play around the Cohort: traits, the Hand of Doom's lingering effects, and Stress.

import { html, write } from "../dom.js";
import { pop } from "../motion.js";

// A table may hold 200 traits, which nobody could read on a stream. The latest are named, and the rest counted.
const MOST_NAMED = 8;

export function hasNews({ traits, effects, stress }) {
  return traits.length > 0 || effects.length > 0 || Object.values(stress).some(Boolean);
}

export function cohort() {
  const element = html("article", { class: "plate cohort" });
  let seen = new Set();

  function show({ traits, effects, stress }) {
    const stressed = Object.entries(stress).filter(([, points]) => points);
    element.replaceChildren(
      row("Traits", latest(traits.map(({ kind, name }) => chip(kind, name)))),
      row("Doom", latest(effects.map(({ text }) => chip("effect", text)))),
      row("Stress", stressed.map(([name, points]) => chip("stress", name, html("b", {}, points)))),
    );
    const chips = [...element.querySelectorAll("li")];
    for (const each of chips) if (!seen.has(each.textContent)) pop(each);
    seen = new Set(chips.map((each) => each.textContent));
  }

  return { element, show };
}

function row(label, chips) {
  return chips.length ? html("section", {}, html("span", { class: "label" }, label), html("ul", {}, ...chips)) : "";
}

function latest(chips) {
  const others = chips.length - MOST_NAMED;
  return others > 0 ? [...chips.slice(others), chip("others", `and ${others} more`)] : chips;
}

function chip(kind, text, ...after) {
  return html("li", { "data-chip": kind }, write(html("bdi", {}), text), ...after);
}
