// Who acts next. The choice lasts for one press, so that no later one is put in the wrong name on air.

import { openDialog } from "../shared/dialog.js";
import { $, el, keyedList, set } from "../shared/dom.js";
import { sameName } from "./people.js";

/** Gives a `press` that credits whoever is chosen. */
export function who(roster, press) {
  let [names, chosen] = [[], null];
  const showNames = keyedList($("#who div"), ({ name }) => name, ({ name }) => {
    const onclick = () => choose(chosen === name ? null : name);
    const node = el("button", { type: "button", dir: "auto", onclick }, name);
    return { node, update: ({ pressed }) => set(node, { "aria-pressed": String(pressed) }) };
  });

  function choose(name) {
    chosen = name && (names.find((known) => sameName(known, name)) ?? name);
    if (chosen && !names.includes(chosen)) names.push(chosen);
    showNames(names.map((name) => ({ name, pressed: name === chosen })));
    $("#who [aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  roster.watch(({ people }) => {
    names = people.map(({ name }) => name);
    choose(chosen);
  });

  $("#someone").onclick = () => {
    const input = el("input", { type: "text", "aria-label": "Name", required: true, autocomplete: "off" });
    const onsubmit = (event) => {
      event.preventDefault();
      choose(input.value.trim() || null);
      dialog.close();
    };
    const help = el("p.help", {}, "The next press is in this name, on air and in the log.");
    const form = el("form.row", { onsubmit }, input, el("button.primary", {}, "Choose"));
    const take = (name) => () => {
      choose(name);
      dialog.close();
    };
    const everyone = names.map((name) => el("button", { type: "button", dir: "auto", onclick: take(name) }, name));
    const dialog = openDialog("Who acts next", el("div.offers", {}, everyone), form, help);
  };
  $("#who div").addEventListener("wheel", (event) => ($("#who div").scrollLeft += event.deltaY), { passive: true });

  return async (what, control) => {
    const by = chosen;
    choose(null);
    const outcome = await press(by ? { ...what, command: { by, ...what.command } } : what, control);
    if (outcome.refused && !chosen) choose(by);
    return outcome;
  };
}
