// What commit 0df5780 left behind on a notes server: a finished run, one that was killed in its ingest, and its reports.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../lib/system/package.js";
import { CASES } from "../suite/bundled.js";
import { brainproof } from "../support/cli.js";
import { notesServer } from "../support/notes.js";
import { scratch } from "../support/scratch.js";
import { serveTools } from "../support/tool-server.js";

const FIXTURE = packagePath("test/fixtures/released-0df5780");
const saved = (name) => JSON.parse(readFileSync(join(FIXTURE, name), "utf8"));
const baseline = saved("baseline.json");

async function released(options = {}) {
  const cwd = scratch();
  cpSync(FIXTURE, cwd, { recursive: true });
  const server = notesServer(options);
  const env = { NOTES_URL: (await serveTools(server.tools)).url };
  writeFileSync(
    join(cwd, "notes.yaml"),
    JSON.stringify({ connect: { url: { env: "NOTES_URL" } }, index_wait_s: 0, ops: server.ops }),
  );
  async function run(...args) {
    const { stdout, exitCode } = await brainproof([...args, "--store", "store", "--json"], { cwd, env });
    return { ...JSON.parse(stdout), exitCode };
  }
  return { cwd, server, run };
}

test("every released case keeps its hash, so that baselines still match it", () => {
  expect(Object.fromEntries(CASES.map(({ test_id, hash }) => [test_id, hash]))).toMatchObject(saved("hashes.json"));
});

test("its runs are listed and shown as they were, and judged alike from their traces", async () => {
  const { run } = await released();
  const { gate, ...document } = baseline;
  expect((await run("runs")).runs.map(({ status }) => status)).toEqual(["interrupted", "finished"]);
  expect(await run("show", baseline.run_id)).toMatchObject(document);
  const verdicts = ({ reps }) =>
    reps.map(({ outcome, score, reason, tool_calls }) => ({ outcome, score, reason, tool_calls }));
  expect(verdicts(await run("rescore", baseline.run_id))).toEqual(verdicts(baseline));
});

test("its failure is a finding, with the call that proves it", async () => {
  const { findings, promises } = await (await released()).run("show", baseline.run_id);
  expect(findings).toMatchObject([
    { title: "Duplicates are not reported", impact: "difference", cases: ["DDP-002"], example: { event: "query#1" } },
  ]);
  expect([promises[4].status, promises[6].status]).toEqual(["not_offered", "kept"]);
});

test("a new run is compared with its run and its saved document, keeps its known failures, and replaces its reports", async () => {
  const { cwd, run } = await released();
  const again = ["run", "STO-001", "DDP-002", "DEL-001", "--reps", "1", "--target", "notes.yaml"];
  const changes = ({ cases }) => cases.map(({ change }) => change);
  const { comparison } = await run(
    ...again,
    "--baseline",
    "baseline.json",
    "--csv",
    "report.csv",
    "--junit",
    "report.xml",
    "--markdown",
    "report.md",
  );
  expect(changes(comparison)).toEqual(["still_failing", "unchanged", "unchanged"]);
  expect(changes(await run("compare", baseline.run_id))).toEqual(changes(comparison));
  writeFileSync(join(cwd, "brainproof.yaml"), "known_failures: [{ case: DDP-002, reason: It keeps copies }]");
  expect(await run(...again)).toMatchObject({ totals: baseline.totals, exitCode: 0 });
});

test("its failure is replayed and shrunk", async () => {
  const { run } = await released();
  expect(await run("replay", baseline.run_id, "DDP-002", "1", "--shrink")).toMatchObject({
    totals: { fail: 1 },
    shrink: { result: { reference: "pass" } },
  });
});

test("its documents are stored again without replacing a note that has the stored title", async () => {
  const { server, run } = await released({ keysOnTitle: true });
  const { documents } = saved(`store/runs/${baseline.run_id}/reps/DEL-001/1/corpus.json`);
  const mine = server.userSaves(documents[0].title, "Mine");
  expect((await run("replay", baseline.run_id, "DEL-001", "1")).totals.pass).toBe(1);
  expect([...server.held.values()]).toEqual([mine]);
});

test("its killed run is resumed: the document with no journal entry is removed, and the note on a journaled id stays", async () => {
  const [journaled, lost] = saved("notes.json");
  const mine = { id: journaled.id, title: "Shopping", text: "Milk" };
  const { server, run } = await released({ notes: [mine, lost] });
  expect(await run("resume", "latest")).toMatchObject({ status: "finished", totals: { pass: 2 }, left_behind: 0 });
  expect([...server.held.values()]).toEqual([mine]);
});
