// The address of a tunnel or a proxy, by which friends far away reach the table, and who may watch from there.

import { el } from "../shared/dom.js";
import { beside } from "../shared/refusal.js";

/**
 * @param {ReturnType<typeof import("../shared/api.js").tableApi>} api
 * @param {() => void} onChange called once the address or the setting has been changed
 */
export function farAway(api, onChange) {
  const input = el("input", { type: "text", "aria-label": "Address of your tunnel", autocapitalize: "none" });
  input.placeholder = "https://name.trycloudflare.com";
  const use = el("button", {}, "Use it");
  const form = el("form.row", { onsubmit: setAddress }, input, use);
  const said = el("p.help", { role: "status" });
  const open = el("input", { type: "checkbox", onchange: setViewers });
  const node = el(
    "details",
    { id: "far-away" },
    el("summary", {}, "Friends far away"),
    said,
    form,
    el("label", {}, open, " Let anyone who knows the address watch, without a seat"),
  );

  /** @param {Event} event */
  async function setAddress(event) {
    event.preventDefault();
    if (await beside(use, api.post("/api/share-address", { address: input.value }))) onChange();
  }

  async function setViewers() {
    await beside(open, api.post("settings", { viewers: open.checked ? "anyone" : "invited" }));
    onChange();
  }

  /**
   * @param {string | null} address
   * @param {boolean} isHost
   */
  async function show(address, isHost) {
    form.hidden = !isHost;
    if (document.activeElement !== input) input.value = address ?? "";
    said.textContent = address
      ? `Links and QR codes lead to ${address}. After a change of address, give each friend a new link.`
      : "Start a tunnel, such as cloudflared tunnel --url " + location.origin + ", and paste the address that it prints.";
    open.checked = (await api.get("settings")).viewers === "anyone";
  }

  return { node, show };
}
