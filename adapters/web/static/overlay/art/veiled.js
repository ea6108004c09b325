// A veiled countdown. The board tells neither its kind nor any number, so all of them look alike.

import { sigil } from "../parts/sigils.js";

export function veiled() {
  return { emblem: sigil("veil"), show: () => "Behind the veil" };
}
