// Every panel's numerals in one strip, for a screen that shows few panels at a time. A tap goes to the panel.

import { grouped } from "./countdowns.js";
import { openDialog } from "./dialog.js";
import { el, keyedList, set } from "./dom.js";
import { panelKey, tint } from "./marks.js";
import { goToPanel } from "./panel.js";
import { showReading } from "./reading.js";

const IN_SIGHT = 4; // So many fit across a phone.

export function glance(strip) {
  let panels = [];
  const [all, chips] = [el("button.all", { type: "button", "aria-label": "Show every panel's name" }), el("div")];
  const showChips = keyedList(chips, panelKey, () => chip((panel) => goToPanel(panel, "start")));
  strip.append(all, chips);

  all.onclick = () => {
    const go = (panel) => {
      dialog.close();
      goToPanel(panel, "start");
    };
    const index = el("div.index");
    const dialog = openDialog("Go to", index);
    dialog.classList.add("low");
    keyedList(index, panelKey, () => chip(go))(panels);
  };

  return (latest) => {
    panels = [...grouped(latest.filter(({ status }) => status)).flatMap(([, members]) => members), ...latest.filter(({ status }) => !status)];
    all.hidden = panels.length <= IN_SIGHT;
    all.replaceChildren(el("small", {}, "Go to"), el("b", {}, String(panels.length)));
    showChips(panels);
  };
}

function chip(go) {
  const node = el("button.chip", { type: "button" });

  function update(panel) {
    const { name, meters, status, visibility, colour } = panel;
    const reading = el("b", {}, status && status !== "running" ? status : meters ? "" : (visibility ?? "·"));
    node.replaceChildren(el("small", { dir: "auto" }, name), reading);
    if (!reading.textContent) showReading(reading, panel, node);
    set(node, { "data-visibility": visibility, "aria-label": `Go to ${name}`, onclick: () => go(panel) });
    tint(node, colour);
  }

  return { node, update };
}
