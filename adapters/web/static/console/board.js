// The pools that this table uses, its countdowns, and a way to start each pool that it does not use yet.

import { countdownList } from "../shared/countdowns.js";
import { $, el, keyedList, set } from "../shared/dom.js";
import { glance } from "../shared/glance.js";
import { panelList } from "../shared/panel.js";
import { toolbar } from "./toolbar.js";

export function board(desk) {
  const [showParts, showCountdowns] = [panelList($("#parts"), desk), toolbar(countdownList($("#countdowns"), desk))];
  const showGlance = glance($("#glance"));
  const showUnused = keyedList($("#unused"), ({ name }) => name, ({ name, controls: [opener] }) => ({
    node: el("button", { type: "button", onclick: () => desk.ask(opener.command) }, `+ Track ${name}`),
  }));

  return {
    show({ parts, countdowns }) {
      const used = parts.filter(({ unused }) => !unused);
      showParts(used);
      showGlance([...countdowns, ...used]);
      showUnused(parts.filter(({ unused, controls }) => unused && controls));
      showCountdowns(countdowns);
      set($("#empty"), { hidden: countdowns.length > 0, "data-pools-in-play": used.some(({ meters }) => meters) });
    },
  };
}
