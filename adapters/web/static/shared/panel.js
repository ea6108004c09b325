// A countdown or a pool, with its buttons. Whatever can change has a fixed height, so no update moves a button.

import { el, keyedList, set, titled } from "./dom.js";
import { keep, kept } from "./kept.js";
import { keys } from "./keys.js";
import { meter } from "./meter.js";
import { refuse } from "./refusal.js";

/** Keeps `parent` showing panels. `desk` has `press(command, button)`, `ask(command)` and perhaps `odds(panel)`. */
export function panelList(parent, desk) {
  return keyedList(parent, ({ kind, name }) => `${kind} ${name}`, (first) => panel(first, desk));
}

function panel({ name, kind, status, prompts }, desk) {
  const [badge, meters, outcome, notes] = [el("span.badge"), el("div.meters"), el("p.outcome"), el("p.notes")];
  const prompt = prompts && el("input", { type: "text", "aria-label": `${name}'s name`, placeholder: "Its name" });
  const odds = desk.odds?.(name, kind);
  const [main, more] = [keys(onPress), drawers(kind, onPress)];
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
  const showMeters = keyedList(meters, ({ label }) => label, meter);
  let running = status;

  async function onPress({ command, asks }, button) {
    const typed = prompt ? { [prompts]: prompt.value.trim() } : {};
    if (asks) return desk.ask({ ...command, ...typed });
    if (prompt && !typed[prompts]) return prompt.focus(), refuse(prompt, "Type its name first.");
    return desk.press({ ...command, ...typed }, button);
  }

  function update({ status, visibility, controls = [], ...shown }) {
    // An ending takes the buttons away, and the panels below must not jump up into their place.
    if (status !== running) node.style.minHeight = status === "running" ? "" : `${node.offsetHeight}px`;
    running = status;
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

/** The rarer buttons, a drawer at a time. Who rolls physical dice does so all night, so the choice is remembered. */
function drawers(kind, onPress) {
  const [tabs, drawer] = [el("div.tabs"), keys(onPress)];
  let [open, controls] = [kept(`drawer.${kind}`), []];
  const showTabs = keyedList(tabs, ({ group }) => group, ({ group }) => {
    const node = el("button", { type: "button", onclick: () => toggle(group) }, group);
    return { node, update: ({ expanded }) => set(node, { "aria-expanded": String(expanded) }) };
  });

  function toggle(group) {
    open = open === group ? "" : group;
    // Reveal is never left lying open for the next secret.
    keep(`drawer.${kind}`, ["Visibility", "More"].includes(open) ? "" : open);
    update(controls);
  }

  function update(latest) {
    controls = latest;
    const groups = [...new Set(controls.map(({ group }) => group))];
    showTabs(groups.map((group) => ({ group, expanded: group === open })));
    drawer.update(controls.filter(({ group }) => group === open));
  }

  return { node: el("div.drawers", {}, tabs, drawer.node), update };
}
