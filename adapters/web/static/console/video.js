// Which video the times in a download count in: one that OBS made, or one that the GM describes.

import { $, el, keyedList } from "../shared/dom.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const EDITORS = [["01:00:00:00", "01:00:00:00, as in DaVinci Resolve"], ["", "00:00:00:00, as in Premiere"]];
const field = (label, input) => el("div.field", {}, el("label", { for: input.id }, label), input);
const instant = (id) => el("input", { id, type: "datetime-local", step: 1 });
const named = ({ number, kind, start }) => `${number}: ${kind} of ${WHEN.format(new Date(start))}`;

export function videoChoice(api) {
  const select = el("select", { id: "recording" });
  const [start, end] = [instant("start"), instant("end")];
  const offset = el("input", { id: "offset", type: "text", placeholder: "Seconds, or m:ss" });
  const fps = el("input", { id: "fps", type: "text", inputmode: "decimal", placeholder: "The recording's, or 30" });
  const editor = el("select", { id: "timeline-start" }, EDITORS.map(([value, words]) => new Option(words, value)));
  const pauses = [];
  const fields = el("div.options", {}, field("Recording started", start), field("Recording ended", end));
  fields.append(field("Offset", offset), field("Frame rate", fps));
  const more = el("button", { type: "button", onclick: addPause }, "Add a pause");
  const choice = field("Video", select);
  const offer = keyedList(select, ([value]) => value, ([value, label]) => ({ node: new Option(label, value) }));

  function addPause() {
    const [from, to] = [instant(`pause-${pauses.length}`), instant(`resume-${pauses.length}`)];
    fields.append(field(`Pause ${pauses.push([from, to])} began`, from), field(`Pause ${pauses.length} ended`, to));
    from.focus();
  }

  async function refresh() {
    const { recordings } = await api.get("recordings").catch(() => ({ recordings: [] }));
    const offered = recordings.slice(-50).map((each) => [String(each.number), named(each)]);
    offer([["", "The game night's own"], ...offered.reverse()]);
    choice.hidden = !recordings.length;
  }

  /** A field that is half filled has no value, and must not pass for one that was left blank. */
  function read(input, needed = false) {
    if (input.value) return new Date(input.value).toISOString();
    if (!input.validity.badInput && !needed) return "";
    throw new Error(`“${input.labels[0].textContent}” needs a whole date and time. Finish it, or clear it.`);
  }

  function query() {
    const asked = { start: read(start), end: read(end), offset: offset.value, fps: fps.value, recording: select.value };
    asked.timeline_start = editor.value;
    const given = pauses.filter((pair) => pair.some((input) => read(input)));
    const paused = given.map((pair) => ["pause", pair.map((input) => read(input, true)).join("/")]);
    return [...Object.entries(asked).filter(([, value]) => value), ...paused];
  }

  choice.hidden = true;
  const byHand = el("div.stack", {}, el("h2", {}, "Times by hand"), fields, el("div.row", {}, more));
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && refresh()).observe($("#downloads"));
  select.onfocus = refresh;
  return { choice, editor: field("The editor's timeline starts at", editor), byHand, query };
}
