// Correct, Strike and Rewind. However one is asked for, it goes by way of its review.

import { openDialog } from "../shared/dialog.js";
import { el, prose, titled } from "../shared/dom.js";
import { field } from "../shared/field.js";
import { commandPicker, formOf, whoField } from "../shared/form.js";
import { beside, refuse } from "../shared/refusal.js";
import { review } from "./review.js";

const CANNOT = "That cannot be mended: it is not in force, or it is not a move. The timeline shows what can be.";

/** A line of the timeline as it stands, after any amendment. */
export const standing = (line) => line.now ?? line;

export function mending(api, press, known) {
  const specOf = (verb) => known.commands.find((spec) => spec.do === verb);
  const lineAt = async (seq) => (await api.get("timeline", { before: seq + 1 })).lines.find((line) => line.seq === seq);
  let refresh = null;

  async function propose(command, line, control, onPlayed) {
    const opened = await review(api, press, { command, was: line && standing(line).text, onPlayed }, control);
    refresh = opened ?? refresh;
    return opened;
  }

  function correct(line, _, onPlayed) {
    const { command, by, text } = standing(line);
    const countdowns = () => [...new Set([specOf(command.do).about_a_countdown && command.name, ...known.countdowns()])].filter(Boolean);
    const picker = commandPicker(specOf(command.do).corrections.map(specOf), command, { ...known, countdowns });
    const who = whoField(known.people(), by);
    const done = () => {
      dialog.close();
      onPlayed?.();
    };
    const form = formOf([picker.node, who.node, picker.help], "See what changes", (button) => {
      if (by && !who.read()) return refuse(button, `A correction can name someone else for ${by}, but not nobody.`);
      return propose({ do: "amend", seq: line.seq, to: picker.read(), by: who.read() }, line, button, done);
    });
    const dialog = openDialog(`Correct #${line.seq}`, el("p.said", {}, prose(text)), form);
    dialog.focus(); // Most corrections are one tap, and a phone's keyboard would cover it.
  }

  const strike = (line, control, onPlayed) => propose({ do: "strike", seq: line.seq }, line, control, onPlayed);

  const rewind = (line, control, onPlayed) => propose({ do: "rewind", seq: line.seq }, line, control, onPlayed);

  /** What can be done to a line, by the command that does it. */
  function ways(line) {
    const spec = !line.undone && specOf(standing(line).command.do);
    return [
      spec?.corrections?.length && { verb: "amend", words: "Correct", act: correct },
      spec?.strikable && { verb: "strike", words: "Strike", act: strike },
    ].filter(Boolean);
  }

  return {
    show: () => refresh?.(),
    rewind,

    buttons: (line, onPlayed) =>
      ways(line).map(({ words, act }) => {
        const onclick = ({ currentTarget }) => act(line, currentTarget, onPlayed);
        return el("button", { type: "button", "aria-label": `${words} #${line.seq}`, onclick }, words);
      }),

    /** The form under All commands, for a record that is many pages back. */
    ask(verb) {
      const takes = "its number in the timeline";
      const record = field({ name: "record", input: "word", required: true, options: [], takes });
      const form = formOf([record.node], "Next", async (button) => {
        const seq = Number(record.read()?.replace("#", ""));
        const found = await beside(button, Number.isSafeInteger(seq) && seq > 0 ? lineAt(seq) : undefined);
        if (found === null) return;
        const way = found && [...ways(found), { verb: "rewind", act: rewind }].find((each) => each.verb === verb);
        if (way) await way.act(found, button, () => dialog.close());
        else refuse(button, found ? CANNOT : `There is no record ${record.read()}.`);
      });
      const dialog = openDialog(titled(verb), el("p.help", {}, prose(specOf(verb).summary)), form);
    },

    /** Wraps the command bar's `press`, since a mistyped number would mend the wrong record unseen. */
    typed: (pressLine) => async (what, control) => {
      if (!specOf(what.line.trim().split(/\s/)[0].toLowerCase())?.reviewed) return pressLine(what, control);
      const meaning = await beside(control, api.get("meaning", { line: what.line }), what.playInstead);
      const line = meaning && (await lineAt(meaning.command.seq).catch(() => null));
      return { refused: !(meaning && (await propose(meaning.command, line, control))) };
    },
  };
}
