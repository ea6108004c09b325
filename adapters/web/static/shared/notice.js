// One line that is always in sight: the latest event, or else the presses that wait and why.

import { el, keyedList, set } from "./dom.js";

const QUIET = "Live. The next event is told here.";

export function noticeLine(node) {
  const now = { latest: "", offline: false, fault: "", letters: [], why: "", open: false };
  const words = el("span", { role: "status" });
  const list = el("ol.waiting", { "aria-label": "Presses that have not landed" });
  const showLetters = keyedList(list, ({ id, refusal }) => `${id} ${Boolean(refusal)}`, chip);
  // The line has room for two or three. Its words open the whole list, which floats over the page.
  const spread = el("button.spread", { type: "button", "aria-label": "Show every press that waits", hidden: true });
  spread.onclick = () => change({ open: !now.open });
  node.append(words, spread, list);

  function chip(letter) {
    const { label, refusal } = letter;
    const cause = refusal?.replaceAll("`", "");
    const name = `${refusal ? "Dismiss" : "Drop"}: ${label}`;
    const button = (attributes, ...content) => el("button", { type: "button", ...attributes }, ...content);
    const said = [el("b", { dir: "auto" }, label), cause && el("small", {}, cause)];
    const reopen = refusal && button({ onclick: () => now.reopen(letter, reopen) }, said);
    const drop = button({ "aria-label": name, title: name, onclick: () => now.drop(letter) }, "✕");
    const body = el("div", { role: refusal && "alert" }, reopen || said);
    return { node: el("li", { title: cause ?? label, "data-refused": Boolean(refusal) }, body, drop) };
  }

  function change(changes) {
    const { latest, offline, fault, letters, why } = Object.assign(now, changes);
    const held = letters.filter(({ refusal }) => !refusal).length;
    const trouble = offline ? "Offline. Reconnecting…" : why || fault;
    const tally = `${held} ${held === 1 ? "press is" : "presses are"} waiting. ${trouble}`.trim();
    const text = held ? tally : trouble || (letters.length ? "Not played:" : latest || QUIET);
    if (words.textContent !== text) words.textContent = words.title = text;
    set(node, { "data-trouble": Boolean(trouble), "data-listing": letters.length > 0 });
    now.open &&= letters.length > 0;
    set(spread, { hidden: !letters.length, "aria-expanded": String(now.open) });
    showLetters(letters);
  }

  return {
    tell: (latest) => change({ latest }),
    status: (status) => change({ offline: status !== "live" }),
    fault: (fault) => change({ fault }),
    presses: (letters, why, { drop, reopen }) => change({ letters, why, drop, reopen }),
  };
}

export const sentences = (events) => events.map(({ text }) => text).filter(Boolean).join(" ");
