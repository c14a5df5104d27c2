import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { openIndex } from "../../lib/brain/document-index.js";
import { referenceBrain } from "../../lib/brain/reference.js";
import { makeShape } from "../adapters/shapes.js";
import { DEFAULT_SET, troubles } from "../suite/bundled.js";
import { runInProcess } from "../support/in-process.js";
import { lagging } from "../support/lagging-brain.js";
import { caseFile, runAgainst, runOnce, yamlFile } from "../support/runs.js";
import { serveTools } from "../support/tool-server.js";

const READS = ["search", "fetch", "pack", "verify", "list"];

test.each([...READS.map((read) => [[read]]), [READS]])(
  "a brain whose %j lags passes the whole suite",
  async (reads) => {
    const healthy = referenceBrain(openIndex());
    const brain = { ...healthy, ...lagging(reads, 60)(healthy) };
    const reps = await runInProcess(brain, DEFAULT_SET, { profile: { index_wait_s: 20 }, concurrency: 100 });
    expect(troubles(reps)).toEqual([]);
    expect(reps.flatMap(({ left }) => left)).toEqual([]);
  },
);

test("a delete that reaches the search late passes, with the lag recorded", async () => {
  const brain = (healthy) => ({ delete: (args) => setTimeout(() => healthy.delete(args), 300) && { deleted: true } });
  const { first, left_behind } = await runAgainst({ cases: ["DEL-001"], brain, profile: { index_wait_s: 20 } });
  expect([first.outcome, left_behind]).toEqual(["pass", 0]);
  expect(first.index_lag_ms).toBeGreaterThan(100);
});

test("each write has its own wait", async () => {
  const labels = ["A", "B", "C", "D"];
  const file = caseFile({
    documents: labels.map((id) => ({ id, content: `Item {{canary.${id}}}.`, stored: false })),
    script: labels.flatMap((id) => [{ ingest: id }, { search: `{{canary.${id}}}`, expect: { returns: id } }]),
  });
  const run = await runAgainst({ cases: [file], brain: lagging(["search"], 400), profile: { index_wait_s: 1.2 } });
  expect(run.first.outcome).toBe("pass");
});

test("a failure that a longer wait might mend names index_wait_s, and the clean-up delete is a finding", async () => {
  const run = await runAgainst({ cases: ["DEL-001"], brain: () => ({ delete: () => ({ deleted: true }) }) });
  expect(run.first).toMatchObject({ outcome: "fail", cause: "brain", reason: expect.stringContaining("index_wait_s") });
  expect(run.left_behind).toBe(run.brain.held().length);
  expect(run.findings).toMatchObject([{ impact: "leak", cases: ["DEL-001"] }]);
});

test("a queued write that nothing reads is waited for, so that clean-up can delete it", async () => {
  const file = caseFile({
    documents: [{ id: "A", content: "Item {{canary}}.", stored: false }],
    script: [{ ingest: "A" }],
  });
  let landed: Promise<unknown>;
  const brain = (healthy) => ({
    ingest(args) {
      landed = new Promise((resolve) => setTimeout(() => resolve(healthy.ingest(args)), 500));
      return { source_id: args.source_id, duplicate_detected: false };
    },
  });
  for (const [index_wait_s, left] of [
    [20, 0],
    [0.01, 1],
  ]) {
    const run = await runAgainst({ cases: [file], brain, profile: { index_wait_s } });
    await landed;
    expect([run.left_behind, run.brain.held().length]).toEqual([left, left]);
  }
});

test("a queued copy that was told no id is waited for, although the original shows", async () => {
  const { tools, held, profile } = makeShape("queued writes that give no id");
  const landed = [];
  tools.add_memory[1] = ({ body }) => {
    const id = `copy-${landed.length}`;
    landed.push(sleep(landed.length * 500).then(() => held.set(id, { id, text: body })));
    return "Queued for processing";
  };
  const file = caseFile({
    documents: [{ id: "A", content: "Item {{canary}}.", stored: false }],
    script: [{ ingest: "A" }, { ingest: "A" }],
  });
  const target = yamlFile({ connect: { url: (await serveTools(tools)).url }, ...profile, index_wait_s: 20 });
  await runOnce({ cases: [file], target });
  expect(await Promise.all(landed)).toHaveLength(2);
  expect([...held.keys()]).toEqual(["mine"]);
});
