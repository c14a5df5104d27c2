import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hay, shrunk } from "../diagnose/replay/support.js";
import { brainproof } from "../support/cli.js";
import { caseFile, runAgainst, runOnce } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const PADDED = {
  documents: [hay(5), { id: "A", content: "  The {{name}} file {{canary}} starts with an indent." }],
  script: [
    { search: "{{canary.2}}", expect: { first: "D2" } },
    { search: "{{canary}}", expect: { returns: "A", content: "A" } },
  ],
};

test("against memory-libsql the trimmed content shrinks to one document, and no trial is stored", async () => {
  const run = await runOnce({ cases: [caseFile(PADDED)], target: "memory-libsql" });
  const out = scratch({ "T-1-min.yaml": "mine" });
  const flags = ["--store", run.store, "--shrink", "--out", out, "--json"];
  const { stdout, exitCode } = await brainproof(["replay", run.run_id, "T-1", "1", ...flags]);
  const { replayed, run_id, shrink } = JSON.parse(stdout);
  expect(exitCode).toBe(1);
  expect(replayed).toEqual({ run_id: run.run_id, test_id: "T-1", rep: 1, outcome: "fail" });
  expect(shrink.result.after).toEqual({ documents: 1, calls: 1, characters: 15 });
  expect(shrink.result.calls.map(({ name }) => name)).toEqual(["create_entities", "search_nodes"]);
  expect(readdirSync(join(run.store, "runs")).sort()).toEqual([run.run_id, run_id].sort());
  expect(readFileSync(join(out, "T-1-min.yaml"), "utf8")).toBe("mine");
  expect(readFileSync(shrink.result.calls_file, "utf8")).toMatch(/^ {4}> .*create_entities.*\[" {2}zq\w+"\]/m);
  expect((await runOnce({ cases: [shrink.result.case_file], target: "memory-libsql" })).first.outcome).toBe("fail");
});

test("against server-memory the lost parallel writes shrink to two calls", async () => {
  const script = [{ fetch: "D{{n}}", count: 8, expect: { found: true } }];
  const cases = [caseFile({ parallel_ingest: true, documents: [hay(8)], script })];
  const { calls, file, reference } = await shrunk(await runOnce({ cases, target: "server-memory" }), { tries: 12 });
  expect(calls.map(({ step, name }) => [step, name])).toEqual([
    [1, "create_entities"],
    [1, "create_entities"],
    [2, "open_nodes"],
  ]);
  expect(reference).toBe("pass");
  expect((await runOnce({ cases: [file], target: "server-memory", reps: undefined })).totals.fail).toBeGreaterThan(0);
});

test("Ctrl-C in the middle of a trial cleans the brain and the temporary folder, and writes what there is", async () => {
  let onWrite = () => {};
  const brain = (healthy) => ({
    ingest(args) {
      onWrite();
      return healthy.ingest({ ...args, content: args.content.trim() });
    },
  });
  const run = await runAgainst({ cases: [caseFile(PADDED)], brain });
  const [out, tmp] = [scratch(), scratch()];
  const flags = ["--store", run.store, "--shrink", "--out", out];
  const child = brainproof(["replay", "latest", "T-1", "1", ...flags], { env: { TMPDIR: tmp } });
  // The replay and the first trial write six documents each.
  let writes = 0;
  onWrite = () => void (++writes === 15 && child.kill("SIGINT"));
  const { stdout, exitCode } = await child;
  expect(stdout).toContain("ended early, because it was interrupted");
  expect(exitCode).toBe(1);
  expect(run.brain.held()).toEqual([]);
  expect(readdirSync(out).sort()).toEqual(["T-1-min.md", "T-1-min.yaml"]);
  expect(readdirSync(tmp)).toEqual([]);
});

test("a repetition with a model cannot be shrunk, and no run is made of the attempt", async () => {
  const run = await runAgainst({ cases: ["DDP-002"], roles: {} });
  const { stderr, exitCode } = await brainproof(["replay", "latest", "DDP-002", "1", "--shrink", "--store", run.store]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("only a scripted failure can be shrunk")]);
  expect(readdirSync(join(run.store, "runs"))).toEqual([run.run_id]);
});
