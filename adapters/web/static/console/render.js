// Starts a render of the overlay as transparent video, shows how far it has come, and cancels it.

import { el, prose } from "../shared/dom.js";
import { kept } from "../shared/kept.js";
import { beside } from "../shared/refusal.js";
import { copyable } from "./copy.js";

/**
 * @typedef {object} Status
 * @property {"idle" | "running" | "done" | "failed" | "cancelled"} state
 * @property {number} progress From 0 to 1.
 * @property {string | null} output
 * @property {string | null} error
 * @property {string[]} warnings
 */

const POLL_MS = 1000;
const FORMATS = { folder: "Clips and a timeline", mov: "One video file", png: "A picture of the board" };
const SIZES = ["1920x1080", "1280x720", "2560x1440", "3840x2160", "1080x1920"];
const WORDS = {
  idle: "It is drawn as under Stream, on a transparent background, with no slip or secret.",
  running: "Rendering. You can play on, or close this page.",
  done: "The render is ready, on the computer that runs doomclock:",
  failed: "The render failed.",
  cancelled: "The render was cancelled.",
};

/**
 * @param {{ table: string, get: (path: string) => Promise<Status>, post: (path: string, body: object) => Promise<Status> }} api
 * @param {(format: string) => string[][]} query The night and the video's times. It throws if one is half filled.
 */
export function renderPanel(api, query) {
  const formats = Object.entries(FORMATS).map(([value, words]) => new Option(words, value));
  const format = el("select", { id: "render-format" }, formats);
  const size = el("select", { id: "render-size" }, SIZES.map((each) => new Option(each.replace("x", " × "), each)));
  const start = el("button.primary", { type: "button", onclick: () => change(start, begin) }, "Render");
  const cancel = el("button", { type: "button", onclick: () => change(cancel, stop) }, "Cancel the render");
  const bar = el("progress", { max: 1, "aria-label": "The render's progress", style: "flex: 1; min-width: 0" });
  const [said, percent] = [el("p.help", { role: "status" }), el("output")];
  const output = copyable("Where the render is");
  let timer = 0;

  /** @param {string} label @param {HTMLElement} input */
  const field = (label, input) => el("div.field", {}, el("label", { for: input.id }, label), input);
  const stop = () => api.post("render/cancel", {});

  async function begin() {
    const options = kept(`overlay.${api.table}`) ?? "";
    const asked = [["format", format.value], ["size", size.value], ["options", options], ...query(format.value)];
    return api.post(`render?${new URLSearchParams(asked)}`, {});
  }

  /** @param {HTMLElement} button @param {() => Promise<Status>} request */
  async function change(button, request) {
    if (button.getAttribute("aria-busy") === "true") return;
    const status = await beside(button, request());
    if (status) show(status);
  }

  /** @param {Status} status */
  function show(status) {
    const running = status.state === "running";
    const words = [WORDS[status.state], status.error].filter(Boolean).join(" ");
    const whole = [...status.warnings, words].join(" ");
    if (said.dataset.words !== whole) said.replaceChildren(...prose((said.dataset.words = whole)));
    said.className = status.error || status.warnings.length ? "warning" : "help";
    // Render stays where it is, so that a double tap cannot land on Cancel.
    start.disabled = running;
    for (const part of [bar, percent, cancel]) part.hidden = !running;
    [bar.value, percent.value] = [status.progress, `${Math.floor(status.progress * 100)}%`];
    output.node.hidden = status.state !== "done";
    output.input.value = status.output ?? "";
    clearTimeout(timer);
    if (running) timer = setTimeout(refresh, POLL_MS);
  }

  async function refresh() {
    try {
      show(await api.get("render"));
    } catch {
      clearTimeout(timer);
      if (start.disabled) timer = setTimeout(refresh, POLL_MS);
    }
  }

  show({ state: "idle", progress: 0, output: null, error: null, warnings: [] });
  const node = el(
    "div.stack",
    { id: "render" },
    el("h2", {}, "The overlay as video"),
    el("div.options", {}, field("Render as", format), field("Size", size)),
    el("div.row", {}, start, bar, percent, cancel),
    said,
    output.node,
  );
  return { node, refresh };
}
