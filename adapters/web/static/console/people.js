// Who is at the table: its players, whoever has a seat, and whoever has been credited lately.

import { refresher } from "../shared/refresh.js";

export function people(api) {
  const watchers = [];
  let [asked, known] = [null, []];

  const refresh = refresher(async () => {
    const answer = await api.get("people");
    known = answer.people.map(({ name }) => name);
    for (const watcher of watchers) watcher(answer);
  });

  return {
    refresh,
    names: () => known,
    /** `watcher({ people, share })`, where each person is `{ name, seated }`. */
    watch: (watcher) => watchers.push(watcher),
    show({ players, by, corrects }) {
      if (corrects || asked !== String(players) || (by && !known.some((name) => sameName(name, by)))) refresh();
      asked = String(players);
    },
  };
}

export const sameName = (one, other) => one.trim().localeCompare(other.trim(), "en", { sensitivity: "accent" }) === 0;
