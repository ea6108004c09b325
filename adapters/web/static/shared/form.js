// Any command as a labelled form.

import { openDialog } from "./dialog.js";
import { el, prose, set, titled } from "./dom.js";
import { field } from "./field.js";
import { refuse } from "./refusal.js";

const drafts = new Map();

/** Gives `{ node, read }`. `onDone(reply)` follows an accepted command. A refused one leaves the form as typed. */
export function commandForm(spec, given, press, onDone) {
  const fields = new Map(spec.fields.map((each) => [each.name, field(each, given[each.name])]));
  const read = () => Object.fromEntries([...fields].map(([name, { read }]) => [name, read()]));
  const nodes = (wanted) => spec.fields.filter(wanted).map(({ name }) => fields.get(name).node);
  const leads = ({ name, required }) => required || name === "visibility";
  const submit = el("button.primary", { type: "submit" });
  const node = el(
    "form.command",
    { oninput: relabel, onsubmit: send },
    nodes(leads),
    el("div.optional", {}, nodes((each) => !leads(each))),
    el("p.help", {}, prose(`${spec.summary} ${spec.details}`)),
    submit,
  );

  // The last thing read before a countdown starts is who will see it.
  function relabel() {
    const { visibility } = read();
    submit.textContent = visibility ? `Start it, ${visibility}` : titled(spec.verb);
    set(submit, { "data-visibility": visibility });
  }

  async function send(event) {
    event.preventDefault();
    if (submit.hasAttribute("aria-busy")) return refuse(submit, "That is on its way, and is sent until it lands.");
    const reply = await press({ do: spec.do, ...read() }, submit);
    if (reply) onDone(reply);
  }

  relabel();
  return { node, read };
}

/** Opens the form of a command that is partly given. Closed unsent, it keeps its draft for the next time. */
export function askFor(command, catalogue, press) {
  const [key, spec] = [JSON.stringify(command), catalogue.find((each) => each.do === command.do)];
  if (!drafts.has(key)) {
    const { node } = commandForm(spec, command, press, () => {
      drafts.delete(key);
      node.closest("dialog")?.close();
    });
    drafts.set(key, node);
  }
  const dialog = openDialog(titled(spec.verb), drafts.get(key));
  if (command.name) dialog.querySelectorAll("input")[1]?.focus();
}
