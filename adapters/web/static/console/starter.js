// A new countdown: a name and Enter. Every kind comes from the catalogue, filled in from its own example.

import { openDialog } from "../shared/dialog.js";
import { $, el, prose, titled } from "../shared/dom.js";
import { choice } from "../shared/field.js";
import { commandForm } from "../shared/form.js";
import { keep, kept } from "../shared/kept.js";
import { goToPanel } from "../shared/panel.js";

export function starter(catalogue, press, refresh) {
  const kinds = new Map(catalogue.filter(({ starts }) => starts).map((spec) => [spec.do, spec]));
  let form = null;
  let dialog = null;

  function formFor(kind) {
    const spec = kinds.get(kind);
    const examples = spec.fields.filter(({ required }) => required).map(({ name, example }) => [name, example]);
    // Neither another kind nor a reload may quietly make a secret public.
    const { name = "", visibility = kept("visibility") || undefined } = form?.read() ?? {};
    keep("kind", kind);
    // A reply that was held up must not close a form that has been opened since.
    const onDone = (reply) => form === made && started(reply);
    const made = commandForm(spec, { ...Object.fromEntries(examples), name, visibility }, press, onDone);
    form = made;
    return form.node;
  }

  /** The countdown that has just been started is the one that the GM will press next. */
  async function started({ board }) {
    form.node.querySelector("input").value = "";
    keep("visibility", form.read().visibility);
    dialog.close();
    await refresh();
    goToPanel(board.countdowns.at(-1), "nearest");
  }

  function open(kind = kinds.has(kept("kind")) ? kept("kind") : [...kinds.keys()][0]) {
    const picker = choice({ name: "kind", options: [...kinds.keys()], required: true }, kind);
    picker.node.onchange = () => form.node.replaceWith(formFor(picker.read()));
    // A pointer goes on to the name. The arrow keys, whose clicks have no count, stay among the kinds.
    picker.node.onclick = ({ detail }) => detail && setTimeout(() => form.node.querySelector("input").focus());
    dialog = openDialog("New countdown", picker.node, formFor(kind));
  }

  for (const [kind, { summary }] of kinds) {
    const words = [el("b", {}, titled(kind)), el("small", {}, prose(summary))];
    $("#kinds").append(el("button", { type: "button", onclick: () => open(kind) }, words));
  }
  $("#new").onclick = () => open();
}
