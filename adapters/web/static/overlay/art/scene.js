// A scene: Hope facing Dread.

import { html } from "../dom.js";
import { die } from "../parts/die.js";
import { track } from "../parts/gauges.js";

export function scene() {
  const [hope, dread] = [side("hope", -1), side("dread", 1)];
  return {
    emblem: hope.die,
    gauge: html("div", { class: "duel" }, hope.gauge, dread.gauge),
    aside: html("div", { class: "emblem dread" }, dread.die),
    show(state) {
      hope.show(state);
      dread.show(state);
    },
  };
}

function side(field, mirror) {
  const [solid, left] = [die({ field, mirror }), track()];
  return {
    die: solid.element,
    gauge: html("div", { class: field }, left.element, html("span", { class: "label" }, field)),
    show(state) {
      solid.show(state.die, state[field]);
      left.show(state[field], state.die);
    },
  };
}
