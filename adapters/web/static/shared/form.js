// Any command as a labelled form.

import { openDialog } from "./dialog.js";
import { el, prose, set, titled } from "./dom.js";
import { field } from "./field.js";

/**
 * A command's fields as `{ nodes, read }`. `known` is whatever the page has of the catalogue's `commands`, the
 * `countdowns()` that a command could be about, and other `names()` by the field that takes them.
 */
function fieldsOf(spec, { given = {}, fixed = {}, known = {} }) {
  const specs = spec.fields.filter(({ name }) => !(name in fixed));
  const offersFor = (name) =>
    spec.about_a_countdown && name === "name" ? known.countdowns?.() : known.names?.()?.[name];
  const made = (each) =>
    each.input === "command"
      ? commandPicker(known.commands.filter(({ in_a_piece }) => in_a_piece), given[each.name], known)
      : field({ ...each, offers: offersFor(each.name) }, given[each.name]);
  const fields = new Map(specs.map((each) => [each.name, made(each)]));
  const nodes = (wanted) => specs.filter(wanted).map(({ name }) => fields.get(name).node);
  const leads = ({ name, required }) => required || name === "visibility";
  return {
    nodes: [...nodes(leads), el("div.optional", {}, nodes((each) => !leads(each)))],
    read: () => ({ ...fixed, ...Object.fromEntries([...fields].map(([name, { read }]) => [name, read()])) }),
  };
}

const helpOf = (spec) => el("p.help", {}, prose(`${spec.summary} ${spec.details ?? ""}`));

/** A whole command as one field: any of `specs`, with its own fields below. Gives `{ node, read, help }`. */
export function commandPicker(specs, given = {}, known = {}) {
  const sorted = [...specs].sort((one, other) => one.verb.localeCompare(other.verb));
  const option = ({ do: value, verb }) => el("option", { value, selected: value === given.do }, titled(verb));
  const unchosen = !given.do && el("option", { value: "" }, "Choose…");
  const verb = el("select", { "aria-label": "Command to play", required: true }, unchosen, sorted.map(option));
  const [body, help] = [el("div.fields"), el("div.fields")];
  let [fields, held] = [null, given];

  function draw() {
    const spec = specs.find((each) => each.do === verb.value);
    // Another command takes over its subject and its secrecy alone: a private note must not become a reason on air.
    const { name, visibility } = (held = { ...held, ...fields?.read() });
    fields = spec && fieldsOf(spec, { given: { ...(spec.do === given.do && given), name, visibility }, known });
    body.replaceChildren(...(fields?.nodes ?? []));
    help.replaceChildren(spec ? helpOf(spec) : "");
  }

  verb.oninput = draw;
  draw();
  const node = el("div.fields", {}, el("label.field", {}, el("span", {}, "Command"), verb), body);
  return { node, help, read: () => fields && { do: verb.value, ...fields.read() } };
}

/** Who a command is credited to. */
export function whoField(names, given) {
  return field({ name: "by", label: "Who did it", input: "name", options: [], offers: names }, given);
}

/** `onSubmit(button)` may return a promise, and the form takes no second press until it is kept. */
export function formOf(nodes, words, onSubmit) {
  const submit = el("button.primary", { type: "submit" }, words);

  async function onsubmit(event) {
    event.preventDefault();
    set(submit, { "aria-busy": true });
    await onSubmit(submit);
    set(submit, { "aria-busy": false });
  }

  return el("form.command", { onsubmit }, nodes, submit);
}

/**
 * Gives `{ node, read }`, filled in from `given`, and calls `onSubmit(command, button)` as `formOf` does.
 * `fixed` values are part of the command, and have no field.
 */
export function commandForm(spec, { onSubmit, ...options }) {
  const { nodes, read } = fieldsOf(spec, options);
  const node = formOf([...nodes, helpOf(spec)], "", (button) => onSubmit({ do: spec.do, ...read() }, button));
  const submit = node.lastChild;

  // The last thing read before a countdown starts is who will see it.
  function relabel() {
    const { visibility } = read();
    submit.textContent = visibility ? `Start it, ${visibility}` : titled(spec.verb);
    set(submit, { "data-visibility": visibility });
  }

  node.oninput = relabel;
  relabel();
  return { node, read };
}

/** How a form's press is named while it waits: "Trait Keen Eye". */
export function labelOf({ verb, fields }, command) {
  const lead = fields.map(({ name }) => command[name]).find((value) => value && value !== true);
  return [titled(verb), lead].flat().filter(Boolean).join(" ");
}

/**
 * Gives `ask(command)`, which opens the form of a command that is partly given. A form that is closed unsent is forgotten:
 * what was typed in it may be a secret, which the next text must not be joined to. `specOf(verb)` reads the catalogue, and `known` is as for `fieldsOf`.
 */
export function forms(specOf, press, known) {
  return function ask(command, given = command) {
    const spec = specOf(command.do);
    // A panel's form is for that panel alone, so its name is the title and cannot be typed over.
    const fixed = spec.moves && command.name ? { name: command.name } : {};
    const form = commandForm(spec, { given, fixed, known, onSubmit });
    const dialog = openDialog([titled(spec.verb), fixed.name].filter(Boolean).join(": "), form.node);
    if (fixed.name) [...form.node.querySelectorAll("[type=text]")].find(({ value }) => !value)?.focus();

    async function onSubmit(filled, button) {
      const again = () => ask(command, filled);
      const what = { command: filled, label: labelOf(spec, filled), again, followsRename: Boolean(fixed.name) };
      if (!(await press(what, button)).refused) dialog.close();
    }

    return form.node.querySelector("[type=submit]");
  };
}
