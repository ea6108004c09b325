// The GM's Fear, as a row of skulls.

import { html } from "../dom.js";
import { sigil } from "../parts/sigils.js";
import { tokens } from "../parts/tokens.js";
import { poolRow } from "./pool-row.js";

const MOST_SKULLS = 24;

export function fear() {
  const row = poolRow("fear", [sigil("skull")], tokens("skull", MOST_SKULLS));
  return { element: html("article", { class: "plate fear" }, row.element), show: (points) => row.show(points) };
}
