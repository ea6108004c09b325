// The crew's console: the GM's, without the secrets. The service sends it none, so it can stand on a shared screen.

import { board } from "../console/board.js";
import { allCommands } from "../console/commands.js";
import { downloads } from "../console/downloads.js";
import { views } from "../console/views.js";
import { who } from "../console/who.js";
import { seated } from "../seat/seated.js";
import { details } from "../shared/details.js";
import { $ } from "../shared/dom.js";
import { forms } from "../shared/form.js";
import { story } from "./story.js";

seated("crew", ({ api, press: plainPress }) => {
  const watchers = [];
  let shown = null;
  const press = who({ watch: (watcher) => watchers.push(watcher) }, plainPress);
  const movable = () => shown.countdowns.filter(({ controls }) => controls).map(({ name }) => name);
  const form = forms((verb) => shown.commands.find((spec) => spec.do === verb), press, { countdowns: movable });
  // The crew's notes are always public.
  const desk = { press, ask: (command) => form(command.do === "note" ? { ...command, public: true } : command) };
  const opened = details(desk);
  const panels = board({ ...desk, open: opened.open });
  const tell = story(api, $("#timeline ol"));
  downloads(api, { mayHoldSecrets: false });
  views();

  return {
    onBoard: ({ version }) => tell(version),
    show(controls) {
      if (!shown) allCommands(controls.commands, desk);
      if (JSON.stringify(controls.people) !== JSON.stringify(shown?.people)) watchers.forEach((each) => each(controls));
      shown = controls;
      $("#holder b").textContent = controls.seat;
      $("#holder small").textContent = `Crew at ${api.table}`;
      panels.show(controls);
      opened.show(controls.countdowns);
    },
  };
});
