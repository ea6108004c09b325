// The slim layout's art for every kind of countdown: one line, drawn from the gauges that the board gives.

import { html } from "../dom.js";
import { tally, track } from "../parts/gauges.js";
import { sigil } from "../parts/sigils.js";
import { timeLeft } from "../parts/time-left.js";

/** @import { Countdown, Gauge } from "../board-types.js" */

/** @param {string} kind */
export function line(kind) {
  if (kind === "veiled") return { emblem: "", aside: sigil("veil"), show() {} };
  if (kind !== "timer") return gauges();
  const { gauge, numerals, show } = timeLeft();
  return { emblem: "", aside: html("div", { class: "readings" }, html("div", {}, gauge, numerals)), show };
}

function gauges() {
  const aside = html("div", { class: "readings" });
  /** @type {ReturnType<typeof reading>[]} */
  let readings = [];
  let labels = "";

  /** @param {Countdown} countdown */
  function show({ gauges = [] }) {
    const next = gauges.map(({ label }) => label).join("\n");
    if (next !== labels) {
      readings = gauges.map(({ label }) => reading(label));
      aside.replaceChildren(...readings.map(({ element }) => element));
      aside.classList.toggle("labelled", gauges.length > 1);
      labels = next;
    }
    gauges.forEach((gauge, index) => readings[index].show(gauge));
  }

  return { emblem: "", aside, show };
}

/** @param {string} label */
function reading(label) {
  const [bar, count] = [track(), tally(label.toLowerCase())];
  const name = html("span", { class: "label", dir: "auto" }, label);
  return {
    element: html("div", { "data-gauge": label.toLowerCase() }, name, bar.element, count.element),
    /** @param {Gauge} gauge */
    show({ value, least, most, text }) {
      const floor = Math.min(least, 0);
      bar.element.hidden = most === null || text !== null;
      if (most !== null) bar.show(value - floor, most - floor);
      count.show(text ?? value, bar.element.hidden || floor ? undefined : most);
    },
  };
}
