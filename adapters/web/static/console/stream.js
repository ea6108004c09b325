// The overlay's link, built without typing, and the overlay itself as the audience sees it. No token goes in either.

import { $, el, keyedList, titled } from "../shared/dom.js";
import { keep, kept } from "../shared/kept.js";
import { copyable } from "./copy.js";

const OPTIONS = {
  show: ["all", "pools", "countdowns", "captions"],
  countdown: [],
  corner: ["top-left", "top-right", "bottom-left", "bottom-right"],
  scale: ["1", "0.75", "1.25", "1.5", "2"],
  theme: ["obsidian", "parchment", "neon"],
};
const PREVIEW_WIDTH = 1280;
const RETRY_AFTER = 2000;

export function stream({ table }) {
  const before = new URLSearchParams(kept("overlay"));
  const select = (name) => {
    const options = OPTIONS[name].map((value) => new Option(titled(value.replace("-", " ")), value));
    for (const option of options) option.selected = option.value === before.get(name);
    return el("div.field", {}, el("label", { for: name }, titled(name)), el("select", { id: name, name }, options));
  };
  const form = el("form.options", { onchange: build }, Object.keys(OPTIONS).map(select));
  const link = copyable("Overlay link");
  const open = el("a", { target: "_blank" }, "Open the overlay");
  const loader = el("a", { download: `doomclock-${table}.html` }, "Download the loader file");
  const frame = $("#audience iframe");

  function build() {
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    const path = `/overlay/${table}`;
    link.input.value = open.href = frame.src = `${location.origin}${path}?${query}`;
    loader.href = `${path}/loader.html?${query}`;
    keep("overlay", String(query));
  }

  $("#stream").append(
    form,
    link.node,
    el("p.help", {}, "In OBS, add a Browser source with this link. It holds no token and shows no secret. ", open),
    el("p.help", {}, "If OBS starts before doomclock does, give the source this local file in its place. ", loader),
  );
  // A frame that was first shown while the service was down holds the browser's error page, which retries nothing.
  frame.onload = () => frame.contentDocument || setTimeout(build, RETRY_AFTER);
  build();
  new ResizeObserver(([{ contentRect }]) => {
    frame.style.transform = `scale(${contentRect.width / PREVIEW_WIDTH})`;
  }).observe(frame.parentNode);

  const only = form.elements.countdown;
  const showNames = keyedList(only, String, (name) => ({ node: new Option(name || "Every one", name) }));
  return {
    // The chosen name stays on offer when its countdown goes, so that the link never changes by itself.
    show: ({ countdowns }) => showNames([...new Set(["", ...countdowns.map(({ name }) => name), only.value])]),
  };
}
