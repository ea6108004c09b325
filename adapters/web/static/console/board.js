// The pools that this table uses, its countdowns, and a way to start each pool that it does not use yet.

import { $, el, keyedList } from "../shared/dom.js";
import { panelList } from "../shared/panel.js";

export function board(desk) {
  const [showParts, showCountdowns] = [panelList($("#parts"), desk), panelList($("#countdowns"), desk)];
  const showUnused = keyedList($("#unused"), ({ name }) => name, ({ name, controls: [opener] }) => ({
    node: el("button", { type: "button", onclick: () => desk.ask(opener.command) }, `+ Track ${name}`),
  }));

  return {
    show({ parts, countdowns }) {
      showParts(parts.filter(({ unused }) => !unused));
      showUnused(parts.filter(({ unused, controls }) => unused && controls));
      showCountdowns(countdowns);
      $("#empty").hidden = countdowns.length > 0;
    },
    /** A countdown that the GM has just started is the one that they will press next. */
    bringIntoView(name) {
      const panel = [...$("#countdowns").children].find(({ dataset }) => dataset.name === name);
      panel?.scrollIntoView({ block: "nearest" });
      if (!document.activeElement.matches("input")) panel?.focus();
    },
  };
}
