// The whole console from the keyboard. A key does nothing while the GM is typing or a dialog is open.

import { openDialog } from "../shared/dialog.js";
import { $, el } from "../shared/dom.js";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const focusedPanel = () => document.activeElement.closest("main .panel");

const SHORTCUTS = [
  { keys: "n", about: "New countdown", act: () => $("#new").click() },
  { keys: "jk", about: "Go to the next or the previous panel", act: (key) => step(key === "j" ? 1 : -1) },
  { keys: "123456789", shown: "1–9", about: "Press that button of the panel", act: pressNth },
  { keys: "w", about: "Choose who acts next", act: nextPlayer },
  { keys: "u", about: "Undo", act: () => $("#undo").click() },
  { keys: "r", about: "Redo", act: () => $("#redo").click() },
  { keys: "/", about: "Type a command; Tab completes", act: () => $("#bar input").focus() },
  { keys: "a", about: "All commands", act: () => $("#commands").click() },
  { keys: "?", about: "This list", act: list },
];

export function shortcuts() {
  $("#help").onclick = list;
  addEventListener("keydown", (event) => {
    if (event.target.closest("input, select, dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const shortcut = SHORTCUTS.find(({ keys }) => [...keys].includes(key));
    if (!shortcut) return;
    event.preventDefault();
    if (!event.repeat) shortcut.act(key); // A key held down must not undo the whole night.
  });
}

function step(by) {
  const panels = all("#countdowns .panel").concat(all("#parts .panel"));
  const from = panels.indexOf(focusedPanel());
  panels.at(from < 0 ? Math.min(by, 0) : (from + by) % panels.length)?.focus();
}

function pressNth(digit) {
  if (focusedPanel()) all(".main .keys .key", focusedPanel())[digit - 1]?.click();
}

function nextPlayer() {
  const chosen = $("#who [aria-pressed=true]");
  (chosen ? (chosen.nextSibling ?? chosen) : $("#who button"))?.click();
}

function list() {
  const entry = ({ keys, shown = [...keys].join(" "), about }) => [el("dt", {}, shown), el("dd", {}, about)];
  openDialog("Keyboard shortcuts", el("dl.shortcuts", {}, SHORTCUTS.flatMap(entry)));
}
