// A definition as it is typed, pasted or uploaded: its mistakes by key, or else a scratch table to try it on.

import { openDialog } from "../shared/dialog.js";
import { el, keyedList, prose, set, titled } from "../shared/dom.js";
import { field } from "../shared/field.js";
import { keep, kept } from "../shared/kept.js";
import { keys } from "../shared/keys.js";
import { meter } from "../shared/meter.js";

const PAUSE_IN_TYPING = 250;
const MOST_PRESSES = 100;
const LARGEST_FILE = 64 * 1024;
const EXAMPLE = `name = "Alert"

[meters]
alert = { max = 6, at.max = { end = "caught" } }

[roll]
die = "d6"
rows = [{ on = "1-2", add.alert = 1, say = "A guard looks up" }]

[moves]
noise = { add.alert = 2 }
"lie low" = { add.alert = -1 }
`;

/** The fields that ask for a tracker's values, as the catalogue would describe them. */
export function fieldsFor({ asks }) {
  const described = ({ label, options }) => ({ name: label, input: options.length ? "choice" : "word", options });
  return asks.map((ask) => ({ ...described(ask), required: true, takes: "a whole number" }));
}

/** A filled form as a command, with the answers to the `asked` fields gathered into its `values`. */
export function valuesIn(filled, asked) {
  const others = Object.entries(filled).filter(([key]) => !asked.some(({ name }) => name === key));
  return { ...Object.fromEntries(others), values: asked.map(({ name }) => filled[name]) };
}

/** Gives `open(then, toml)`. `then()` follows a definition that is accepted, and `load()` gives the table's trackers. */
export function editor(api, press, load) {
  return function open(then, toml) {
    const text = el("textarea", { "aria-label": "Definition", spellcheck: "false", autocapitalize: "none" });
    const file = el("input", { type: "file", hidden: true, onchange: () => upload(file.files[0]) });
    const shipped = el("select", { "aria-label": "Start from a tracker" }, new Option("Start from…", ""));
    const mistakes = el("ul.mistakes", { "aria-label": "Mistakes", "aria-live": "polite" });
    const submit = el("button.primary", { type: "button", onclick: define }, "Define it");
    const replacing = el("p.warning", { role: "status", hidden: true });
    const scratch = scratchTable(check);
    const browse = el("button", { type: "button", onclick: () => file.click() }, "Upload a file…");
    const dialog = openDialog(
      "Define a tracker",
      el("div.defining", {}, el("div", {}, el("div.row", {}, shipped, browse, file), text), el("div", {}, mistakes, scratch.node)),
      el("div.actions", {}, replacing, submit),
    );
    let [asked, timer] = [0, null];

    /** Gives the answer, unless a later question has overtaken it. */
    async function check() {
      clearTimeout(timer);
      const mine = ++asked;
      const trial = api.post("trackers/trial", { toml: text.value, ...scratch.read() });
      const answer = await trial.catch(({ message }) => ({ mistakes: [{ message }] }));
      if (mine !== asked) return null;
      showMistakes(answer.mistakes);
      submit.textContent = answer.offer ? `${answer.replaces ? "Replace" : "Define"} ${answer.offer.name}` : "Define it";
      replacing.hidden = !answer.replaces;
      replacing.textContent = answer.replaces
        ? `This replaces the table's ${answer.offer.name}. Trackers that are running keep the old one.`
        : "";
      set(submit, { "aria-disabled": !answer.offer });
      scratch.show(answer);
      return answer;
    }

    function showMistakes(found) {
      const told = ({ key, message }) => el("li", {}, key && el("code.where", {}, key), el("span", {}, prose(message)));
      mistakes.replaceChildren(...found.map(told));
    }

    function changed() {
      keep("definition", text.value);
      scratch.reset();
      clearTimeout(timer);
      timer = setTimeout(check, PAUSE_IN_TYPING);
    }

    /** As typing would, so that the browser's own undo brings back what was there. */
    function replaceText(toml) {
      text.select();
      text.focus();
      if (!document.execCommand("insertText", false, toml)) text.value = toml;
      text.scrollTo(0, 0);
      changed();
    }

    async function upload(chosen) {
      if (chosen?.size > LARGEST_FILE) showMistakes([{ key: chosen.name, message: "A definition is at most 16 KiB." }]);
      else if (chosen) replaceText(decoded(new Uint8Array(await chosen.arrayBuffer())));
      file.value = "";
    }

    async function define() {
      const { tracker, offer } = (await check()) ?? {};
      if (!tracker) return text.focus();
      const { refused } = await press({ command: { do: "define", tracker }, label: `Define ${offer.name}` }, submit);
      if (refused) return;
      keep("tracker", offer.name);
      await load().catch(() => {});
      dialog.close();
      then?.();
    }

    text.value = toml || kept("definition") || EXAMPLE;
    text.oninput = changed;
    dialog.ondragover = (event) => event.dataTransfer.types.includes("Files") && event.preventDefault();
    dialog.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      upload(event.dataTransfer.files[0]);
    });
    shipped.onchange = () => {
      replaceText(shipped.value);
      shipped.value = "";
    };
    const offerShipped = (known) => shipped.append(...known.filter((t) => t.toml).map((t) => new Option(t.name, t.toml)));
    load().then(offerShipped, () => (shipped.hidden = true));
    check();
  };
}

