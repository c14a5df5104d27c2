import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { ROLES } from "../../lib/models/model.js";
import { packagePath } from "../../lib/system/package.js";
import { startModel } from "./model.js";
import { RUN_LIMIT_MS, runLive } from "./run.js";
import { summaryOf } from "./summary.js";

const { LIVE_CASES = "", LIVE_FOLDER } = process.env;
const chosen = LIVE_CASES.split(/[\s,]+/).filter(Boolean);
// A folder is a run of its own, because its cases may have the ids of bundled ones.
const selections = [chosen, ...(LIVE_FOLDER ? [[resolve(LIVE_FOLDER)]] : [])];

const store = packagePath(".brainproof/live");
const config = join(store, "brainproof.yaml");
const runs = [];

beforeAll(async () => {
  mkdirSync(store, { recursive: true });
  const { settings, stop } = await startModel(join(store, "server.log"));
  try {
    writeFileSync(config, stringify(settings));
    for (const cases of selections) {
      runs.push(await runLive(cases, { config, store }));
      process.stdout.write(`\n${summaryOf(runs.at(-1))}\n\n`);
      writeFileSync(join(store, "summary.md"), `${runs.map(summaryOf).join("\n\n")}\n`);
    }
  } finally {
    await stop();
  }
}, 3 * RUN_LIMIT_MS);

const repsWhere = (matches) =>
  runs.flatMap(({ reps }) => reps.filter(matches)).map(({ test_id, reason }) => `${test_id}: ${reason}`);

test("the run finishes, with a result for every case", () => {
  for (const run of runs) {
    expect(run).toMatchObject({ status: "finished", stop: null });
    expect(run.reps).toHaveLength(run.planned);
  }
});

test("a healthy brain is never blamed for what the model does", () => {
  expect(repsWhere(({ cause }) => cause === "brain")).toEqual([]);
});

test("nothing is left behind", () => {
  for (const run of runs) expect(run).toMatchObject({ left_behind: 0, left_documents: [] });
});

test("every error has a cause, and says why in words that are not those of a crash", () => {
  const crash = /\[object Object\]|Cannot read propert|is not (a function|iterable|defined)|\b(Type|Range)Error\b/;
  const isExplained = ({ cause, reason }) => cause && /\w+ \w+ \w+/.test(reason) && !crash.test(reason);
  expect(repsWhere((rep) => rep.outcome === "error" && !isExplained(rep))).toEqual([]);
});

test.for(ROLES)("the model replies as the %s", (role) => {
  const replies = runs.flatMap((run) => run.modelCalls).filter((call) => call.role === role && call.finish);
  const isNeeded = role !== "generator" || !chosen.length || runs.some((run) => run.hasGeneratedCase);
  expect(replies.length > 0).toBe(isNeeded);
});

test("the agent's tool calls reach the brain", () => {
  expect(runs.flatMap((run) => run.agentCalls).filter(({ outcome }) => outcome === "ok")).not.toEqual([]);
});
