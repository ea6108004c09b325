// The whole console from the keyboard. A letter is a shortcut only when it stands alone: one that starts a word is
// typing that missed the command bar, and is put there.

import { openDialog } from "../shared/dialog.js";
import { $, el } from "../shared/dom.js";
import { pressByKey, tooSoon } from "../shared/intent.js";

const ALONE = 450; // Milliseconds without another letter.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const focusedPanel = () => document.activeElement.closest("main article");

// One that `opens` a field passes the letters after it on to that field.
const SHORTCUTS = [
  { keys: "n", about: "New countdown", opens: true, act: () => $("#new").click() },
  { keys: "jk", about: "Go to the next or the previous panel", act: (key) => step(key === "j" ? 1 : -1) },
  { keys: "123456789", shown: "1–9", about: "Press that button of the panel", act: pressNth },
  { keys: "e", about: "Open the countdown's details and history", act: () => focusedPanel()?.querySelector(".opener, .more")?.click() },
  { keys: "f", about: "Find a countdown", opens: true, act: () => $("#search").focus() },
  { keys: "v", about: "View as panels or as a list", act: () => $("#layout [aria-pressed=false]").click() },
  { keys: "w", about: "Choose who acts next", act: nextPlayer },
  { keys: "u", about: "Undo", act: () => tooSoon($("#undo")) || $("#undo").click() },
  { keys: "r", about: "Redo", act: () => $("#redo").click() },
  { keys: "/", about: "Type a command; Tab completes", opens: true, act: () => $("#bar input").focus() },
  { keys: "a", about: "All commands", opens: true, act: () => $("#commands").click() },
  { keys: "?", about: "This list", act: list },
];

const MOVING = { shown: "Alt ↑ ↓", about: "Move the countdown up or down" };

const shortcutOf = (key) => SHORTCUTS.find(({ keys }) => [...keys].includes(key.toLowerCase()));

/** `names()` gives the names on the board, with which a line may begin as well as with a verb. */
export function shortcuts(catalogue, bar, names) {
  const verbs = ["help", ...catalogue.map(({ verb }) => verb.split(" ")[0])];
  let [held, times, timer] = ["", [], null];

  /** Decides what the held keys were. Until the typing has `paused`, the start of a line could still be either. */
  function decide(paused) {
    clearTimeout(timer);
    const [first = "", ...rest] = held;
    const [run, word, shortcut] = [held, held.toLowerCase(), shortcutOf(first)];
    const firstWords = [...verbs, ...names().map((name) => name.toLowerCase().split(" ")[0])];
    const startsLine = firstWords.some((each) => each.startsWith(word));
    const presses = /^[1-9][1-9jk]*$/.test(word); // Unless it goes on as "1d6" or "2 doom" does.
    if (!run) return;
    const undecided = presses || (shortcut && startsLine && !verbs.includes(word));
    if (undecided && !paused) return (timer = setTimeout(decide, ALONE, true));
    const at = times.at(-held.length);
    held = "";
    const repeats = presses || (rest.length === 1 && (rest[0] === first || /[1-9jk]/.test(rest[0])));
    const isWord = !presses && (startsLine || firstWords.includes(word.trim()));
    if (!shortcut || (rest.length && (isWord || !(shortcut.opens || repeats)))) return bar.type(run);
    shortcut.act(first.toLowerCase(), at);
    if (shortcut.opens) return rest.length && typeOn(rest.join(""));
    held = rest.join("");
    decide(paused);
  }

  $("#help").onclick = list;
  addEventListener("pointerdown", () => decide(true), true);
  addEventListener("keydown", (event) => {
    if (event.target.closest("input, textarea, select, dialog, .refusal") || $("dialog[open], .gate")) return;
    if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
    if ([...event.key].length > 1 || (event.key === " " && !held)) {
      if (held && event.key === "Enter") event.preventDefault();
      if (event.key === "Escape" || event.key === "Backspace") held = "";
      return decide(true);
    }
    event.preventDefault();
    if (event.repeat) return; // A key held down must not undo the whole night.
    times = [...(held ? times : []), event.timeStamp];
    held += event.key;
    decide(false);
  });
}

function typeOn(text) {
  const input = document.activeElement;
  input.setRangeText?.(text, input.selectionStart, input.selectionEnd, "end");
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function step(by) {
  const panels = all("#countdowns article").concat(all("#parts .panel"));
  const from = panels.indexOf(focusedPanel());
  panels.at(from < 0 ? Math.min(by, 0) : (from + by) % panels.length)?.focus();
}

/** Once a countdown has ended, the digit that ran it down must not go on to clear it away. */
function pressNth(digit, at) {
  const panel = focusedPanel();
  const button = panel?.matches(":not([data-ended])") && all(".main .keys .key, .quick .key", panel)[digit - 1];
  if (button) pressByKey(button, digit, at);
}

function nextPlayer() {
  const chosen = $("#who [aria-pressed=true]");
  (chosen ? (chosen.nextSibling ?? chosen) : $("#who div button"))?.click();
}

function list() {
  const entry = ({ keys, shown = [...keys].join(" "), about }) => [el("dt", {}, shown), el("dd", {}, about)];
  const help = el("p.help", {}, "A letter acts when it stands alone. A word goes into the command bar.");
  openDialog("Keyboard shortcuts", el("dl.shortcuts", {}, [...SHORTCUTS, MOVING].flatMap(entry)), help);
}
