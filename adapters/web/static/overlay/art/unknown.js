// A kind with no art of its own yet: every number that the board gives for it, under its field's name.

import { html } from "../dom.js";
import { sigil } from "../parts/sigils.js";

export function unknown() {
  const readings = html("div", { class: "readings" });
  return {
    emblem: sigil("gem"),
    gauge: readings,
    show(state) {
      const numbers = Object.entries(state).filter(([, value]) => typeof value === "number");
      readings.replaceChildren(...numbers.map(reading));
      return state.kind;
    },
  };
}

function reading([field, value]) {
  return html("span", { class: "label" }, `${field.replaceAll("_", " ")} `, html("b", { "data-value": field }, value));
}
