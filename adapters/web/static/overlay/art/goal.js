// A goal: one die, spinning down.

import { die } from "../parts/die.js";
import { track } from "../parts/gauges.js";

export function goal() {
  const [solid, left] = [die({ field: "value" }), track()];
  return {
    emblem: solid.element,
    gauge: left.element,
    show(state) {
      solid.show(state.die, state.value);
      left.show(state.value, state.die);
      return `Goal · d${state.die}`;
    },
  };
}
