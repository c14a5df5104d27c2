import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { BRACES, dropsBraces, failing, hay, outcomes, shrunk } from "../diagnose/replay/support.js";

test("a count that is expected falls with the documents, down to the brain's limit", async () => {
  const brain = (healthy) => ({ search: (args) => healthy.search({ ...args, limit: 3 }) });
  const run = await failing(brain, {
    documents: [{ id: "S", count: 9, content: "DocumentIndex {{canary}} has box {{canary.each}}." }],
    script: [{ search: "{{canary}}", expect: { at_least: 9 } }],
  });
  expect((await shrunk(run)).written).toMatchObject({
    documents: { length: 4 },
    script: [{ expect: { at_least: 4 } }],
  });
});

test("it does not slip from one fault to another", async () => {
  // The wrong text shows only beside a second document. Alone, the document is not found at all.
  const brain = (healthy) => ({
    async fetch(args) {
      const { results } = await healthy.search({ ...args, query: "crate", limit: 10 });
      const document = await healthy.fetch(args);
      return results.length > 1 ? { ...document, content: "?" } : { found: false };
    },
  });
  const run = await failing(brain, { documents: [hay(4)], script: [{ fetch: "D1", expect: { content: "D1" } }] });
  const result = await shrunk(run);
  expect(result.after.documents).toBe(2);
  expect(result.reason).toContain('found "?"');
});

test("on a slow index it keeps the expectation that makes the harness wait", async () => {
  const brain = (healthy) => {
    const stored = new Map();
    return {
      ingest: (args) => stored.set(args.source_id, Date.now()) && healthy.ingest(args),
      async search(args) {
        const shown = (await healthy.search(args)).results.filter(
          (each) => Date.now() - stored.get(each.source_id) > 30,
        );
        return { results: shown.map((each) => ({ ...each, version: 7 })) };
      },
    };
  };
  const script = [{ search: "{{canary.1}}", expect: { returns: "D1", version: 1 } }];
  const result = await shrunk(await failing(brain, { documents: [hay(2)], script }, { index_wait_s: 2 }));
  expect(result.written.script[0].expect).toEqual({ returns: ["D1"], version: 1 });
});

test("a race that shows in one trial of three shrinks to two writes, with repetitions enough to show it", async () => {
  const brain = (healthy) => {
    let [writing, overlaps] = [0, 0];
    return {
      async ingest(args) {
        const lost = writing++ === 1 && ++overlaps % 3 === 0;
        await sleep(15);
        writing--;
        return lost ? { source_id: args.source_id, duplicate_detected: false } : healthy.ingest(args);
      },
    };
  };
  const run = await failing(brain, {
    documents: [{ id: "D", count: 4, content: "Crate {{canary.each}} of lot {{canary}}.", stored: false }],
    script: [{ parallel: [{ ingest: "D{{n}}", count: 4 }] }, { search: "{{canary}}", expect: { at_least: 4 } }],
  });
  const result = await shrunk(run, { tries: 4 });
  expect(result.written.script[0].parallel).toHaveLength(2);
  expect(result.confirmed.failed).toBeLessThan(result.confirmed.of);
  expect(result.written.flaky).toBe(true);
  expect(result.written.repetitions).toBeGreaterThan(8);
});

test("a failure that needs no race is written without one", async () => {
  const result = await shrunk(await failing(dropsBraces, { ...BRACES, parallel_ingest: true }));
  expect(result.written).not.toHaveProperty("flaky");
  expect(result.written.repetitions).toBe(1);
});

describe("where the reference brain does not pass the original", () => {
  test("a case that it cannot run keeps the documents that it names, their versions and their texts", async () => {
    const documents = [
      hay(5),
      { id: "A", content: "The car {{canary}} is red." },
      { id: "B", same_id_as: "A", version: 2, content: "The car {{canary}} is blue." },
    ];
    const script = [{ fetch: "D1" }, { search: "automobile", expect: { returns: "B" } }];
    const brain = (healthy) => ({ search: (args) => healthy.search(args) });
    const run = await failing(
      brain,
      { requires: ["semantic"], documents, script },
      { capabilities: { semantic: true } },
    );
    const { written, reference } = await shrunk(run);
    expect(reference).toBe("skipped");
    expect(written).toMatchObject({ requires: ["semantic"], script: [script[1]].map(({ search }) => ({ search })) });
    expect(written.documents).toEqual(documents.slice(1));
  });

  test("a case that is wrong is said to fail there too", async () => {
    const run = await failing(undefined, { documents: [hay(2)], script: [{ fetch: "D1", expect: { found: false } }] });
    expect(await shrunk(run)).toMatchObject({ reference: "fail", after: { documents: 1 } });
  });
});

test("a repetition that passes has nothing to shrink", async () => {
  const { result, trials, written } = await shrunk(await failing(undefined, BRACES), { tries: 3 });
  expect([result, written, trials]).toEqual([undefined, null, 3]);
});

test("at its limit of trials it confirms and returns what it has", async () => {
  const run = await failing(dropsBraces, BRACES);
  const result = await shrunk(run, { maxTrials: 4 });
  expect(result).toMatchObject({ trials: 5, stopped: "it reached its limit of 4 trials", confirmed: { failed: 1 } });
  expect(result.after.documents).toBeLessThan(result.before.documents);
  expect(await outcomes(run, result)).toEqual(["fail", "pass"]);
});

test("a target that goes away ends the search, and the smallest failure so far is kept", async () => {
  const run = await failing(dropsBraces, BRACES);
  const result = await shrunk(run, { onSmaller: () => void run.brain.close() });
  expect(result).toMatchObject({ confirmed: null, after: { calls: 1 } });
  expect(result.stopped).toMatch(/5 trials in a row ended in an error/);
});

test("a result that owes its failure to the short wait is thrown away, and the search is made again", async () => {
  // Every document shows after 0.4 s, which is longer than the short wait. The second never does.
  const brain = (healthy) => {
    const stored = new Map();
    const shows = (id) => !id.endsWith("D2") && Date.now() - stored.get(id) > 400;
    return {
      ingest: (args) => stored.set(args.source_id, Date.now()) && healthy.ingest(args),
      fetch: async (args) => (shows(args.source_id) ? healthy.fetch(args) : { found: false }),
    };
  };
  const documents = [{ id: "D", count: 2, content: "{{canary.each}}" }];
  const run = await failing(brain, { documents, script: [{ fetch: "D1" }] }, { index_wait_s: 0.8 });
  const sizes = [];
  const result = await shrunk(run, { onSmaller: ({ documents }) => sizes.push(documents) });
  expect(result.written.documents.map(({ id }) => id)).toEqual(["D2"]);
  expect(sizes.filter((size) => size === 1)).toHaveLength(2);
});
