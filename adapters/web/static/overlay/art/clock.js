// A progress clock: a circle of segments, filling.

import { dial, tally } from "../parts/gauges.js";

export function clock() {
  const [face, count] = [dial(), tally("ticks")];
  return {
    emblem: face.element,
    aside: count.element,
    show({ ticks, limit }) {
      face.show(ticks, limit);
      count.show(ticks, limit);
      return `${limit - ticks} to go`;
    },
  };
}
