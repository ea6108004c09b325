// A new countdown: a name and Enter. Every kind comes from the catalogue, filled in from its own example.

import { openDialog } from "../shared/dialog.js";
import { $, el, prose, titled } from "../shared/dom.js";
import { choice } from "../shared/field.js";
import { commandForm, labelOf } from "../shared/form.js";
import { keep, kept } from "../shared/kept.js";
import { goToPanel } from "../shared/panel.js";

/** Gives `open(kind)`, the one way to a form that starts a countdown. `ownForms` stand in for the catalogue's. */
export function starter(catalogue, press, refresh, known, ownForms = {}) {
  const kinds = new Map(catalogue.filter(({ starts }) => starts).map((spec) => [spec.do, spec]));
  let name = ""; // Typed in the open dialog, and carried from one kind's form to the next.

  function open(kind = kinds.has(kept("kind")) ? kept("kind") : [...kinds.keys()][0], refused = {}) {
    name = "";
    let form = formFor(kind, refused);
    const picker = choice({ name: "kind", options: [...kinds.keys()], required: true }, kind);
    const dialog = openDialog("New countdown", picker.node, form.node);
    picker.node.onchange = () => form.node.replaceWith((form = formFor(picker.read())).node);
    // A pointer goes on to the name. The arrow keys, whose clicks have no count, stay among the kinds.
    picker.node.onclick = ({ detail }) => detail && setTimeout(() => dialog.querySelector("form input")?.focus());
    dialog.querySelector("form input")?.select();
    return form.node.querySelector("[type=submit]");
  }

  function formFor(kind, refused) {
    const spec = kinds.get(kind);
    const examples = spec.fields.filter(({ required }) => required).map(({ name, example }) => [name, example]);
    // Neither another kind, nor a closed form, nor a reload may quietly make a secret public.
    const given = { ...Object.fromEntries(examples), name, visibility: kept("visibility") || undefined, ...refused };
    const onSubmit = (command, button) => start(spec, command, button);
    const form = (ownForms[kind] ?? commandForm)(spec, { given, onSubmit, reopen: () => open(kind), known });
    form.node.addEventListener("input", () => {
      name = form.read().name ?? "";
      keep("visibility", form.read().visibility);
    });
    keep("kind", kind);
    return form;
  }

  async function start(spec, command, button) {
    const dialog = button.closest("dialog");
    const label = `${labelOf(spec, command)}, ${command.visibility}`;
    const { reply, refused } = await press({ command, label, again: () => open(spec.do, command) }, button);
    if (refused) return;
    dialog.close();
    // The countdown that has just been started is the one that the GM will press next.
    if (reply) refresh().then(() => goToPanel(reply.board.countdowns.at(-1), "nearest"));
  }

  for (const [kind, { summary }] of kinds) {
    const words = [el("b", {}, titled(kind)), el("small", {}, prose(summary))];
    $("#kinds").append(el("button", { type: "button", onclick: () => open(kind) }, words));
  }
  $("#new").onclick = () => open();
  return open;
}
