// A link's token is kept and taken out of the address bar at once, because that bar may be on stream.

import { keep, kept } from "./kept.js";

/** The token in a link, or the text itself when it is a bare token. Empty if no header could carry it. */
export function tokenIn(text) {
  const fragment = text.trim().match(/#(token=.*)/)?.[1].replaceAll("+", "%2B");
  const token = fragment ? new URLSearchParams(fragment).get("token") : text.trim();
  return /^[!-~]+$/.test(token) ? token : "";
}

export function takeToken(name) {
  const take = () => {
    if (!location.hash.startsWith("#token=")) return false;
    keep(name, tokenIn(location.hash));
    history.replaceState(null, "", location.pathname);
    return true;
  };
  // A new link pasted over this page changes only the fragment, which loads nothing by itself.
  addEventListener("hashchange", () => take() && location.reload());
  take();
  return kept(name);
}
