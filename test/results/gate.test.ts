import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../../lib/index.js";
import { compareRuns } from "../../lib/results/comparison.js";
import { findResults } from "../../lib/results/find-run.js";
import { decide } from "../../lib/results/gate.js";
import { runDocument, runResults } from "../../lib/results/run-document.js";
import { scratchStore, storeRun } from "../report/fixtures.js";
import { yamlFile } from "../support/runs.js";

async function results(outcomes, options?) {
  const { store } = scratchStore();
  return runResults(store, await storeRun(store, outcomes, options));
}

const known = (more = {}) => [{ case: "a", reason: "planned", ...more }];

test.each([
  [{ A: "ppp", B: "sss" }, [], "passed", "No case failed."],
  [{ A: "pfe" }, [], "failed", "1 case failed: A. 1 repetition could not be measured."],
  [{ A: "sss" }, [], "inconclusive", "Nothing was measured."],
  [{ A: "fff" }, known(), "passed", "No case failed, apart from 1 known failure."],
  [{ A: "fff", B: "f" }, known(), "failed", "1 case failed: B."],
  [{ A: "ffe" }, known(), "inconclusive", "1 repetition could not be measured."],
  [{ A: "f" }, known({ target: "other" }), "failed", "1 case failed: A."],
  [{ A: "f" }, known({ mode: "model" }), "failed", "1 case failed: A."],
])("%j with the known failures %j is %s", async (outcomes, entries, status, reason) => {
  expect(decide(await results(outcomes), entries)).toMatchObject({ status, reason });
});

test("a known failure counts through its last day, and one that passes is pointed out", async () => {
  const [failing, entries] = [await results({ A: "f" }), known({ until: "2027-03-31" })];
  expect(decide(failing, entries, undefined, new Date("2027-03-31T23:59Z")).status).toBe("passed");
  expect(decide(failing, entries, undefined, new Date("2027-04-01T00:00Z"))).toMatchObject({
    status: "failed",
    remarks: ["A was accepted only until 2027-03-31."],
  });
  expect(decide(await results({ A: "p" }), known()).remarks).toEqual([expect.stringContaining("A passed")]);
});

test("a known failure needs a reason and a real date, and the error gives the line", () => {
  const load = (entry) => () => loadConfig({ file: yamlFile({ known_failures: [entry] }) });
  expect(load({ case: "A" })).toThrow(/:2:\d+: .*reason/);
  expect(load({ case: "A", reason: "x", until: "2027-02-30" })).toThrow(/:4:\d+: .*a date looks like/);
});

test.each([
  [{ A: "p", B: "f" }, { A: "p", B: "f" }, {}, "passed", "No case regressed."],
  [{ A: "p", B: "p" }, { A: "p" }, {}, "passed", "No case regressed."],
  [{ A: "p", B: "p" }, { A: "f", B: "p" }, {}, "failed", "1 case regressed: A."],
  [{ A: "pp" }, { A: "ff" }, { A: { flaky: true } }, "inconclusive", "too few repetitions to know: A"],
  [{ A: "p", B: "p" }, { A: "s", B: "p" }, {}, "inconclusive", "a result before and none now: A"],
  [{ A: "p", B: "p" }, { A: "f", B: "p" }, { A: { hash: "x" } }, "inconclusive", "nothing to compare to: A"],
  [{ B: "p" }, { A: "f", B: "p" }, {}, "inconclusive", "nothing to compare to: A"],
  [{ B: "p" }, { A: "p" }, {}, "inconclusive", "No case could be compared."],
])("from %j to %j, with the cases %j, is %s", async (before, after, cases, status, reason) => {
  const { gate } = compareRuns(await results(before), await results(after, { cases }));
  expect(gate).toMatchObject({ status, reason: expect.stringContaining(reason) });
});

test("an accepted case may regress, and a run that has not ended clears nothing", async () => {
  const before = await results({ A: "pp" });
  expect(compareRuns(before, await results({ A: "ff" }), known()).gate.status).toBe("passed");
  expect(compareRuns(before, await results({ A: "p." }, { running: true })).gate.reason).toBe("The run has not ended.");
});

test("runs of two modes are refused, and other differences are said", async () => {
  const scripted = await results({ A: "p" });
  const model = (id, threshold) =>
    results({ A: "p" }, { mode: "model", threshold, target: id, models: { agent: { provider: "openai", id } } });
  const [first, second] = [await model("a", 85), await model("b", 70)];
  expect(() => compareRuns(scripted, first)).toThrow(/is a scripted run and the candidate is a model run/);
  expect(compareRuns(first, second).caveats).toEqual([
    "The target differs: a, then b.",
    "The agent model differs: openai:a, then openai:b.",
    "The threshold differs: 85, then 70.",
    expect.stringContaining("--reps 3"),
  ]);
});

test("as a baseline, latest is never the candidate itself", async () => {
  const { store } = scratchStore();
  const first = await storeRun(store, { A: "p" });
  await expect(findResults(store, "latest", { except: first.run_id })).rejects.toThrow("there is no run but");
  const second = await storeRun(store, { A: "f" });
  expect((await findResults(store, "latest", { except: second.run_id })).run_id).toBe(first.run_id);
});

test("a side is found by its target's name, or in a saved document however that was encoded", async () => {
  const { store, cwd } = scratchStore({
    "other.json": '{"format": 1}',
    "cut.json": "{",
    "later.json": '{"format": 9}',
  });
  const [older, newer] = [
    await storeRun(store, { A: "p" }, { target: "t" }),
    await storeRun(store, { A: "f" }, { target: "t" }),
  ];
  await storeRun(store, { A: "p" }, { target: "t", mode: "model" });
  await storeRun(store, { A: "." }, { target: "t", running: true });
  expect((await findResults(store, "t", { mode: "scripted" })).run_id).toBe(newer.run_id);
  expect((await findResults(store, "t", { mode: "scripted", except: newer.run_id })).run_id).toBe(older.run_id);

  writeFileSync(join(cwd, "saved.json"), `\ufeff${JSON.stringify(await runDocument(store, older))}`, "utf16le");
  expect(await findResults(store, join(cwd, "saved.json"))).toEqual(await runResults(store, older));
  await expect(findResults(store, join(cwd, "other.json"))).rejects.toThrow('not a run document ("run_id" is missing');
  await expect(findResults(store, join(cwd, "cut.json"))).rejects.toThrow("it is not JSON");
  await expect(findResults(store, join(cwd, "later.json"))).rejects.toThrow("upgrade brainproof");
});
