// One line of the timeline, opened: the table as it stood then, and what can be done about it.

import { openDialog } from "../shared/dialog.js";
import { el, prose } from "../shared/dom.js";
import { panelList } from "../shared/panel.js";

/** `then` is the answer of `preview`. */
export function showMoment(line, then, mend) {
  const { seq, text } = line;
  const panels = el("div.preview");
  panelList(panels, {})([...then.parts, ...then.countdowns]);
  const close = () => dialog.close();
  const rewind = el("button", { type: "button", onclick: () => mend.rewind(line, rewind, close) }, "Rewind to here");

  const dialog = openDialog(
    `The table after #${seq}`,
    el("p", {}, prose(text)),
    panels,
    el("p.help", {}, "Only you see this. Nothing is deleted by a rewind, and Redo comes back from it."),
    el("div.actions", {}, rewind, mend.buttons(line, close)),
  );
}
