// A Bitfocus Companion connection to one doomclock table.

import { InstanceBase, InstanceStatus } from "@companion-module/base";

import { ask, follow, readLink } from "./connection.js";
import { COLOURS, panelsFor, presetsFor } from "./presets.js";
import { compares, variablesOf } from "./variables.js";

/** @import { SomeCompanionConfigField } from "@companion-module/base" */
/** @import { Frame, Link, Values } from "./connection.js" */

const REFUSAL_SHOWN_FOR = 2000;
const TIMERS_READ_EVERY = 500;

/** @type {never[]} */
export const UpgradeScripts = [];

export default class Doomclock extends InstanceBase {
  /** @type {Link | null} */ #link = null;
  /** @type {Frame | null} The latest, or null while the service is away. */ #frame = null;
  /** @type {Values} */ #values = {};
  /** @type {Set<string>} The keys that have just been refused. */ #refused = new Set();
  /** @type {NodeJS.Timeout | undefined} */ #nextReading;
  #words = { caption: "", refusal: "" };
  #defined = "";
  #presetsAreFor = "";
  #stop = () => {};

  /** @returns {SomeCompanionConfigField[]} */
  getConfigFields() {
    const tooltip = "The console's link, or a seat's. The keys can do whatever that link may.";
    return [{ type: "secret-text", id: "link", label: "Link", width: 12, default: "", tooltip }];
  }

  /** @type {InstanceBase["init"]} */
  async init(config, _isFirstInit, secrets) {
    this.#defineActions();
    this.#defineFeedbacks();
    await this.configUpdated(config, secrets);
  }

  /** @type {InstanceBase["configUpdated"]} */
  async configUpdated(_config, secrets) {
    await this.destroy();
    this.#link = readLink(String(secrets?.link ?? ""));
    this.#presetsAreFor = "";
    this.#show({});
    if (!this.#link) return this.updateStatus(InstanceStatus.BadConfig, "Paste the whole link, with its #token=…");
    this.updateStatus(InstanceStatus.Connecting);
    this.#stop = follow(this.#link, { onFrame: (frame) => this.#take(frame), onLost: (cause) => this.#lose(cause) });
  }

  async destroy() {
    this.#stop();
    this.#frame = null;
    clearTimeout(this.#nextReading);
  }

  /** @param {Frame} frame */
  #take(frame) {
    if (!this.#frame) this.updateStatus(InstanceStatus.Ok);
    this.#frame = frame;
    this.#words.caption = frame.events.map(({ text }) => text).filter(Boolean).join(" ");
    this.#show(frame.values);
    this.#readTimersLater(frame);
    this.#offerPresets(frame);
  }

  /** @param {string | null} refusal */
  #lose(refusal) {
    this.#frame = null;
    this.updateStatus(refusal ? InstanceStatus.AuthenticationFailure : InstanceStatus.ConnectionFailure, refusal);
    this.checkAllFeedbacks();
  }

  /** @param {Values} values */
  #show(values) {
    this.#values = { ...variablesOf(values), ...this.#words };
    const ids = Object.keys(this.#values);
    if (ids.join() !== this.#defined) this.setVariableDefinitions(Object.fromEntries(ids.map((id) => [id, { name: id }])));
    this.#defined = ids.join();
    this.setVariableValues(this.#values);
    this.checkAllFeedbacks();
  }

  /**
   * No frame is sent as the seconds pass, so a running timer is read from the service.
   * @param {Frame} frame
   */
  #readTimersLater(frame) {
    clearTimeout(this.#nextReading);
    if (!frame.board.countdowns.some(({ until }) => until)) return;
    this.#nextReading = setTimeout(async () => {
      const values = this.#link && (await ask(this.#link, "values").catch(() => null));
      if (this.#frame !== frame) return;
      if (values) this.#show(values);
      this.#readTimersLater(frame);
    }, TIMERS_READ_EVERY);
  }

  /** @param {Frame} frame */
  async #offerPresets(frame) {
    const subject = JSON.stringify([Object.keys(frame.values), frame.board.countdowns.map(({ status }) => status)]);
    if (!this.#link || subject === this.#presetsAreFor) return;
    this.#presetsAreFor = subject;
    const panels = await panelsFor(this.#link).catch(() => null);
    if (subject !== this.#presetsAreFor) return;
    if (!panels) return void (this.#presetsAreFor = "");
    const { sections, presets } = presetsFor(this.label, frame, panels);
    this.setPresetDefinitions(sections, presets);
  }

  /**
   * @param {string} line
   * @param {string} key
   */
  async #play(line, key) {
    try {
      if (!this.#link) throw new Error("This connection has no link.");
      await ask(this.#link, "commands", followingRenames(line, this.#frame?.renamed ?? {}));
      this.#words.refusal = "";
      this.#refused.delete(key);
    } catch (error) {
      this.#words.refusal = /** @type {Error} */ (error).message;
      this.log("warn", this.#words.refusal);
      this.#refused.add(key);
      setTimeout(() => this.#refused.delete(key) && this.checkAllFeedbacks(), REFUSAL_SHOWN_FOR).unref();
    }
    this.#show(this.#values);
  }

  #defineActions() {
    this.setActionDefinitions({
      play: {
        name: "Play a command",
        options: [{ type: "textinput", id: "line", label: "Command", default: "gain doom", useVariables: true }],
        callback: ({ options, controlId }) => this.#play(String(options.line), controlId),
      },
    });
  }

  #defineFeedbacks() {
    const comparisons = ["at-least", "at-most", "is"].map((id) => ({ id, label: id.replace("-", " ") }));
    this.setFeedbackDefinitions({
      compare: {
        type: "boolean",
        name: "A value compares",
        defaultStyle: { bgcolor: COLOURS.ended },
        options: [
          { type: "textinput", id: "key", label: "Variable", default: "doom" },
          { type: "dropdown", id: "comparison", label: "Comparison", choices: comparisons, default: "at-least" },
          { type: "textinput", id: "value", label: "Value", default: "5" },
        ],
        callback: ({ options }) => compares(this.#values[String(options.key)], options.comparison, options.value),
      },
      refused: {
        type: "boolean",
        name: "A press was refused",
        defaultStyle: { bgcolor: COLOURS.refused },
        options: [],
        callback: ({ controlId }) => this.#refused.has(controlId),
      },
      offline: {
        type: "boolean",
        name: "Offline",
        defaultStyle: { bgcolor: COLOURS.offline },
        options: [],
        callback: () => !this.#frame,
      },
    });
  }
}

/**
 * A ready-made key holds a command in JSON, with the name that its countdown had when the key was placed.
 * @param {string} line
 * @param {Record<string, string>} renamed
 */
function followingRenames(line, renamed) {
  try {
    const command = JSON.parse(line);
    return Object.hasOwn(renamed, command.name) ? JSON.stringify({ ...command, name: renamed[command.name] }) : line;
  } catch {
    return line;
  }
}
