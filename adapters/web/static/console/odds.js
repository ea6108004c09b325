// The odds, drawn in a space that each panel keeps for them, so that their arrival moves nothing.

import { el } from "../shared/dom.js";
import { keep, kept } from "../shared/kept.js";
import { refresher } from "../shared/refresh.js";

const MOST_BARS = 20;
const MOST_DICE = 12;

export function odds(api) {
  const dice = el("select", { "aria-label": "Dice in the next roll" });
  for (let count = 1; count <= MOST_DICE; count++) dice.add(new Option(`${count}d6`, count));
  dice.value = kept("dice") || 4;
  dice.onchange = () => {
    keep("dice", dice.value);
    refresh();
  };
  const ofTheNextRoll = el("figcaption");

  const refresh = refresher(async () => {
    const { countdowns, pending, ...ofParts } = await api.getSlowly("odds", { dice: dice.value });
    const ofCountdown = new Map(Object.entries(countdowns));
    for (const figure of document.querySelectorAll("[data-name] .odds")) {
      const found = ofCountdown.get(figure.closest(".panel").dataset.name);
      figure.replaceChildren();
      if (found) figure.append(chart(found), el("figcaption", { title: found.summary }, found.summary));
    }
    const pool = document.querySelector("#parts [data-odds] .odds");
    if (pool && !pool.contains(dice)) pool.append(dice, ofTheNextRoll);
    const summaries = Object.values(ofParts).flatMap((answer) => answer?.summary ?? []);
    ofTheNextRoll.textContent = ofTheNextRoll.title = summaries.join(" ");
    if (pending) setTimeout(refresh);
  });

  return { slot: () => el("figure.odds"), show: () => document.querySelector(".panel[data-odds]") && refresh() };
}

/** A bar for each further roll: the chance that the countdown has ended by then. The median's is lit. */
function chart({ by_roll: chances, unit, median }) {
  const nearlyAll = chances.findIndex((chance) => chance >= 0.95) + 1 || chances.length;
  const step = Math.ceil(nearlyAll / MOST_BARS);
  const percent = (roll) => `${Math.floor(100 * chances[roll - 1] + 1e-9)}%`; // Never rounded up to a certainty.
  const rolls = Array.from({ length: Math.floor(nearlyAll / step) }, (_, bar) => (bar + 1) * step);
  const told = (roll) => `${percent(roll)} ended by ${unit} ${roll}`;
  const bar = (roll) => {
    const lit = median > roll - step && median <= roll;
    return el(lit ? "i.median" : "i", { title: told(roll), style: `height: ${percent(roll)}` });
  };
  const last = rolls.at(-1);
  const scale = last && el("small", {}, `${percent(last)}\nby ${last}`);
  return el("div.chart", { role: "img", "aria-label": last && told(last) }, rolls.map(bar), scale);
}
