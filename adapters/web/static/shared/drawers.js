// A panel's rarer buttons, a drawer at a time. Who rolls physical dice does so all night, so the choice is remembered.

import { el, keyedList, set } from "./dom.js";
import { keep, kept } from "./kept.js";
import { keys } from "./keys.js";
import { tray } from "./tray.js";

const SHUT = "shut";
const NEVER_REMEMBERED = ["Visibility", "More"]; // Reveal must not lie under the thumb for the next secret.

/** Gives `{ node, update }`. With `startOpen`, the first drawer is open until another choice is made. */
export function drawers(kind, startOpen, onPress) {
  const [tabs, drawer] = [el("div.tabs"), keys(pressAndTidy)];
  let [chosen, open, controls] = [kept(`drawer.${kind}`), null, []];
  const showTabs = keyedList(tabs, ({ group }) => group, ({ group }) => {
    const node = el("button", { type: "button", onclick: () => toggle(group) }, group);
    return { node, update: ({ expanded }) => set(node, { "aria-expanded": String(expanded) }) };
  });

  const list = tray(() => update(controls));

  function pressAndTidy(control, button) {
    if (list.take(control)) return;
    onPress(control, button);
    if (open === "Visibility") toggle(open);
  }

  function toggle(group) {
    chosen = open === group ? SHUT : group;
    if (!NEVER_REMEMBERED.includes(group)) keep(`drawer.${kind}`, chosen);
    update(controls);
  }

  function update(latest) {
    controls = latest;
    const groups = [...new Set(controls.map(({ group }) => group))];
    open = chosen || (startOpen ? groups.find((group) => !NEVER_REMEMBERED.includes(group)) : null);
    showTabs(groups.map((group) => ({ group, expanded: group === open })));
    drawer.update(list.controls(controls.filter(({ group }) => group === open)));
  }

  return { node: el("div", {}, tabs, drawer.node), update };
}
