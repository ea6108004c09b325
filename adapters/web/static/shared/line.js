// A countdown on one line: its name, its gauge and its tick. Its name opens all the rest.

/** @import { Control, Desk, Panel } from "./types.js" */

import { el, keyedList, set, titled } from "./dom.js";
import { key, keyOf } from "./keys.js";
import { grip, identify, pin } from "./marks.js";
import { gaugeOf } from "./meter.js";
import { showReading } from "./reading.js";

/** For a countdown with more moves than fit on a line. */
const CHOOSE = { label: "Play…", command: { do: "" }, asks: true };

/** @param {Panel} first @param {Desk} desk */
export function line(first, desk) {
  let shown = first;
  const [name, gauges, mark] = [el("span.name", { dir: "auto" }), el("span.gauges"), el("small.mark")];
  const [reading, quick] = [el("b.reading"), el("div.quick")];
  const opener = el("button.opener", { type: "button", onclick: () => desk.open?.(shown) }, name, mark, reading, gauges);
  const [handle, pinned] = desk.edit ? [grip(), pin(desk.edit)] : [];
  const node = el("article.line", { tabindex: -1 }, handle?.node, opener, pinned?.node, quick);

  /** @param {Control} control @param {HTMLElement} button */
  const onPress = ({ command, label, asks }, button) =>
    asks ? desk.open?.(shown) : desk.press({ command, label: `${shown.name}: ${label}`, followsRename: true }, button);
  const showQuick = keyedList(quick, keyOf, () => key(onPress));

  /** @param {Panel & { together?: boolean }} panel */
  function update(panel) {
    shown = panel;
    identify(node, panel);
    node.style.breakBefore = panel.together ? "avoid" : "";
    name.textContent = panel.name;
    const { visibility = "public", status = "running" } = panel;
    mark.textContent = titled([visibility !== "public" && visibility, status !== "running" && status].filter(Boolean).join(", "));
    set(opener, { title: [panel.name, panel.memo].filter(Boolean).join("\n"), "aria-label": `Open ${panel.name}` });
    gauges.replaceChildren(...(panel.meters ?? []).map(gaugeOf));
    showReading(reading, panel, node);
    handle?.update(panel);
    pinned?.update(panel);
    showQuick(panel.quick ?? (panel.controls ? [CHOOSE] : []));
  }

  return { node, update };
}
