// What a new table needs, in three steps. It stays until the GM dismisses it, and each step ticks itself off.

/** @import { Api, Panel, Send } from "../shared/types.js" */

import { $, set } from "../shared/dom.js";
import { keep, kept } from "../shared/kept.js";
import { copyable } from "./copy.js";

/**
 * @param {Api} api @param {Send} press
 * @param {{ watch(watcher: (answer: { people: { seated: boolean }[] }) => void): void }} roster
 */
export function firstSteps({ table }, press, roster) {
  const [card, memory] = [$("#first-steps"), `first-steps.${table}`];
  const [start, stream, seat] = card.querySelectorAll("li");
  const link = copyable("Link for OBS", `${location.origin}/overlay/${table}`);
  const form = start.querySelector("form");

  /** @param {"" | "begun" | "copied" | "dismissed"} stage */
  function reach(stage) {
    if (stage) keep(memory, stage);
    card.hidden = ["", "dismissed"].includes(kept(memory));
    set(stream, { "data-done": kept(memory) === "copied" });
  }

  form.onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    keep("kind", "clock"); // New countdown opens on the kind that was last used.
    const command = { do: "clock", ...Object.fromEntries(new FormData(form)) };
    if (!(await press({ command, label: `Clock ${form.elements.name.value}` }, form.querySelector("button"))).refused) form.reset();
  };
  stream.querySelector("p").after(link.node);
  link.node.querySelector("button").addEventListener("click", () => reach("copied"));
  for (const button of card.querySelectorAll("[data-opens]")) button.onclick = () => $(button.dataset.opens).click();
  card.querySelector(".close").onclick = () => reach("dismissed");
  roster.watch(({ people }) => set(seat, { "data-done": people.some(({ seated }) => seated) }));

  return {
    /** @param {{ seq: number, countdowns: Panel[] }} controls */
    show({ seq, countdowns }) {
      set(start, { "data-done": countdowns.length > 0 });
      reach(seq || kept(memory) ? "" : "begun");
    },
  };
}
