// Which game night an export is of, and the head that vouches for that night's log.

import { el } from "../shared/dom.js";
import { headOf } from "./head.js";

/** @typedef {{ number: number, title: string | null, start: string, head: string | null }} Night */

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @param {Night} night */
const named = ({ number, title }) => `Night ${number}${title ? `: ${title}` : ""}`;

/**
 * `refresh` reads the nights from the log. `head` shows that of the chosen night, or else of the last that has ended.
 * @param {{ getSlowly: (path: string, query: object) => Promise<{ nights: Night[] }> }} api
 */
export function nightChoice(api) {
  /** @type {HTMLSelectElement} */
  const select = el("select", { id: "night", onchange: showHead }, new Option("Every night", ""));
  const head = el("div.stack", { id: "last-head" });
  /** @type {Night[]} */
  let nights = [];
  let asking = false;

  function showHead() {
    const night = nights.find((each) => (select.value ? String(each.number) === select.value : each.head));
    const shown = night?.head ? [el("h2", {}, `The head of night ${night.number}`), ...headOf(night.head)] : [];
    head.replaceChildren(...shown);
  }

  async function refresh() {
    if (asking) return;
    asking = true;
    const found = await api.getSlowly("nights", {}).catch(() => null);
    asking = false;
    if (!found || JSON.stringify(found.nights) === JSON.stringify(nights)) return;
    const chosen = select.value;
    nights = found.nights;
    select.length = 1;
    for (const night of nights) {
      const value = String(night.number);
      select.add(new Option(`${named(night)} (${DAY.format(new Date(night.start))})`, value, false, value === chosen));
    }
    showHead();
  }

  return {
    node: el("div.field", {}, el("label", { for: select.id }, "Game night"), select),
    head,
    refresh,
    /** @returns {string[][]} */
    query: () => (select.value ? [["session", select.value]] : []),
  };
}
