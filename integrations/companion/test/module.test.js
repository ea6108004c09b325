// The built module, run by Companion's own host library, against a real service.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { InstanceWrapper, registerLoggingSink } from "@companion-module/host";

import manifest from "../pkg/doomclock/companion/manifest.json" with { type: "json" };
import Doomclock, { UpgradeScripts } from "../pkg/doomclock/main.js";

const TOKEN = "companion-test-token";
const home = mkdtempSync(join(tmpdir(), "doomclock-companion-"));
const complaints = [];
let service, origin;

registerLoggingSink((source, level, message) => source && level !== "debug" && complaints.push(`${source}: ${message}`));

async function serve(port = 0) {
  const env = { ...process.env, DOOMCLOCK_HOME: home, DOOMCLOCK_TOKEN: TOKEN, NATS_SERVER: "none" };
  const options = { env, stdio: ["ignore", "pipe", "ignore"] };
  service = spawn(process.env.DOOMCLOCK ?? "doomclock", ["serve", "--json", "--port", String(port)], options);
  origin = JSON.parse((await once(createInterface(service.stdout), "line"))[0]).http;
}

const stop = () => service.kill() && once(service, "exit");

async function post(table, path, body) {
  const headers = { Authorization: `Bearer ${TOKEN}` };
  const response = await fetch(`${origin}/api/tables/${table}/${path}`, { method: "POST", headers, body });
  assert.ok(response.ok, await response.clone().text());
  return response.json();
}

async function play(table, ...lines) {
  for (const line of lines) await post(table, "commands", line);
}

async function until(condition) {
  for (const deadline = Date.now() + 30_000; !condition(); await sleep(10)) assert.ok(Date.now() < deadline, String(condition));
}

/** What Companion would hold of one connection. */
async function companion(context, link) {
  const deck = { variables: {}, feedbacks: {}, presets: [], status: null };
  const set = (target) => (values) => values.forEach(({ id, value }) => (target[id] = value));
  const host = {
    setStatus: (status) => (deck.status = status),
    setVariableDefinitions: (_, values) => set(deck.variables)(values),
    setVariableValues: set(deck.variables),
    updateFeedbackValues: set(deck.feedbacks),
    setPresetDefinitions: (_, presets) => (deck.presets = Object.values(presets)),
    setActionDefinitions() {},
    setFeedbackDefinitions() {},
  };
  const wrapper = new InstanceWrapper("id", host, Doomclock, UpgradeScripts, manifest.runtime.apiVersion);
  await wrapper.init({ label: "table", isFirstInit: false, config: {}, secrets: { link }, lastUpgradeIndex: -1 });
  context.after(() => wrapper.destroy());
  return Object.assign(deck, {
    preset: (name) => deck.presets.find((each) => each.name === name),
    press: (action) => wrapper.executeAction({ id: "action", controlId: "key", ...action }),
    line: (line) => deck.press({ actionId: "play", options: { line } }),
    watch: (id, feedbackId, options = {}) => wrapper.updateFeedbacks({ [id]: { id, controlId: "key", feedbackId, options } }),
  });
}

const consoleLink = (table) => `${origin}/console/${table}#token=${TOKEN}`;

before(() => serve());
after(async () => {
  await stop();
  rmSync(home, { recursive: true });
  assert.deepEqual(complaints, []);
});

test("a ready-made key shows its countdown and moves it, through a grace and a rename", async (context) => {
  await post("keys", "settings", '{"grace": 600}');
  await play("keys", 'clock "Old Mill" 6', "clock Plot 4 hidden", "clock Тревога 4", "fear start 3");
  const deck = await companion(context, consoleLink("keys"));
  await until(() => deck.preset("Old Mill") && deck.preset("UNDO"));
  assert.equal(deck.preset("FEAR").style.text, "FEAR\n$(table:fear)");
  assert.equal(deck.variables[deck.preset("Тревога").style.text.match(/table:(.*)\)/)[1]], 0);
  assert.doesNotMatch(JSON.stringify([deck.presets, deck.variables]), /plot/i);

  const key = deck.presets.find(({ name }) => /^Old Mill .*Standard/.test(name));
  assert.match(key.style.text, /\$\(table:old-mill\.ticks\)/);
  await deck.watch("half", "compare", { key: "old-mill.ticks", comparison: "at-least", value: "3" });
  await deck.press(key.steps[0].down[0]);
  await until(() => deck.variables["old-mill.ticks"] === 2 && deck.feedbacks.half === false);
  await play("keys", 'rename "Old Mill" Ruin');
  await until(() => deck.variables["ruin.ticks"] === 2);
  await deck.press(key.steps[0].down[0]);
  await until(() => deck.variables["old-mill.ticks"] === 4 && deck.feedbacks.half);
  assert.match(deck.variables.caption, /Ruin/);

  await play("keys", "hide Ruin");
  await until(() => deck.variables["old-mill.ticks"] === undefined && !deck.preset("Ruin"));
});

test("a timer counts down with no new record", async (context) => {
  await play("timers", "timer Fuse 1h");
  const deck = await companion(context, consoleLink("timers"));
  await until(() => deck.preset("Fuse"));
  const key = deck.preset("Fuse").style.text.match(/table:(.*)\)/)[1];
  await deck.watch("moved", "compare", { key, comparison: "at-most", value: "59:58" });
  await until(() => deck.feedbacks.moved);
  assert.match(deck.variables[key], /^59:\d\d$/);
});

test("a seat gets its own keys, and a refusal shows on the key", async (context) => {
  await play("seats", "clock Alarm 6 owner=Ash");
  const seat = async (fields) => companion(context, (await post("seats", "seats", JSON.stringify(fields))).link);
  for (const deck of [await seat({ name: "Ash" }), await seat({ name: "Booth", role: "crew" })]) {
    await until(() => deck.presets.some(({ name }) => /Standard/.test(name)));
    assert.equal(deck.preset("UNDO"), undefined);
  }
  const deck = await seat({ name: "Deck", buttons: ["tick Alarm"] });
  await until(() => deck.preset("tick Alarm"));
  await deck.watch("refused", "refused");
  await deck.line("clear Alarm");
  await until(() => deck.feedbacks.refused);
  assert.match(deck.variables.refusal, /its own buttons/);
  await deck.press(deck.preset("tick Alarm").steps[0].down[0]);
  await until(() => deck.variables["alarm.ticks"] === 1 && deck.variables.refusal === "" && !deck.feedbacks.refused);

  await post("seats", "seats/revoke", '{"name": "Deck"}');
  await until(() => deck.status === "authentication_failure");
});

test("a link with no token is a bad configuration", async (context) => {
  assert.equal((await companion(context, `${origin}/console/main`)).status, "bad_config");
});

test("it goes offline with the service, and comes back with it", async (context) => {
  const deck = await companion(context, consoleLink("outage"));
  await deck.watch("offline", "offline");
  await until(() => deck.status === "ok" && deck.feedbacks.offline === false);
  await stop();
  await until(() => deck.feedbacks.offline);
  await serve(new URL(origin).port);
  await play("outage", "clock Alarm 4");
  await until(() => deck.variables["alarm.status"] === "running" && !deck.feedbacks.offline);
});
