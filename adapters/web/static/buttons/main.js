// A button seat: one key for each line that the GM gave it.

import { tableApi } from "../shared/api.js";
import { $, el } from "../shared/dom.js";
import { showGate } from "../shared/gate.js";
import { tableOfPage } from "../shared/live.js";
import { pause, refresher } from "../shared/refresh.js";
import { credentials } from "../shared/token.js";

const DOUBLE_TAP = 400; // Milliseconds.
const TRIES = 5;

/** @typedef {{ message: string, code: string }} Refusal */

const login = credentials(`buttons.${tableOfPage()}`);
const api = tableApi(tableOfPage(), login.token, shutOut);

function shutOut() {
  showGate(login, "This link opens no seat", el("p", {}, "It may have been revoked. Ask the GM for a new link."));
}

/** @param {string} text */
function say(text) {
  $("footer").textContent = text;
}

/**
 * A press is sent again under the same id while its outcome is unknown, so it lands at most once.
 * @param {string} line
 * @returns {Promise<{ text: string }>}
 */
async function send(line) {
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  for (let tries = 1; ; tries++) {
    try {
      return await api.post("commands", { button: line, id });
    } catch (refusal) {
      if (/** @type {Refusal} */ (refusal).code !== "unavailable" || tries === TRIES) throw refusal;
      say("Offline. Trying again…");
      await pause(1000);
    }
  }
}

/**
 * @param {string} line
 * @param {number} cooldown in seconds
 */
async function press(line, cooldown) {
  const keys = [...document.querySelectorAll("button")];
  let wait = DOUBLE_TAP;
  for (const key of keys) key.disabled = true;
  try {
    const { text } = await send(line);
    say(`${text || "Done."}${cooldown ? ` You can press again in ${cooldown} s.` : ""}`);
    wait = Math.max(wait, cooldown * 1000);
  } catch (refusal) {
    say(/** @type {Refusal} */ (refusal).message);
  }
  await pause(wait);
  for (const key of keys) key.disabled = false;
}

const load = refresher(
  async () => {
    /** @type {{ name: string, buttons: string[], cooldown: number }} */
    const { name, buttons, cooldown } = await api.get("buttons");
    login.accepted();
    $("h1").textContent = name;
    const keys = buttons.map((line) => el("button", { type: "button", dir: "auto", onclick: () => press(line, cooldown) }, line));
    $("main").replaceChildren(...keys);
    say("Press a button.");
  },
  () => say("The service cannot be reached. Trying again…"),
);
(login.token ? load : shutOut)();
