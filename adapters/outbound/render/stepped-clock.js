// Runs before the overlay's own scripts, and takes time out of the browser's hands: timeouts, animation frames and
// animations move only when the renderer moves them. It also stands in for the WebSocket, and notes what has changed.

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box */

(() => {
  const PARTS = ".slot, #lower-third"; // A change anywhere else may show anywhere on the screen.
  const GLOW = 2; // How far beyond its box a part may paint, in rem.

  let now = 0;
  let lastTimeout = 0;
  /** @type {Map<number, { due: number, run: () => void }>} */
  const timeouts = new Map();
  /** @type {{ due: number, run: () => void }[]} */
  const messages = [];
  /** @type {FrameRequestCallback[]} */
  const frameRequests = [];
  /** @type {Map<Animation, { start: number, end: number }>} */
  const playing = new Map();
  /** @type {Map<Element, { size: string, report: () => void }>} */
  const observed = new Map();
  /** @type {{ onmessage?: (message: { data: string }) => void }[]} */
  const sockets = [];

  /** @type {[number, number][]} The spans of time in which the picture changes. */
  const changes = [];
  /** @type {Set<Element | null>} The parts that have changed since the last picture, and null for the whole screen. */
  const dirty = new Set([null]);
  /** @type {Map<Element, Box>} */
  let boxes = new Map();
  let drewAnything = false;

  const mutations = new MutationObserver(noteMutations);
  mutations.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

  const onRealFrame = requestAnimationFrame.bind(window);
  performance.now = () => now;
  Object.assign(window, {
    /** @type {(run: () => void, delay?: number) => number} */
    setTimeout(run, delay = 0) {
      const id = ++lastTimeout;
      timeouts.set(id, { due: now + Math.ceil(delay), run: () => timeouts.delete(id) && run() });
      return id;
    },
    clearTimeout: (/** @type {number} */ id) => timeouts.delete(id),
    setInterval() {}, // The overlay has one, to ping the service.
    requestAnimationFrame: (/** @type {FrameRequestCallback} */ request) => frameRequests.push(request),
    WebSocket: class {
      constructor() {
        sockets.push(/** @type {object} */ (this));
      }
    },
    ResizeObserver: class {
      /** @param {() => void} report */
      constructor(report) {
        this.observe = (/** @type {Element} */ element) => observed.set(element, { size: "", report });
        this.unobserve = (/** @type {Element} */ element) => observed.delete(element);
      }
    },
    steppedClock: { connected: () => sockets.length > 0, queue, picture, survey },
  });

  /**
   * Queues a message from the service. The overlay gets it on the way to a picture, so no step between is ever drawn.
   * @param {number} due
   * @param {string} data
   */
  function queue(due, data) {
    function run() {
      messages.shift();
      dirty.add(null);
      sockets[0].onmessage?.({ data });
      drewAnything ||= document.body.innerText.trim() !== "";
    }
    messages.push({ due, run });
  }

  /**
   * Moves on to a time, and gives the boxes that hold all that has changed since the last picture.
   * @param {number} time
   */
  async function picture(time) {
    advance(time);
    // The browser may or may not draw this by itself before it is captured, which can shade an edge. So it always does.
    await new Promise((drawn) => onRealFrame(() => onRealFrame(drawn)));
    const before = boxes;
    boxes = new Map([...document.querySelectorAll(PARTS)].map((part) => [part, boxOf(part)]));
    const whole = dirty.has(null);
    const changed = [...boxes.keys()].filter((part) => dirty.has(part));
    dirty.clear();
    if (whole) return [{ left: 0, top: 0, right: innerWidth, bottom: innerHeight }];
    // The plates and the caption are far apart, so they are taken separately.
    return [...new Set(changed.map((part) => part.parentNode))].map((parent) => {
      const siblings = changed.filter((part) => part.parentNode === parent);
      return union(siblings.flatMap((part) => [before.get(part) ?? [], boxes.get(part) ?? []].flat()));
    });
  }

  /**
   * Moves on to the end, and says when the picture changed on the way.
   * @param {number} time
   */
  function survey(time) {
    advance(time);
    return { changes, drewAnything };
  }

  /** @param {number} time */
  function advance(time) {
    for (;;) {
      const [next] = [...messages.slice(0, 1), ...timeouts.values()].sort((one, other) => one.due - other.due);
      if (!next || next.due > time) return setTime(time);
      setTime(next.due);
      happen(next.run);
    }
  }

  /** @param {number} time */
  function setTime(time) {
    now = time;
    for (const [animation, { start, end }] of playing) {
      const cancelled = animation.playState !== "paused";
      if (cancelled || now >= end) playing.delete(animation);
      if (cancelled) continue;
      markDirty(targetOf(animation));
      if (now >= end) animation.finish();
      else animation.currentTime = now - start;
    }
    for (const request of frameRequests.splice(0)) request(now);
    noteMutations(mutations.takeRecords());
  }

  /**
   * Runs some of the overlay's code, and takes charge of the animations that it starts.
   * @param {() => void} run
   */
  function happen(run) {
    run();
    reportResizes();
    const records = mutations.takeRecords();
    noteMutations(records);
    if (!records.length) dirty.add(null); // Turning a caption's page only scrolls it, which leaves no record.
    const fresh = document.getAnimations().filter((each) => each.playState === "running");
    const ends = fresh.map((animation) => {
      const end = now + Math.ceil(Number(animation.effect?.getComputedTiming().endTime));
      animation.pause();
      animation.currentTime = 0;
      playing.set(animation, { start: now, end });
      return end;
    });
    changes.push([now, Math.max(now, ...ends)]);
  }

  function reportResizes() {
    const resized = [...observed].filter(([element, seen]) => {
      const before = seen.size;
      seen.size = `${element.clientWidth} ${element.clientHeight}`;
      return seen.size !== before;
    });
    for (const report of new Set(resized.map(([, seen]) => seen.report))) report();
  }

  /** @param {MutationRecord[]} records */
  function noteMutations(records) {
    for (const { target } of records) markDirty(target instanceof Element ? target : target.parentElement);
  }

  /** @param {Element | null} element */
  function markDirty(element) {
    if (element?.isConnected) dirty.add(element.closest(PARTS));
  }

  /** @param {Animation} animation */
  function targetOf({ effect }) {
    return /** @type {KeyframeEffect} */ (effect).target;
  }

  /**
   * With whatever is moving in it, such as a die that falls from above.
   * @param {Element} part
   */
  function boxOf(part) {
    const moving = [...playing.keys()].flatMap((animation) => targetOf(animation) ?? []);
    const elements = [part, ...moving.filter((element) => part.contains(element))];
    const { left, top, right, bottom } = union(elements.map((element) => element.getBoundingClientRect()));
    const glow = GLOW * parseFloat(getComputedStyle(document.documentElement).fontSize);
    return { left: left - glow, top: top - glow, right: right + glow, bottom: bottom + glow };
  }

  /** @param {Box[]} all */
  function union(all) {
    return {
      left: Math.min(...all.map(({ left }) => left)),
      top: Math.min(...all.map(({ top }) => top)),
      right: Math.max(...all.map(({ right }) => right)),
      bottom: Math.max(...all.map(({ bottom }) => bottom)),
    };
  }
})();
