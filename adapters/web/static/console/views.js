// The tabs. A narrow screen shows one view at a time; a wide one keeps the table beside the others.

import { set } from "../shared/dom.js";

export function views() {
  const tabs = document.querySelectorAll("nav button");

  function show(view) {
    document.body.dataset.view = view;
    for (const tab of tabs) set(tab, { "aria-current": tab.value === view });
  }

  for (const tab of tabs) tab.onclick = () => show(tab.value);
  show("table");
}
