// The overlay's link, built without typing, and a picture of what that link shows. No token goes in it.

import { $, el, keyedList } from "../shared/dom.js";
import { keep, kept } from "../shared/kept.js";
import { copyable } from "./copy.js";
import { overlayFrame } from "./frame.js";
import { graceSetting } from "./grace-setting.js";
import { obsPanel } from "./obs.js";

const seconds = (...values) => values.map((value) => [value, `${value} seconds`]);
// Each option's label, then its values with their words. The first is the usual one, and "" stays out of the link.
const OPTIONS = {
  show: ["Show", ["all", "All"], ["pools", "Pools"], ["countdowns", "Countdowns"], ["captions", "Captions"]],
  countdown: ["Countdown"],
  group: ["Group"],
  layout: ["Layout", ["", "Plates"], ["slim", "Slim"]],
  corner: [
    "Corner",
    ["top-left", "Top left"],
    ["top-right", "Top right"],
    ["bottom-left", "Bottom left"],
    ["bottom-right", "Bottom right"],
  ],
  scale: ["Scale", ...["1", "0.75", "1.25", "1.5", "2"].map((scale) => [scale, scale])],
  theme: ["Theme", ["obsidian", "Obsidian"], ["parchment", "Parchment"], ["neon", "Neon"]],
  hold: ["Captions stay for", ["", "8 seconds"], ...seconds("4", "15", "30", "60")],
  moments: ["Title cards", ["", "On"], ["off", "Off"]],
  sound: ["Sound", ["", "Off"], ["on", "On"]],
  motion: ["Motion", ["", "On"], ["off", "Off"]],
};

export function stream(api) {
  const { table } = api;
  const before = new URLSearchParams(kept(`overlay.${table}`));
  const select = ([name, [label, ...values]]) => {
    const options = values.map(([value, words]) => new Option(words, value, false, value === before.get(name)));
    const id = `link-${name}`;
    return el("div.field", {}, el("label", { for: id }, label), el("select", { id, name }, options));
  };
  const form = el("form.options", { onchange: build }, Object.entries(OPTIONS).map(select));
  const link = copyable("Overlay link");
  const open = el("a", { target: "_blank" }, "Open the overlay");
  const loader = el("a", { download: `doomclock-${table}.html` }, "Download the loader file");
  const picture = overlayFrame("What this link shows");

  const grace = graceSetting(api);

  /** Gives a function that offers some names in a select, and takes any `secret` one out of the link. */
  function offering(only) {
    const showNames = keyedList(only, ({ name }) => name, ({ name }) => {
      const node = new Option("", name);
      return { node, update: ({ mark }) => (node.text = name ? name + (mark ? ` (${mark})` : "") : "Every one") };
    });
    return (names, secret, wanted = only.value) => {
      const isOffered = names.some(({ name }) => name === wanted);
      const withdrawn = !isOffered && secret.includes(wanted);
      // Any other chosen name stays on offer when it goes, so that the link does not change by itself.
      const gone = wanted && !isOffered && !withdrawn ? [{ name: wanted, mark: "not on the board" }] : [];
      showNames([{ name: "" }, ...names, ...gone]);
      only.value = withdrawn ? "" : wanted;
      if (withdrawn) build();
    };
  }
  const [offerCountdowns, offerGroups] = [form.elements.countdown, form.elements.group].map(offering);

  function show({ countdowns }) {
    const inView = countdowns.filter(({ visibility }) => visibility !== "hidden");
    const names = inView.map(({ name, visibility }) => ({ name, mark: visibility !== "public" && visibility }));
    offerCountdowns(names, countdowns.map(({ name }) => name));
    const groups = new Set(countdowns.map(({ group, visibility }) => visibility === "public" && group).filter(Boolean));
    offerGroups([...groups].map((name) => ({ name })), countdowns.map(({ group }) => group).filter(Boolean));
  }

  const chosen = () => new URLSearchParams([...new FormData(form)].filter(([, value]) => value));

  function build() {
    const query = chosen();
    const path = `/overlay/${table}`;
    link.input.value = open.href = `${location.origin}${path}?${query}`;
    loader.href = `${path}/loader.html?${query}`;
    keep(`overlay.${table}`, String(query));
    query.delete("sound"); // The GM's microphone would hear every sound a second time.
    picture.go(`${path}?${query}#token=${encodeURIComponent(api.token)}`);
  }

  $("#stream").append(
    grace.node,
    obsPanel(api, () => String(chosen())),
    el("h2", {}, "The overlay's link"),
    form,
    link.node,
    el("p.help", {}, "In OBS, add a Browser source with this link. It holds no token and shows no secret. ", open),
    el("p.help", {}, "If OBS starts before doomclock does, give the source this local file in its place. ", loader),
    el("h2", {}, "This link shows"),
    picture.node,
  );
  offerCountdowns([], [], before.get("countdown") ?? "");
  offerGroups([], [], before.get("group") ?? "");
  build();

  return { show, grace: grace.refresh };
}
