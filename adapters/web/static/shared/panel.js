// A countdown or a pool, with its buttons. Its lists come last, so that their growth moves none of them.

import { el, keyedList, set, titled } from "./dom.js";
import { drawers } from "./drawers.js";
import { noticeMoves } from "./intent.js";
import { keys } from "./keys.js";
import { grip, identify, panelKey, pin } from "./marks.js";
import { meter } from "./meter.js";
import { showReading } from "./reading.js";
import { refuse } from "./refusal.js";

const ASKS_FOR = { reason: "Why?", description: "How does it show on air?" };

/** Keeps `parent` showing panels. `desk` has `press(what, button)`, `ask(command)` and perhaps `odds()`. */
export function panelList(parent, desk) {
  return keyedList(parent, panelKey, (first) => panel(first, desk));
}

export function goToPanel(wanted, block) {
  dispatchEvent(new CustomEvent("panelwanted", { detail: wanted })); // It may be folded away, or outside a search.
  const isIt = ({ dataset }) => (wanted.status ? dataset.name === wanted.name : dataset.part === wanted.kind);
  const node = [...document.querySelectorAll("main article")].find(isIt);
  node?.scrollIntoView({ block });
  noticeMoves();
  if (!document.activeElement.matches("input")) node?.focus({ preventScroll: true });
}

const isStill = (status) => Boolean(status) && status !== "running";

export function panel(first, desk) {
  const { kind, status, prompts } = first;
  let { name } = first;
  const [title, memo] = [el("h3", { dir: "auto" }), el("p.memo", { dir: "auto" })];
  const [handle, pinned] = status && desk.edit ? [grip(), pin(desk.edit)] : [];
  const opener = status && desk.open && first.controls && el("button.more", { type: "button", title: "Details" }, "⋯");
  const why = desk.explains && el("input", { type: "text", autocomplete: "off", "aria-label": ASKS_FOR[desk.explains] });
  const [badge, meters, outcome, notes] = [el("span.badge"), el("div.meters"), el("p.outcome"), el("p.notes")];
  const lists = el("div.lists");
  const earlier = prompts && el("datalist", { id: `earlier-${kind}` });
  const prompt = prompts && el("input", { type: "text", "aria-label": `${name}'s name`, list: earlier.id });
  if (prompt) set(prompt, { placeholder: "Its name", autocomplete: "off" });
  const odds = desk.odds?.();
  const [main, more] = [keys(onPress), drawers(kind, !status && !prompts, onPress)];
  const [readings, mainRow] = [el("div.readings", {}, meters, outcome, odds), el("div.main", {}, main.node)];
  const node = el(
    "article.panel",
    { tabindex: -1 },
    el("header", {}, handle?.node, title, pinned?.node, badge, opener),
    readings,
    notes,
    prompt,
    earlier,
    why,
    mainRow,
    more.node,
    memo,
    lists,
  );
  const showMeters = keyedList(meters, ({ label }) => label, meter);
  let wasStill = isStill(status);

  const isExplained = (control) => Boolean(why) && control.explained_by === desk.explains;

  /** A press uses up what was typed for it, which comes back if the press is refused. A name stays on offer. */
  async function onPress(control, button) {
    const boxes = [prompt && [prompts, prompt], why && control.explained_by && [control.explained_by, why]].filter(Boolean);
    const typed = Object.fromEntries(boxes.map(([field, box]) => [field, box.value.trim() || undefined]));
    const [command, subject] = [{ ...control.command, ...typed }, prompt ? typed[prompts] : status && name];
    if (control.asks) return desk.ask(command);
    if (prompt && !subject) {
      prompt.focus();
      return refuse(prompt, "Type its name first.");
    }
    if (prompt && ![...earlier.options].some(({ value }) => value === subject)) earlier.append(el("option", { value: subject }));
    for (const [, box] of boxes) box.value = "";
    const label = subject ? `${subject}: ${control.label}` : control.label;
    const { refused } = await desk.press({ command, label, followsRename: Boolean(status) }, button);
    if (refused) for (const [field, box] of boxes) box.value ||= typed[field] ?? "";
  }

  function update(shown) {
    const { status, visibility, controls = [] } = shown;
    // An ending or a pause takes the buttons away, and the panels below must not jump up into their place.
    const still = isStill(status);
    // A pause also keeps the drawers where they were, since Resume takes the place of Pause in one.
    const heights = still === wasStill ? [] : [node, readings, mainRow].map((each) => [each, each.getBoundingClientRect().height]);
    for (const [each, height] of heights) each.style.minHeight = still ? `${height}px` : "";
    wasStill = still;
    identify(node, shown);
    title.textContent = title.title = name = shown.name;
    memo.textContent = memo.title = shown.memo ?? "";
    for (const each of [handle, pinned]) each?.update(shown);
    if (opener) set(opener, { "aria-label": `Open ${name}`, onclick: () => desk.open(shown) });
    const seenBy = (visibility ?? "public") === "public" ? "This goes on air." : "It is as secret as the countdown.";
    if (why) set(why, { hidden: !controls.some(isExplained), placeholder: desk.explains === "reason" ? `Why? ${seenBy}` : why.ariaLabel });
    badge.textContent = titled(visibility ?? "");
    outcome.textContent = status === "running" ? "" : titled(status ?? "");
    notes.textContent = notes.title = (shown.notes ?? []).join("\n");
    set(node, { "data-metered": Boolean(shown.meters), "data-odds": Boolean(shown.odds) });
    lists.replaceChildren(...(shown.lists ?? []).map(listing));
    showMeters(shown.meters ?? []);
    if (shown.seconds) showReading(meters.querySelector("b"), shown, node);
    main.update(controls.filter(({ group }) => !group));
    more.update(controls.filter(({ group }) => group));
  }

  return { node, update };
}

function listing({ title, items }) {
  const item = ({ text, tag, secret }) => {
    const marks = [tag && el("small", {}, tag), secret && el("small.secret", {}, "GM only")];
    return el("li", {}, el("span", { dir: "auto" }, text), marks);
  };
  return el("section", { "aria-label": title }, el("h4", {}, title), el("ul", {}, items.map(item)));
}
