// The view in which set pieces are made and edited. Each edit is one command, so none can be left half done.

import { $, el, keyedList, prose, set } from "../shared/dom.js";
import { refresher } from "../shared/refresh.js";
import { commandDialog, linkDialog } from "./piece-forms.js";

export function pieces(api, press, known) {
  const section = $("#pieces");
  let shown = { seq: 0, pieces: [], countdowns: [] };
  const showPieces = keyedList($("#pieces ul"), ({ name }) => name, card);
  const refresh = refresher(async () => {
    if (section.hidden) return;
    shown = await api.get("pieces");
    showPieces(shown.pieces);
  });
  const desk = { press, known, shown: () => shown };
  new MutationObserver(refresh).observe(section, { attributeFilter: ["hidden"] });
  $("#new-piece").onclick = () => commandDialog(desk);

  function button(words, name, onclick, disabled = false) {
    const attributes = { type: "button", "aria-label": name, title: name, disabled };
    return el("button", { ...attributes, onclick: (event) => onclick(event.currentTarget) }, words);
  }

  /** A button that plays a command, and is busy until the view shows the outcome. */
  function pressing(words, label, command, disabled) {
    async function onclick(control) {
      // Commands are known by their numbers, which must still be those that the GM saw.
      const exact = "order" in command;
      set(control, { "aria-busy": true });
      await press({ command: exact ? { ...command, expect: shown.seq } : command, label, exact }, control);
      await refresh();
      set(control, { "aria-busy": false });
    }
    return button(words, label, onclick, disabled);
  }

  function card({ name: piece }) {
    const [steps, links, outcome] = [el("ol.steps"), el("ul.steps"), el("p.help")];
    const begin = pressing("Begin", `Begin ${piece}`, { do: "begin", piece });
    begin.classList.add("primary");
    const foot = [
      button("+ Command", `Add a command to ${piece}`, () => commandDialog(desk, piece)),
      button("+ Link", `Link ${piece} to a countdown`, (control) => linkDialog(desk, piece, control)),
      pressing("Discard", `Discard ${piece}`, { do: "discard", piece }),
    ];
    const heading = el("header.row", {}, el("h3", { dir: "auto" }, piece), begin);
    const node = el("li.set-piece", { "aria-label": piece }, heading, steps, links, el("div.row", {}, foot), outcome);

    function step(prepared, index, all) {
      const [place, others] = [index + 1, all.map((_, n) => n + 1).filter((n) => n !== index + 1)];
      const arrange = (order) => ({ do: "arrange", piece, order });
      const moved = (to) => arrange([...others.slice(0, to), place, ...others.slice(to)]);
      const words = [el("code", { dir: "auto" }, prepared.line), prepared.by && el("small", {}, ` by ${prepared.by}`)];
      const which = `command ${place} of ${piece}`;
      return el(
        "li",
        {},
        button(el("span", {}, `${place}. `, words), `Change ${which}`, () => commandDialog(desk, piece, place)),
        pressing("↑", `Move up ${which}`, moved(index - 1), place === 1),
        pressing("↓", `Move down ${which}`, moved(index + 1), place === all.length),
        pressing("✕", `Remove ${which}`, arrange(others), !others.length),
      );
    }

    function link({ name, what, text, dead }) {
      const unlink = pressing("✕", `Unlink ${piece} from when ${text}`, { do: "unlink", name, what, piece });
      return el("li", {}, el("span.link", { dir: "auto" }, `Begins when ${text}`, dead && el("small", {}, `It cannot fire. ${dead}`)), unlink);
    }

    function update(latest) {
      steps.replaceChildren(...latest.commands.map(step));
      outcome.replaceChildren(...prose(latest.outcome));
      links.replaceChildren(...latest.links.map(link));
    }

    return { node, update };
  }

  return { show: refresh };
}
