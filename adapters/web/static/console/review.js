// What an amendment or a rewind would change, shown before it is played. What is then played is what was last shown.

import { openDialog } from "../shared/dialog.js";
import { el, prose, set } from "../shared/dom.js";
import { settle } from "../shared/intent.js";
import { refresher } from "../shared/refresh.js";
import { beside } from "../shared/refusal.js";

const rehearse = (api, command) => api.getSlowly("rehearsal", { line: JSON.stringify(command) });

/**
 * Resolves once the review is open, to a function that brings it up to date, or to null if the amendment is refused,
 * which is then said beside `control`. `was` is the sentence of the record, and `onPlayed()` follows the press.
 */
export async function review(api, press, { command, was, onPlayed }, control) {
  let shown = await beside(control, rehearse(api, command));
  if (!shown) return null;
  const rewinds = command.do === "rewind";
  const verb = rewinds ? "Rewind to" : command.to ? "Correct" : "Strike";
  const [body, moved] = [el("div.fields"), el("p.warning", { role: "status", hidden: true })];
  const anyway = el("input", { type: "checkbox", checked: command.drop });
  const ifIllegal = el("label.flag", {}, anyway, "Drop any later command that the dice make illegal");
  const play = el("button.primary", { type: "button", onclick: onPlay });
  const back = el("button", { type: "button", onclick: () => dialog.close() }, "Back");
  const actions = el("div.actions", {}, back, play);
  const title = `If you ${verb.toLowerCase()} #${command.seq}`;
  const dialog = openDialog(title, moved, body, ifIllegal, actions);
  dialog.classList.add("low");

  function draw() {
    const { rolls, dropped, reveals = [] } = shown;
    body.replaceChildren(...[was && section(rewinds ? "Back to" : "It said", [was]), ...sections(shown)].filter(Boolean));
    ifIllegal.hidden = !rolls || dropped.length > 0;
    play.textContent = dropped.length ? `${verb} and drop ${dropped.length}` : `${verb} it`;
    if (rewinds) play.textContent = reveals.length ? `Rewind and reveal ${reveals.join(", ")}` : "Rewind";
    set(play, { "data-visibility": reveals.length > 0 && "hidden" });
  }

  const refresh = refresher(
    async () => {
      if (!dialog.open || play.hasAttribute("aria-busy")) return;
      const [before, latest] = [shown, await rehearse(api, command)];
      shown = latest;
      if (!play.disabled && JSON.stringify({ ...before, seq: latest.seq }) === JSON.stringify(latest)) return;
      draw();
      warn("The table has moved on. This is what would change now.", false);
      settle(play);
    },
    (refusal) => refusal.passing || warn(refusal.message, true),
  );

  function warn(words, disabled) {
    moved.replaceChildren(...prose(words));
    moved.hidden = false;
    play.disabled = disabled;
  }

  async function onPlay() {
    const drop = shown.dropped.length > 0 || (shown.rolls && anyway.checked);
    const consent = rewinds ? { reveal: shown.reveals?.length > 0 || undefined } : { drop };
    const what = { command: { ...command, ...consent, expect: shown.seq - 1 }, label: `${verb} #${command.seq}`, exact: true };
    set(play, { "aria-busy": true });
    const { refused } = await press(what, play);
    set(play, { "aria-busy": false });
    if (refused) return refresh();
    dialog.close();
    onPlayed?.();
  }

  draw();
  return refresh;
}

function sections({ rolls, text, changes, on_air: onAir, caption, dropped, reveals = [], lost_corrections: lost = [] }) {
  const told = caption ? `They are told: “${caption}”` : "The audience is told nothing.";
  const left = ({ seq, line, why }) => [el("b", {}, `#${seq} `), el("code", {}, line), el("small", {}, prose(why))];
  const known = [
    section("What happens", [text]),
    reveals.length && section("Secrets that go on air", reveals, "dropped"),
    lost.length && section("Corrections that are undone", lost.map(({ seq, text }) => `#${seq}: ${text}`), "dropped"),
    dropped.length && section("Later commands that are dropped", dropped.map(left), "dropped"),
  ];
  if (rolls) return known;
  return [
    ...known,
    section("On your board", changes.length ? changes : ["Nothing changes."]),
    section("On air", [...onAir, told], "aired"),
  ];
}

function section(title, lines, kind = "plain") {
  const item = (line) => el("li", { dir: "auto" }, typeof line === "string" ? prose(line) : line);
  return el(`section.review.${kind}`, { "aria-label": title }, el("h3", {}, title), el("ul", {}, lines.map(item)));
}
