import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { localEnvironment } from "../../lib/engine/local-runner.js";
import { plan } from "../../lib/engine/plan.js";
import { createRun, newRunId } from "../../lib/engine/run-record.js";
import { runStep } from "../../lib/engine/steps.js";
import { loadConfig, resolveRequest } from "../../lib/index.js";
import { openLocalStore } from "../../lib/store/local/open.js";
import { caseFile, closing, runAgainst, runOnce, testBrain, yamlFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { serveTools } from "../support/tool-server.js";

const findable = () =>
  caseFile({
    documents: [{ id: "D", count: 3, content: "Item {{canary.each}}." }],
    script: [{ search: "{{canary.1}}", expect: { returns: "D1" } }],
  });

/** A brain whose search finds nothing until `ms` after the last write. */
const indexingAfter = (ms) => (healthy) => {
  let written = 0;
  return {
    ingest(args) {
      written = Date.now();
      return healthy.ingest(args);
    },
    search: async (args) => (Date.now() - written < ms ? { results: [] } : healthy.search(args)),
  };
};

test.each([
  ["isError", { isError: true, content: [{ type: "text", text: "no room for it" }] }],
  ["an error as ordinary text", "Sorry, no room for it"],
  ["an error as JSON", { error: "no room for it" }],
])("%s from ingest is an ingest failure, not a retrieval failure", async (_, reply) => {
  const { url } = await serveTools({ brain_ingest: () => reply, brain_search: () => ({ results: [] }) });
  const { first } = await runOnce({ cases: [findable()], target: url });
  expect(first).toMatchObject({
    outcome: "fail",
    cause: "brain",
    reason: expect.stringMatching(/^ingest of .*no room for it/),
  });
});

test("a brain that indexes late passes, with the lag recorded", async () => {
  const { first } = await runAgainst({ cases: [findable()], brain: indexingAfter(400), profile: { index_wait_s: 30 } });
  expect(first.outcome).toBe("pass");
  expect(first.index_lag_ms).toBeGreaterThan(0);
});

test("a document that a script stores is waited for too", async () => {
  const file = caseFile({
    documents: [{ id: "A", content: "Item {{canary}}.", stored: false }],
    script: [{ ingest: "A" }, { search: "{{canary}}", expect: { returns: "A" } }],
  });
  expect(
    (await runAgainst({ cases: [file], brain: indexingAfter(300), profile: { index_wait_s: 30 } })).first.outcome,
  ).toBe("pass");
});

test("a brain that never indexes fails", async () => {
  const { first, brain } = await runAgainst({ cases: [findable()], brain: indexingAfter(1e9) });
  expect(first).toMatchObject({ outcome: "fail", cause: "brain", found: "nothing after 0.2 s (index_wait_s)" });
  expect(brain.held()).toEqual([]);
});

test.each([true, false])(
  "a needle case does not pass on a haystack that was dropped (reported: %s)",
  async (duplicate_detected) => {
    const brain = (healthy) => ({
      ingest: async (args) =>
        /through its|pump number/.test(args.content)
          ? { source_id: args.source_id, duplicate_detected }
          : healthy.ingest(args),
    });
    for (const roles of [undefined, {}]) {
      expect((await runAgainst({ cases: ["NIH-002"], brain, roles })).first).toMatchObject({
        outcome: "fail",
        cause: "brain",
      });
    }
  },
);

test("an ingest that lands and then times out is cleaned up and started again, never read as a duplicate", async () => {
  let writes = 0;
  const change = (healthy) => ({
    async ingest(args) {
      const reply = await healthy.ingest(args);
      if (++writes === 2) await sleep(2500);
      return reply;
    },
  });
  const { first, brain } = await runAgainst({ cases: [findable()], brain: change, profile: { timeout_s: 2 } });
  expect(first).toMatchObject({ outcome: "pass", attempt: 2 });
  expect(
    brain.calls
      .map(([operation]) => operation)
      .filter((each) => each !== "fetch")
      .slice(0, 6),
  ).toEqual(["ingest", "ingest", "delete", "delete", "delete", "ingest"]);
  expect(brain.held()).toEqual([]);
});

test("clean-up leaves other documents alone", async () => {
  const brain = await testBrain();
  await brain.healthy.ingest({ source_id: "mine", content: "Keep me.", title: "", domain: "brain-test" });
  await runOnce({ cases: ["VRF-001", "NIH-002", "DDP-002"], target: brain.url });
  expect(brain.held()).toEqual(["mine"]);
});

test("a case may have no documents", async () => {
  const file = caseFile({ script: [{ search: "{{canary}}", expect: { empty: true } }] });
  const { first } = await runAgainst({ cases: [file] });
  expect(first).toMatchObject({
    outcome: "pass",
    score: 100,
    tool_calls: 1,
    sub_scores: { uncertainty_discipline: 15, evidence_fidelity: null },
  });
});

async function byHand(change?) {
  const brain = await testBrain(change);
  const store = await closing(openLocalStore(scratch()));
  const env = await closing(localEnvironment(store));
  const target = yamlFile({ connect: { url: brain.url }, index_wait_s: 30 });
  const { run_id } = await createRun(store, resolveRequest(loadConfig(), { cases: [findable()], target }), newRunId());
  await plan(env, run_id);
  const ref = { run_id, test_id: "T-1", rep: 1 };
  async function drive(bounds?) {
    const visited = [];
    for (let at = { next: "generate", wait_ms: 0 }; at.next !== "done"; ) {
      await sleep(Math.min(at.wait_ms, 50));
      visited.push(at.next);
      at = await runStep(at.next, env, ref, bounds);
    }
    return visited;
  }
  return { brain, store, ref, drive };
}

test("steps that are delivered several times at once score exactly one attempt", async () => {
  const { brain, store, ref, drive } = await byHand();
  await Promise.all([drive(), drive(), drive()]);
  await drive();
  expect(await store.getRep(ref)).toMatchObject({ outcome: "pass", attempt: 1 });
  expect(brain.calls.filter(([operation]) => operation === "ingest")).toHaveLength(3);
  expect(brain.held()).toEqual([]);
});

test("past its deadline, an ingest or a clean-up goes on from the next document in another call", async () => {
  const { brain, store, ref, drive } = await byHand(indexingAfter(100));
  const visited = await drive({ deadline: 0 });
  expect(visited.filter((name) => name === "ingest").length).toBeGreaterThanOrEqual(5);
  expect(visited.filter((name) => name === "clean-up")).toHaveLength(3);
  expect(await store.getRep(ref)).toMatchObject({ outcome: "pass", attempt: 1 });
  expect(brain.calls.filter(([operation]) => ["ingest", "delete"].includes(operation))).toHaveLength(6);
  expect(await store.listUncleanAttempts(ref.run_id)).toEqual([]);
});

test("a new version is waited for, although the old one is found at once", async () => {
  const file = caseFile({
    documents: [
      { id: "A", content: "Door {{canary}} is red." },
      { id: "B", same_id_as: "A", version: 2, content: "Door {{canary}} is blue.", stored: false },
    ],
    script: [{ ingest: "B" }, { search: "{{canary}}", expect: { content: "B" } }],
  });
  const brain = (healthy) => ({
    ingest: async (args) =>
      setTimeout(() => healthy.ingest(args), 100) && { source_id: args.source_id, duplicate_detected: false },
  });
  expect((await runAgainst({ cases: [file], brain, profile: { index_wait_s: 30 } })).first.outcome).toBe("pass");
});

test("what clean-up could not delete is counted, and does not keep the rest from being deleted", async () => {
  const change = (healthy) => ({
    delete: async (args) => (args.source_id.endsWith("D1") ? { deleted: false } : healthy.delete(args)),
  });
  const { left_behind, brain } = await runAgainst({ cases: [findable()], brain: change });
  expect([left_behind, brain.held().length]).toEqual([1, 1]);
});