/** The service keeps nothing, so each question holds all the presses so far. */
function scratchTable(check) {
  let [presses, seed, questions, fields] = [[], 0, "", []];
  const [values, meters, status] = [el("div.optional"), el("div.meters"), el("p.outcome")];
  const said = el("p.said", { role: "status", dir: "auto" });
  const amount = el("input", { type: "text", inputmode: "numeric", value: 1, size: 4 });
  const asking = el("label.row", {}, "Amount, for a move that asks", amount);
  const buttons = keys(({ command, asks }) => {
    if (presses.length >= MOST_PRESSES) reset();
    presses.push(asks ? { ...command, amount: amount.value } : command);
    check();
  });
  const again = el("button", { type: "button", onclick: startAgain }, "Start again");
  const heading = el("header", {}, el("h3", {}, "Scratch table"), again);
  const help = el("p.help", {}, "Nothing here is recorded or goes on air.");
  const table = el("div", {}, el("div.readings", {}, meters, status), said, buttons.node, asking);
  const node = el("section.scratch", { "aria-label": "Scratch table", hidden: true }, heading, help, values, table);
  const showMeters = keyedList(meters, ({ label }) => label, meter);
  values.oninput = startAgain;

  function reset() {
    [presses, seed] = [[], Math.floor(Math.random() * 2 ** 31)];
  }

  function startAgain() {
    reset();
    check();
  }

  function show({ offer, panel, controls = [], said: sentence, refused }) {
    node.hidden = !offer;
    if (!offer) return;
    if (JSON.stringify(offer.asks) !== questions) {
      questions = JSON.stringify(offer.asks);
      fields = fieldsFor(offer).map((spec) => field(spec, spec.options.at(-1) ?? 3));
      values.replaceChildren(...fields.map((each) => each.node));
      if (refused) return startAgain(); // It was asked without these values.
    }
    showMeters(panel?.meters ?? []);
    status.textContent = panel?.ended ? titled(panel.status) : "";
    said.replaceChildren(...prose(refused ?? sentence));
    said.classList.toggle("warning", Boolean(refused));
    buttons.update(controls);
    asking.hidden = !controls.some(({ asks }) => asks);
  }

  reset();
  return { node, show, reset, read: () => ({ presses, seed, values: fields.map(({ read }) => read() ?? "") }) };
}

/** Notepad's "Unicode" is UTF-16, and its "ANSI" is Windows-1252. */
function decoded(bytes) {
  const [first, second] = bytes;
  if (first === 0xff || (first && second === 0)) return new TextDecoder("utf-16le").decode(bytes);
  if (first === 0xfe || first === 0) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
