// A countdown's memo, group, colour and other details, each changed by itself.

/** @import { Command, Panel, Send } from "../shared/types.js" */

import { el, keyedList, set } from "../shared/dom.js";
import { swatches } from "../shared/swatches.js";

/**
 * @param {Send} press
 * @param {(command: Command) => void} ask Gives back what was typed, if it is refused once the dialog has closed.
 * @param {{ commands: any[], names(): Record<string, string[]> }} known
 */
export function editor(press, ask, known) {
  /** @type {Panel} */
  let shown;

  /** @param {string} label @param {Partial<Command>} changes @param {HTMLElement} control */
  function play(label, changes, control) {
    const command = { do: "edit", name: shown.name, ...changes };
    return press({ command, label: `${shown.name}: ${label}`, followsRename: true, again: () => ask(command) }, control);
  }

  /**
   * A text box with a button that sets it. The board replaces its text only while nothing new is typed there.
   * @param {string} label @param {string} help @param {(text: string) => Partial<Command>} changes
   */
  function box(label, help, changes, tag = "input") {
    const input = el(tag, { type: "text", dir: "auto", autocomplete: "off", "aria-label": label, placeholder: help });
    const button = el("button", { "aria-label": `Set the ${label.toLowerCase()}` }, "Set");
    const node = el("form.field", {}, el("span", {}, label), el("div.row", {}, input, button));
    let stored = "";
    const typed = () => input.value.trim().replace(/\s+/g, " ");
    const mark = () => button.classList.toggle("primary", typed() !== stored);

    async function save() {
      const [was, text] = [stored, typed()];
      if (text === was) return;
      stored = text;
      if ((await play(label, changes(text), button)).refused) stored = was;
      mark();
    }

    /** @param {string | number | null | undefined} value */
    function show(value) {
      if (typed() === stored) input.value = value ?? "";
      stored = String(value ?? "");
      mark();
    }

    input.oninput = mark;
    input.onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      save();
    };
    node.onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      save();
    };
    return { node, input, save, show };
  }

  const memo = box("Memo", "Only you see it", (memo) => ({ memo }), "textarea");
  const group = box("Group", "Such as Factions", (group) => ({ group }));
  const size = box("Size", "", (size) => ({ do: "resize", size }));
  const owner = box("Owner", "A player", (owner) => ({ owner }));
  const every = box("Every", "Such as round", (every) => ({ every }));

  const groups = el("div.offers");
  const showGroups = keyedList(groups, String, (/** @type {string} */ name) => {
    const onclick = () => {
      group.input.value = name;
      group.save();
    };
    return { node: el("button", { type: "button", dir: "auto", onclick }, name) };
  });
  const fields = known.commands.find((spec) => spec.do === "edit").fields;
  const colour = swatches(fields.find((/** @type {{ name: string }} */ { name }) => name === "colour"), undefined);
  colour.node.onchange = () => play("Colour", { colour: colour.read() }, colour.node);
  const pinned = el("input", { type: "checkbox" });
  pinned.onchange = () => play(pinned.checked ? "Pin" : "Unpin", { pinned: pinned.checked }, pinned);
  const pinning = el("label.flag", {}, pinned, el("span", {}, "Pinned ", el("small", {}, "Otherwise the overlay shows it only when it moves.")));

  /** @param {Panel} panel */
  function update(panel) {
    const before = shown;
    shown = panel;
    showGroups([...known.names().group, ...(panel.visibility === "public" ? [] : known.names().secret_group)]);
    if (JSON.stringify(before) === JSON.stringify(panel)) return;
    memo.show(panel.memo);
    group.show(panel.group);
    size.show(panel.meters?.[0]?.most);
    owner.show(panel.owner);
    every.show(panel.every);
    colour.show(panel.colour);
    pinned.checked = panel.pinned ?? true;
    set(size.node, { hidden: !panel.controls?.some(({ command }) => command.do === "resize") });
    set(every.node, { hidden: !panel.every });
  }

  const rare = el("div.optional", {}, size.node, owner.node, every.node);
  const node = el("section.editor.fields", { "aria-label": "Details" }, memo.node, group.node, groups, colour.node, pinning, rare);
  // A memo is the GM's alone, so it is safe to save unasked. Anything else that is left unset is forgotten.
  return { node, update, close: memo.save };
}
