// The log and its recaps as files. Each says, before it is pressed, whether it holds the GM's secrets.

import { $, el, set } from "../shared/dom.js";
import { beside, refuse } from "../shared/refusal.js";
import { nightChoice } from "./night-choice.js";
import { renderPanel } from "./render.js";
import { videoChoice } from "./video.js";

const FORMATS = [
  { format: "html", label: "Recap page" },
  { format: "markdown", label: "Recap in Markdown" },
  { format: "csv", label: "Spreadsheet", timed: true },
  { format: "prep", label: "Preparation, as a script", whole: true },
  { format: "jsonl", label: "Whole log", whole: true },
  { path: "/api/backup", label: "Backup of every table", whole: true },
  { format: "zip", label: "Everything for the video", video: true },
  { format: "chapters", label: "YouTube chapters", video: true },
  { format: "srt", label: "Subtitles", video: true },
  { format: "vtt", label: "Web captions", video: true },
  { format: "edl", label: "Editor's markers", video: true },
  { format: "ffmetadata", label: "Chapters for ffmpeg", video: true },
];

export function downloads(api, { mayHoldSecrets = true } = {}) {
  const night = nightChoice(api);
  const secrets = el("input", { type: "checkbox", onchange: warn });
  const timing = videoChoice(api);
  const render = renderPanel(api, (format) => [...night.query(), ...(format === "png" ? [] : timing.query())]);
  const buttons = new Map(FORMATS.map((kind) => [kind, el("button", { type: "button", onclick: () => save(kind) })]));
  const holdsSecrets = ({ whole, video }) => Boolean(whole || (secrets.checked && !video));
  const group = (wanted) => el("div.files", {}, FORMATS.filter(wanted).map((kind) => buttons.get(kind)));

  function warn() {
    for (const [kind, button] of buttons) {
      const secret = holdsSecrets(kind);
      button.replaceChildren(el("b", {}, kind.label), el("small", {}, secret ? "Holds your secrets" : "Safe to share"));
      set(button, { "data-secret": secret });
    }
  }

  async function fetched(kind) {
    if (kind.path) return api.file(kind.path, {});
    const query = [["format", kind.format], ["public", !holdsSecrets(kind)], ...(kind.whole ? [] : night.query())];
    if (kind.video || kind.timed) query.push(...timing.query());
    return api.file("export", query);
  }

  async function save(kind) {
    const file = await beside(buttons.get(kind), fetched(kind));
    if (!file) return;
    const href = URL.createObjectURL(file.blob);
    el("a", { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    if (file.warning) refuse(buttons.get(kind), `Saved. ${decodeURIComponent(file.warning)}`);
  }

  $("#downloads").append(
    night.node,
    el("label.flag", { hidden: !mayHoldSecrets }, secrets, "Put my secrets in the recaps"),
    group(({ video, whole }) => !video && !whole),
    night.head,
    el("h2", {}, "For the video"),
    timing.choice,
    timing.editor,
    group(({ video }) => video),
    ...(mayHoldSecrets ? [render.node] : []),
    timing.byHand,
    ...(mayHoldSecrets ? [el("h2", {}, "To keep"), group(({ whole }) => whole)] : []),
  );
  warn();
  const refresh = () => [night, ...(mayHoldSecrets ? [render] : [])].forEach((part) => part.refresh());
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && refresh()).observe($("#downloads"));
  // A night can end, or be amended, while the panel is open.
  for (const type of ["pointerenter", "focusin"]) $("#downloads").addEventListener(type, night.refresh);
}
