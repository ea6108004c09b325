// Putting countdowns in order, and into groups: by dragging a grip, or with the arrow keys.

/** @import { Panel, Send } from "../shared/types.js" */

import { grouped } from "../shared/countdowns.js";
import { $ } from "../shared/dom.js";
import { refuse } from "../shared/refusal.js";

const EDGE = 48; // Pixels from the top or the bottom within which a drag scrolls.
const SCROLL_STEP = 12;

/** A place among a group's other countdowns. @typedef {{ group: string, index: number }} Place */

/** @param {Send} press */
export function ordering(press) {
  /** @type {Panel[]} */
  let countdowns = []; // As they will stand once the moves that are on their way have landed.
  let [shown, unanswered] = [countdowns, 0];
  /** @type {HTMLElement} */
  const list = $("#countdowns");
  const countdownAt = (/** @type {Element} */ node) =>
    countdowns.find(({ name }) => name === node.closest("article")?.dataset.name);
  const membersOf = (/** @type {string} */ group) => countdowns.filter((each) => (each.group ?? "") === group);

  /** @param {Panel} moved @param {Place} place @param {HTMLElement} control */
  async function move(moved, { group, index }, control) {
    const isOther = (/** @type {Panel} */ { name }) => name !== moved.name;
    const [members, others] = [membersOf(group), countdowns.filter(isOther)];
    if (members[index]?.name === moved.name) return;
    const isPublic = (/** @type {Panel} */ { visibility }) => visibility === "public";
    if (group && isPublic(moved) && !members.some(isPublic)) {
      return refuse(control, `That would put the group ${group} on air. If you mean to, type it in the details of ${moved.name}.`);
    }
    const fellows = members.filter(isOther);
    const next = fellows[index] ?? others[others.indexOf(fellows[fellows.length - 1]) + 1];
    const regrouped = (moved.group ?? "") === group ? {} : { group };
    const command = { do: "edit", name: moved.name, before: next?.name ?? "", ...regrouped };
    others.splice(next ? others.indexOf(next) : others.length, 0, { ...moved, group });
    countdowns = others;
    unanswered++;
    const { refused } = await press({ command, label: `${moved.name}: Move`, followsRename: true }, control);
    unanswered--;
    if (refused) countdowns = shown;
  }

  /** One step, which at the end of a group goes on into the next. @param {Panel} moved @param {number} by @param {HTMLElement} control */
  function step(moved, by, control) {
    const groups = grouped(countdowns);
    const own = groups.findIndex(([, members]) => members.includes(moved));
    const [[group, members], beyond] = [groups[own], groups[own + by]];
    const index = members.indexOf(moved) + by;
    if (members[index]) move(moved, { group, index }, control);
    else if (beyond) move(moved, { group: beyond[0], index: by > 0 ? 0 : beyond[1].length }, control);
  }

  list.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const [moved, by] = [countdownAt(target), { ArrowUp: -1, ArrowDown: 1 }[event.key]];
    if (!moved || !by || !(event.altKey || target.matches(".grip"))) return;
    event.preventDefault();
    if (!event.repeat) step(moved, by, target);
  });

  /** Marks where a countdown would land, and gives that place. @param {Panel} moved @param {number} x @param {number} y */
  function aim(moved, x, y) {
    list.querySelector("[data-drop]")?.removeAttribute("data-drop");
    const over = document.elementFromPoint(x, y)?.closest("#countdowns > *");
    if (!(over instanceof HTMLElement) || over.dataset.name === moved.name) return null;
    const [target, { top, height }] = [countdownAt(over), over.getBoundingClientRect()];
    const after = !target || y > top + height / 2;
    over.dataset.drop = after ? "after" : "before";
    if (!target) return { group: over.dataset.group ?? "", index: 0 };
    const fellows = membersOf(target.group ?? "").filter(({ name }) => name !== moved.name);
    return { group: target.group ?? "", index: fellows.indexOf(target) + Number(after) };
  }

  list.addEventListener("pointerdown", (down) => {
    const grip = /** @type {HTMLElement} */ (down.target);
    const moved = grip.matches(".grip") && down.button === 0 && countdownAt(grip);
    if (!moved) return;
    const [dragging, scroller] = [new AbortController(), [$("#board"), $("main")].find((each) => each.scrollHeight > each.clientHeight)];
    let { clientX: x, clientY: y } = down;
    const scrolling = setInterval(() => {
      const { top, bottom } = scroller?.getBoundingClientRect() ?? {};
      if (y !== down.clientY) scroller?.scrollBy(0, SCROLL_STEP * (Number(y > bottom - EDGE) - Number(y < top + EDGE)));
    }, 16);

    /** @param {boolean} dropped */
    const end = (dropped) => {
      const place = aim(moved, x, y);
      dragging.abort();
      clearInterval(scrolling);
      for (const mark of ["data-drop", "data-dragged"]) list.querySelector(`[${mark}]`)?.removeAttribute(mark);
      if (dropped && place) move(moved, place, grip);
    };
    const { signal } = dragging;
    grip.closest("article")?.setAttribute("data-dragged", "");
    addEventListener("pointermove", (event) => aim(moved, (x = event.clientX), (y = event.clientY)), { signal });
    addEventListener("pointerup", () => end(true), { signal });
    addEventListener("pointercancel", () => end(false), { signal });
    addEventListener("keydown", ({ key }) => key === "Escape" && end(false), { signal });
  });

  return {
    /** @param {{ countdowns: Panel[] }} controls */
    show(controls) {
      shown = controls.countdowns;
      if (!unanswered) countdowns = shown;
    },
  };
}
