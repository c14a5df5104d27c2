import { expect, test } from "vitest";
import { openIndex } from "../../lib/brain/document-index.js";
import { FAULTS } from "../../lib/brain/faults/index.js";
import { referenceBrain } from "../../lib/brain/reference.js";
import IMPACTS from "../fixtures/fault-impacts.json";
import { casesNamed, DEFAULT_SET, troubles } from "../suite/bundled.js";
import { brainproof } from "../support/cli.js";
import { runInProcess } from "../support/in-process.js";
import { runOnce } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

// Every fourth fault, or all with MATRIX=all. ../suite/aims.test.ts holds every fault to the case that is aimed at it.
const isWhole = process.env.MATRIX === "all";
const chosen = FAULTS.map(({ name }) => name).filter((_, i) => isWhole || i % 4 === 0);

test("in the matrix each fault is caught, none breaks everything, and nine in ten are one finding", async () => {
  const flags = isWhole ? [] : ["--fault", chosen.join()];
  const { exitCode, stdout } = await brainproof(["matrix", "--json", ...flags], { cwd: scratch() });
  const { faults, cases, errors, seed } = JSON.parse(stdout);
  expect(faults.map(({ name }) => name)).toEqual(chosen);
  expect(errors, seed).toEqual([]);
  expect(
    faults.filter((fault) => !fault.caught_by.length),
    seed,
  ).toEqual([]);
  const idle = cases.filter((each) => !each.catches.length).map((each) => each.test_id);
  if (isWhole) expect(idle, seed).toEqual(["SEM-001"]);
  expect(
    faults.filter((fault) => fault.caught_by.length + fault.also_fails.length > cases.length / 4),
    seed,
  ).toEqual([]);
  const misread = faults.filter(({ name, findings }) => `${findings.map(({ impact }) => impact)}` !== IMPACTS[name]);
  expect(misread.length, `${misread.map(({ name }) => name)}`).toBeLessThan(faults.length / 10);
  expect(exitCode).toBe(0);
});

test("over 2,000 repetitions on the healthy brain, with 20 seeds and 16 at once, give no failure and no error", async () => {
  const brain = referenceBrain(openIndex());
  const reps = [];
  for (let seed = 0; seed < 20; seed++)
    reps.push(...(await runInProcess(brain, DEFAULT_SET, { seed: `seed ${seed}`, concurrency: 16 })));
  expect(troubles(reps)).toEqual([]);
  expect(reps.filter((rep) => rep.outcome === "pass").length).toBeGreaterThan(2000);
});

test("two runs with one seed, each with 8 repetitions of a case at once, share the healthy brain's domain", async () => {
  const brain = referenceBrain(openIndex());
  const run = () => runInProcess(brain, DEFAULT_SET, { seed: "twins", reps: 8, concurrency: 16 });
  expect(troubles((await Promise.all([run(), run()])).flat())).toEqual([]);
});

test("the needles among 1,000 documents are found, but not by a brain that keeps only 500 in its index", async () => {
  expect((await runOnce({ cases: ["NIH-003"] })).first.outcome).toBe("pass");
  const healthy = referenceBrain(openIndex());
  const indexed = new Set();
  const capped = {
    ...healthy,
    ingest(args) {
      if (indexed.size < 500) indexed.add(args.source_id);
      return healthy.ingest(args);
    },
    search: async (args) => ({
      results: (await healthy.search(args)).results.filter((each) => indexed.has(each.source_id)),
    }),
  };
  const [rep] = await runInProcess(capped, casesNamed("NIH-003"));
  expect(rep).toMatchObject({ outcome: "fail", cause: "brain", reason: expect.stringContaining("D1000") });
});
