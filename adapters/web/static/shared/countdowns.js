// A table's countdowns under their groups' headings, as panels or as lines, folded and searched.

/** @import { Desk, Panel } from "./types.js" */

import { el, keyedList, set } from "./dom.js";
import { keep, kept } from "./kept.js";
import { line } from "./line.js";
import { tableOfPage } from "./live.js";
import { panelKey, tint } from "./marks.js";
import { panel } from "./panel.js";

const KEPT_TOGETHER = 6; // A longer group may run on into the next column.

/** @typedef {{ heading: string, folded: boolean, colours: (string | undefined)[] }} Heading */
/** @typedef {{ lines: boolean, search: string, countdowns: Panel[] }} Listed */

/**
 * The countdowns by group. Those with none come first, and the groups follow in the order of their first countdowns.
 * @param {Panel[]} countdowns
 */
export function grouped(countdowns) {
  /** @type {Map<string, Panel[]>} */
  const groups = new Map([["", []]]);
  const veiled = countdowns.filter(({ kind }) => !kind); // A seat is not told their kinds or their groups.
  for (const each of [...countdowns.filter(({ kind }) => kind), ...veiled]) {
    const group = each.kind ? (each.group ?? "") : "Veiled";
    groups.set(group, [...(groups.get(group) ?? []), each]);
  }
  return [...groups].filter(([, members]) => members.length);
}

/** Whether every word of a search is in a countdown's name, group or memo. @param {Panel} countdown @param {string} search */
export function matches({ name, group, memo }, search) {
  const plain = (/** @type {string} */ text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const text = plain([name, group, memo].join(" "));
  return plain(search).split(/\s+/).every((word) => text.includes(word));
}

/**
 * Gives a function that takes whatever has changed, and returns the countdowns that the search finds.
 * @param {HTMLElement} parent @param {Desk} desk
 */
export function countdownList(parent, desk) {
  /** @type {Listed} */
  const now = { lines: false, search: "", countdowns: [] };
  const memory = `folded.${tableOfPage()}`;
  /** @type {Set<string>} */
  const folded = new Set(JSON.parse(kept(memory) || "[]"));
  const showItems = keyedList(
    parent,
    (/** @type {Heading | Panel} */ item) => ("heading" in item ? `group ${item.heading}` : `${now.lines} ${panelKey(item)}`),
    (/** @type {Heading | Panel} */ item) => ("heading" in item ? heading(item, fold) : (now.lines ? line : panel)(item, desk)),
  );

  /** @param {string} group @param {boolean} shut */
  function fold(group, shut) {
    folded[shut ? "add" : "delete"](group);
    keep(memory, JSON.stringify([...folded]));
    show({});
  }

  /** @param {Partial<Listed>} changes */
  function show(changes) {
    const { lines, search, countdowns } = Object.assign(now, changes);
    const groups = grouped(countdowns.filter((each) => matches(each, search)));
    const headed = countdowns.some(({ group }) => group);
    set(parent, { "data-lines": lines });
    showItems(
      groups.flatMap(([group, members]) => {
        const shut = headed && folded.has(group) && !search.trim();
        const together = headed && members.length <= KEPT_TOGETHER;
        const head = { heading: group, folded: shut, colours: members.map(({ colour }) => colour) };
        return [...(headed ? [head] : []), ...(shut ? [] : members.map((each) => ({ ...each, together })))];
      }),
    );
    return groups.flatMap(([, members]) => members);
  }

  addEventListener("panelwanted", (event) => {
    const wanted = now.countdowns.find(({ name }) => name === /** @type {CustomEvent} */ (event).detail.name);
    if (wanted) fold(grouped([wanted])[0][0], false);
  });
  return show;
}

/** @param {Heading} first @param {(group: string, shut: boolean) => void} fold */
function heading({ heading: group }, fold) {
  const [count, dots] = [el("small"), el("span.dots")];
  const button = el("button", { type: "button" }, el("bdi", {}, group || "No group"), count, dots);

  /** @param {Heading} latest */
  function update({ folded, colours }) {
    set(button, { "aria-expanded": String(!folded), onclick: () => fold(group, !folded) });
    count.textContent = String(colours.length);
    dots.replaceChildren(...colours.map(() => el("i")));
    colours.forEach((colour, place) => tint(/** @type {HTMLElement} */ (dots.children[place]), colour));
  }

  return { node: el("h2.group", { "data-group": group }, button), update };
}
