// A countdown or a pool, with its buttons. Whatever can change has a fixed height, so no update moves a button.

import { el, keyedList, set, titled } from "./dom.js";
import { drawers } from "./drawers.js";
import { keys } from "./keys.js";
import { meter } from "./meter.js";
import { refuse } from "./refusal.js";

export const panelKey = ({ name, status, kind }) => (status ? `countdown ${name}` : `part ${kind}`);

/** Keeps `parent` showing panels. `desk` has `press(command, button)`, `ask(command)` and perhaps `odds()`. */
export function panelList(parent, desk) {
  return keyedList(parent, (each) => `${each.kind} ${each.name}`, (first) => panel(first, desk));
}

export function goToPanel(wanted, block) {
  const node = [...document.querySelectorAll("main .panel")].find(({ dataset }) => dataset.key === panelKey(wanted));
  node?.scrollIntoView({ block });
  if (!document.activeElement.matches("input")) node?.focus({ preventScroll: true });
}

function panel({ name, kind, status, prompts }, desk) {
  const [badge, meters, outcome, notes] = [el("span.badge"), el("div.meters"), el("p.outcome"), el("p.notes")];
  const prompt = prompts && el("input", { type: "text", "aria-label": `${name}'s name`, placeholder: "Its name" });
  const odds = desk.odds?.();
  const [main, more] = [keys(onPress), drawers(kind, !status && !prompts, onPress)];
  const node = el(
    "article.panel",
    { tabindex: -1, "aria-label": name, [status ? "data-name" : "data-part"]: status ? name : kind },
    el("header", {}, el("h3", { title: name, dir: "auto" }, name), badge),
    el("div.readings", {}, meters, outcome, odds),
    notes,
    prompt,
    el("div.main", {}, main.node),
    more.node,
  );
  node.dataset.key = panelKey({ name, status, kind });
  const showMeters = keyedList(meters, ({ label }) => label, meter);
  let was = status;

  function onPress({ command, asks }, button) {
    const typed = prompt ? { [prompts]: prompt.value.trim() } : {};
    if (asks) return desk.ask({ ...command, ...typed });
    if (!prompt || typed[prompts]) return desk.press({ ...command, ...typed }, button);
    prompt.focus();
    refuse(prompt, "Type its name first.");
  }

  function update({ status, visibility, controls = [], ...shown }) {
    // An ending takes the buttons away, and the panels below must not jump up into their place.
    if (status !== was) node.style.minHeight = status === "running" ? "" : `${node.getBoundingClientRect().height}px`;
    was = status;
    set(node, { "data-status": status, "data-visibility": visibility, "data-odds": Boolean(shown.odds) });
    badge.textContent = titled(visibility ?? "");
    outcome.textContent = status === "running" ? "" : titled(status ?? "");
    notes.textContent = notes.title = (shown.notes ?? []).join("\n");
    set(node, { "data-metered": Boolean(shown.meters) });
    showMeters(shown.meters ?? []);
    main.update(controls.filter(({ group }) => !group));
    more.update(controls.filter(({ group }) => group));
  }

  return { node, update };
}
