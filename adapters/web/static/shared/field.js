// One field of a command, as the catalogue describes it. Values go out as typed: the service reads and checks them.

import { el, titled } from "./dom.js";
import { swatches } from "./swatches.js";

const WHO_SEES = { public: "All can see it", veiled: "Only its name", hidden: "Only you see it" };
const HINTS = { memo: "Only you see it" };
let made = 0;

/** Gives `{ node, read }`. A field that is left empty reads as undefined. */
export function field(spec, given) {
  const value = spec.spelt?.[given] ?? given ?? spec.default;
  return ({ flag, choice, colour: swatches, yes_no: yesOrNo }[spec.input] ?? typed)(spec, value);
}

function flag({ name }, checked) {
  const input = el("input", { type: "checkbox", checked });
  return { node: el("label.flag", {}, input, titled(name)), read: () => input.checked };
}

/** A flag that may also be left as it is. */
function yesOrNo({ name, usually }, given) {
  if (usually) {
    const { node, read } = flag({ name }, given ?? true);
    return { node, read: () => read() && (given === false || (given ?? undefined)) };
  }
  const { node, read } = choice({ name, options: ["yes", "no"] }, { true: "yes", false: "no" }[given]);
  return { node, read: () => ({ yes: true, no: false })[read()] };
}

export function choice({ name, label = titled(name), options, required, default: usual }, chosen) {
  const group = `choice-${++made}`;
  const option = (value) => {
    const checked = `${value}` === `${chosen ?? ""}`;
    const input = el("input", { type: "radio", name: group, value, required, checked });
    const hint = name === "visibility" && el("small", {}, WHO_SEES[value]);
    return el("label", { "data-visibility": hint && value }, input, el("span", {}, titled(value || "usual")), hint);
  };
  const values = required || usual ? options : ["", ...options];
  const node = el("fieldset.choice", {}, el("legend", {}, label), el("div", {}, values.map(option)));
  return { node, read: () => node.querySelector(":checked")?.value || undefined };
}

function typed(spec, value) {
  const id = `field-${++made}`;
  const input = el("input", {
    id,
    type: "text",
    value: textOf(spec, value),
    required: spec.required,
    autocomplete: "off",
    list: `${id}-options`,
    placeholder: HINTS[spec.name] ?? (spec.input === "name" && spec.example && `e.g. ${[spec.example].flat().join(", ")}`),
    "aria-describedby": `${id}-takes`,
    onfocus: () => spec.input === "word" && input.select(),
  });
  const takes = spec.input === "name" ? spec.many && `${spec.takes}, with commas between` : spec.takes;
  const node = el(
    `div.field.${spec.input}`,
    {},
    el("label", { for: id }, spec.label ?? titled(spec.name)),
    input,
    el("datalist", { id: `${id}-options` }, spec.options.map((option) => el("option", { value: option }))),
    spec.offers?.length && offered(spec.offers, input),
    takes && el("small", { id: `${id}-takes` }, titled(takes)),
  );
  return { node, read: () => valueOf(spec, input.value.trim()) };
}

/** Names that the table knows, each a tap away for a hand that cannot type. */
function offered(names, input) {
  const take = (name) => {
    input.value = name;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const button = (name) => el("button", { type: "button", dir: "auto", tabindex: -1, onclick: () => take(name) }, name);
  return el("div.offers", {}, names.map(button));
}

/** The reverse of `valueOf`. One name of two words takes a comma, or it would be read back as two names. */
function textOf({ input }, value) {
  if (input === "json") return value ? JSON.stringify(value) : "";
  if (!Array.isArray(value)) return String(value ?? "");
  if (input !== "name") return value.join(" ");
  return value.join(", ") + (value.length === 1 && /\s/.test(value[0]) ? "," : "");
}

function valueOf({ many, single, input }, text) {
  if (input === "json" && text) return readJson(text);
  if (!text || !many) return text || undefined;
  const between = input === "name" && text.includes(",") ? "," : /[\s,]+/;
  const values = text.split(between).map((each) => each.trim()).filter(Boolean);
  return single && values.length === 1 ? values[0] : values;
}

/** What is not JSON goes out as typed, and the service says what is wrong with it. */
function readJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
