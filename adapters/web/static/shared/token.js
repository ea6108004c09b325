// A link's token is taken out of the address bar at once, because that bar may be on stream.
// Each tab holds on to its own, and a new one replaces what is remembered only once the service has accepted it.

import { keep, keepInTab, kept, keptInTab } from "./kept.js";

/** The token in a link, or the text itself when it is a bare token. Empty if no header could carry it. */
export function tokenIn(text) {
  const fragment = text.trim().match(/#(token=.*)/)?.[1].replaceAll("+", "%2B");
  const token = fragment ? new URLSearchParams(fragment).get("token") : text.trim();
  return /^[!-~]+$/.test(token) ? token : "";
}

/** The page of any seat but a player's, whose token begins with its role. */
const pageOf = (token) =>
  ({ crew: "crew", gm: "console", viewer: "overlay", button: "buttons" })[token.match(/^(crew|gm|viewer|button)-[0-9a-f]{32}$/)?.[1]];

/** A GM seat's token is remembered under `seatName`, so that it never displaces the one that opens every table. */
export function credentials(name, seatName = name) {
  const onTrial = `${name}.offered`;
  const names = [name, seatName];

  /** False if the token is for another page, to which the tab then goes. */
  function tryOut(token) {
    const [, page, table] = location.pathname.split("/");
    const stays = (pageOf(token) ?? page) === page;
    if (stays) keepInTab(onTrial, token);
    else location.replace(`/${pageOf(token)}/${table}#token=${token}`);
    return stays;
  }

  function takeLink() {
    if (!location.hash.startsWith("#token=") || !tryOut(tokenIn(location.hash))) return false;
    history.replaceState(null, "", location.pathname);
    return true;
  }

  // A new link pasted over this page changes only the fragment, which loads nothing by itself.
  addEventListener("hashchange", () => takeLink() && location.reload());
  takeLink();
  const held = () => [keptInTab(onTrial), ...names.map(keptInTab), ...names.map(kept)].filter(Boolean);
  const token = held()[0] ?? "";

  return {
    token,
    offer(text) {
      if (tryOut(tokenIn(text))) location.reload();
    },
    accepted() {
      if (![token, ""].includes(keptInTab(onTrial))) return; // A newer link has been offered, and is about to load.
      const own = pageOf(token) ? seatName : name;
      if (keptInTab(onTrial)) keep(own, token);
      for (const each of [onTrial, ...names]) keepInTab(each, each === own ? token : "");
    },
    /** Gives another token that this browser holds, if there is one. */
    turnedDown() {
      keepInTab(onTrial, "");
      return held().find((other) => other !== token);
    },
  };
}
