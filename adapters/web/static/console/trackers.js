// Trackers under New countdown: the shipped ones and the table's own, each asking for the values that it needs.

import { el } from "../shared/dom.js";
import { choice } from "../shared/field.js";
import { commandForm } from "../shared/form.js";
import { keep, kept } from "../shared/kept.js";
import { editor, fieldsFor, valuesIn } from "./trackers-editor.js";

/** Gives `form`, which stands in for the catalogue's form of `track`, and `define(then)`, which opens the editor. */
export function trackers(api, press) {
  let known = [];
  const load = async () => (known = (await api.get("trackers")).trackers);
  const define = editor(api, press, load);

  function form(spec, { given, onSubmit, reopen }) {
    const node = el("div.trackers");
    const wanted = given.values ? given.tracker : kept("tracker"); // Only a refused press comes with values.
    let inner = null;

    function show() {
      const offer = known.find(({ name }) => name === wanted) ?? known[0];
      const picker = choice({ name: "tracker", options: known.map(({ name }) => name), required: true }, offer.name);
      const yours = el("button", { type: "button", onclick: () => defineAnother() }, "Define your own…");
      const chosen = () => known.find(({ name }) => name === picker.read());
      const edit = el("button", { type: "button", onclick: () => defineAnother(chosen().toml) }, "Edit this one…");
      picker.node.onchange = () => fill(picker.read());
      picker.node.onclick = ({ detail }) => detail && setTimeout(() => nameField().focus());
      picker.node.querySelector("div").append(yours, edit);
      node.replaceChildren(picker.node, el("form"));
      fill(offer.name);
    }

    function fill(tracker) {
      const offer = known.find(({ name }) => name === tracker);
      const answers = tracker === given.tracker ? given.values : [];
      const asked = fieldsFor(offer);
      const [name, ...others] = spec.fields.filter(({ name }) => name !== "values");
      const credit = offer.game && `From ${offer.game}.`;
      const { name: typed, visibility, owner } = inner?.read() ?? given;
      inner = commandForm(
        { ...spec, summary: offer.about, details: credit, fields: [name, ...asked, ...others] },
        {
          given: { name: typed, visibility, owner, ...Object.fromEntries(asked.map((f, n) => [f.name, answers?.[n]])) },
          fixed: { tracker },
          onSubmit: (filled, button) => onSubmit(valuesIn(filled, asked), button),
        },
      );
      node.querySelector("form").replaceWith(inner.node);
      keep("tracker", tracker);
    }

    function defineAnother(toml) {
      node.closest("dialog").close();
      define(reopen, toml);
    }

    const nameField = () => node.querySelector("form input");
    const names = () => known.map(({ name }) => name).join();
    // The list as it was last seen shows at once. Another console may have defined one since.
    const before = names();
    if (known.length) show();
    load().then(
      () => {
        if (names() === before) return;
        show();
        nameField().focus();
      },
      (fault) => inner || node.append(el("p.warning", {}, fault.message)),
    );
    return { node, read: () => inner?.read() ?? given };
  }

  load().catch(() => {}); // The form asks again, and says so if that fails.
  return { form, define };
}
