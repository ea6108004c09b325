// A row of buttons, each saying what it will do. A button keeps its node, and so its place and focus, as that changes.

import { el, keyedList, set } from "./dom.js";
import { refuse } from "./refusal.js";

const LONGEST_TAG = 14; // Letters that fit on a button's edge.

/** Gives `{ node, update }`. `onPress(control, button)` is not called for one that the rules would refuse. */
export function keys(onPress) {
  const [presses, forms] = [el("div.keys"), el("div.forms")];
  const list = (parent) => keyedList(parent, keyOf, () => key(onPress));
  const [showPresses, showForms] = [list(presses), list(forms)];

  function update(controls) {
    const pressed = controls.filter(({ asks }) => !asks);
    presses.dataset.count = pressed.length;
    showPresses(pressed);
    showForms(controls.filter(({ asks }) => asks));
  }

  return { node: el("div", {}, presses, forms), update };
}

/** A button outlasts its countdown's name, and Resume is the same button as Pause. */
export function keyOf({ command, slot }) {
  return slot ?? JSON.stringify(command.do === "resume" ? { do: "pause" } : { ...command, name: undefined });
}

export function key(onPress) {
  const node = el("button.key", { type: "button" });

  function update(control) {
    const { label, does = "", ending, refusal, legal = true, asks, sets_off: pieces = [] } = control;
    const outcome = refusal?.replaceAll("`", "") ?? [does, ending, ...pieces.map(setOff)].filter(Boolean).join(", ");
    // The rules judged the table as it was last seen. A press that waits may well make this one legal.
    const stands = () => refusal && !document.querySelector(".waiting li:not([data-refused])");
    set(node, {
      title: outcome || null,
      "aria-label": outcome ? `${label}: ${outcome}` : label,
      "aria-disabled": Boolean(refusal), // Unlike `disabled`, this keeps the focus and can still say why.
      "data-counts": !asks,
      "data-ending": ending,
      "data-waits": !legal,
      "data-chosen": control.chosen,
      onclick: () => (stands() ? refuse(node, refusal) : onPress(control, node)),
    });
    const words = !legal ? "Not now" : refusal ? outcome : does && changes(does);
    node.replaceChildren(el("b", {}, label), el("small", {}, words));
    if (ending) node.append(el(ending.length > LONGEST_TAG ? "em.long" : "em", {}, ending));
    if (pieces.length) node.append(piecesTag(pieces));
  }

  return { node, update };
}

function setOff({ piece, sure, refusal }) {
  if (refusal) return `sets off ${piece}, which would be refused. ${refusal}`;
  return `${sure ? "sets" : "may set"} off ${piece}`;
}

function piecesTag(pieces) {
  const refused = pieces.some(({ refusal }) => refusal);
  const names = pieces.map(({ piece, sure }) => (sure ? piece : `${piece}?`)).join(", ");
  return el("em.piece", { "data-refused": refused }, `${refused ? "✕" : "▸"} ${names}`);
}

/** A line may break between two changes, or after a long name, but never among the numbers. */
function changes(does) {
  const numbers = (piece, index) => (index % 2 ? el("span.numbers", {}, piece) : piece);
  const change = (words) => el("span.change", {}, words.split(/([\d,]+ → [\d,]+)/).map(numbers));
  return does.replace(/(→ [\d,]+,) /g, "$1\n").split("\n").flatMap((words) => [change(words), " "]);
}
