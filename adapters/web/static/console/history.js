// One countdown's story with its reasons, and the list of those that have left the board.

/** @import { Api, Panel } from "../shared/types.js" */

import { matches } from "../shared/countdowns.js";
import { openDialog } from "../shared/dialog.js";
import { $, el, prose, titled } from "../shared/dom.js";
import { tint } from "../shared/marks.js";
import { refresher } from "../shared/refresh.js";
import { beside } from "../shared/refusal.js";

/** @typedef {{ seq: number, at: string, by: string | null, night: number | null, text: string }} Entry */
/** @typedef {Panel & { started: number, was: string[], at: string, night: number | null }} Finished */

const MOST_SHOWN = 100;

/** @param {string} at @param {number | null} night */
const when = (at, night) =>
  [night && `Night ${night}`, new Date(at).toLocaleDateString([], { day: "numeric", month: "short" })].filter(Boolean).join(" · ");

/** @param {Entry} entry */
const entry = ({ seq, at, by, night, text }) =>
  el("li", {}, el("span", { dir: "auto" }, prose(text)), el("small", {}, [when(at, night), by, `#${seq}`].filter(Boolean).join(" · ")));

/** A section of a countdown's details, newest first. @param {Api} api */
export function history(api) {
  const [list, fault] = [el("ol"), el("p.help", {}, "Reading the log…")];
  let [query, drawn] = [{}, ""];
  const refresh = refresher(
    async () => {
      list.replaceChildren(...(await api.getSlowly("countdown", query)).story.reverse().map(entry));
      fault.hidden = true;
    },
    ({ message }) => Object.assign(fault, { textContent: message, hidden: false }),
  );

  /** @param {Panel | Finished} panel */
  function update(panel) {
    if (drawn === (drawn = JSON.stringify(panel))) return;
    query = "started" in panel ? { name: panel.name, started: panel.started } : { name: panel.name };
    refresh();
  }

  return { node: el("section.history", { "aria-label": "History" }, el("h3", {}, "History"), fault, list), update };
}

/** @param {Api} api */
export function finished(api) {
  /** @param {Finished} countdown */
  function row(countdown) {
    const { name, status, group, colour, memo, visibility, night } = countdown;
    const onclick = () => {
      const story = history(api);
      openDialog(name, ...(memo ? [el("p.memo", { dir: "auto" }, memo)] : []), story.node);
      story.update(countdown);
    };
    const facts = [titled(status === "running" ? "cleared" : status), visibility !== "public" && visibility, group, when(countdown.at, night)];
    const node = el("button", { type: "button", onclick }, el("b", { dir: "auto" }, name), el("small", {}, facts.filter(Boolean).join(" · ")));
    tint(node, colour);
    return node;
  }

  /** @param {{ currentTarget: HTMLElement }} event */
  async function open({ currentTarget }) {
    /** @type {{ countdowns: Finished[] } | null} */
    const answer = await beside(currentTarget, api.getSlowly("finished"));
    if (!answer) return;
    const search = el("input", { type: "text", "aria-label": "Find a finished countdown", placeholder: "Find", value: $("#search").value });
    const [list, help] = [el("div.catalogue.finished"), el("p.help")];
    search.oninput = () => {
      const found = answer.countdowns.filter((each) => matches({ ...each, name: [each.name, ...each.was].join(" ") }, search.value));
      list.replaceChildren(...found.slice(0, MOST_SHOWN).map(row));
      help.textContent = found.length > MOST_SHOWN ? `These are the latest ${MOST_SHOWN}. Type a name to find another.` : "";
      if (!found.length) help.textContent = answer.countdowns.length ? "None is called that." : "No countdown has left the board yet.";
    };
    search.oninput();
    openDialog("Finished countdowns", search, list, help).focus();
  }

  for (const id of ["#finished", "#unfound button"]) $(id).onclick = open;
}
