// A row of buttons, each saying what it will do. A button keeps its node, and so its place and focus, as that changes.

import { el, keyedList, set } from "./dom.js";
import { refuse } from "./refusal.js";

const SETTLE = 400; // Longer than a double tap.

/** Gives `{ node, update }`. `onPress(control, button)` is not called for one that the rules would refuse. */
export function keys(onPress) {
  const [presses, forms] = [el("div.keys"), el("div.forms")];
  const list = (parent) => keyedList(parent, ({ command }) => JSON.stringify(command), () => key(onPress));
  const [showPresses, showForms] = [list(presses), list(forms)];

  function update(controls) {
    const pressed = controls.filter(({ asks }) => !asks);
    const first = presses.firstChild;
    presses.dataset.count = pressed.length;
    showPresses(pressed);
    if (first && first !== presses.firstChild) {
      set(presses, { "data-settling": true });
      setTimeout(set, SETTLE, presses, { "data-settling": false });
    }
    showForms(controls.filter(({ asks }) => asks));
  }

  return { node: el("div", {}, presses, forms), update };
}

function key(onPress) {
  const node = el("button.key", { type: "button" });

  function update(control) {
    const { label, does = "", ending, refusal, legal = true } = control;
    const outcome = refusal?.replaceAll("`", "") ?? [does, ending].filter(Boolean).join(", ");
    set(node, {
      title: outcome || null,
      "aria-label": outcome ? `${label}: ${outcome}` : label,
      "aria-disabled": Boolean(refusal), // Unlike `disabled`, this keeps the focus and can still say why.
      "data-ending": ending,
      "data-waits": !legal,
      onclick: () => (refusal ? refuse(node, refusal) : onPress(control, node)),
    });
    // Lines break between changes, and not inside one.
    const words = !legal ? "Not now" : refusal ? outcome : does.replace(/ (?=→|[\d,]+ →)|(→) /g, "$1\u00a0");
    node.replaceChildren(el("b", {}, label), el("small", {}, words));
    if (ending) node.append(el("em", {}, ending));
  }

  return { node, update };
}
