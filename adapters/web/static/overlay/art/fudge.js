// A Fudge countdown: four dice fall where the hourglass stood, and the ticks fill.

import { html } from "../dom.js";
import { drop, showFor } from "../motion.js";
import { die } from "../parts/die.js";
import { tally, track } from "../parts/gauges.js";
import { hourglass } from "../parts/hourglass.js";
import { joined, signed } from "../parts/words.js";

const MARKS = ["−", "", "+"];
const SECONDS_ON_THE_TABLE = 6;

export function fudge() {
  const [glass, ticks, count] = [hourglass(), track(), tally("ticks")];
  const tray = html("div", { class: "tray" });
  return {
    emblem: html("div", { class: "sands" }, tray, glass.element),
    gauge: ticks.element,
    aside: count.element,
    show(state, events) {
      for (const gauge of [glass, ticks, count]) gauge.show(state.ticks, state.limit);
      const roll = events.find(({ type }) => type === "fudge_rolled");
      tray.replaceChildren(...(roll ? thrown(roll) : []));
      if (roll) showFor(tray, SECONDS_ON_THE_TABLE);
      return joined(state.stage, roll && `Rolled ${signed(roll.total)}`, `Ticks on ${signed(state.threshold)}`);
    },
  };
}

/** Physical dice may be reported as a total alone, which one die then stands for. */
function thrown({ faces, total }) {
  const marks = faces?.length ? faces.map((face) => MARKS[face + 1]) : [signed(total)];
  return marks.map((mark, index) => {
    const cube = die({ mark: (face) => MARKS[face % MARKS.length] });
    const element = html("i", { "data-face": faces?.[index] ?? total }, cube.element);
    cube.show(6, mark);
    drop(element, index * 70);
    return element;
  });
}
