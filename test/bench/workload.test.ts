import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ErrorCode, McpError } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, test } from "vitest";
import { junit } from "../../lib/report/formats/junit.js";
import { compareRuns } from "../../lib/results/comparison.js";
import { pastLimit } from "../../lib/workloads/bench/timing.js";
import { benchOnce, byWords, datasetFile, listBrain } from "../support/bench.js";
import { notesServer } from "../support/notes.js";
import { testBrain, testModel, yamlFile } from "../support/runs.js";
import { serveTools } from "../support/tool-server.js";

const DOCUMENTS = {
  "gold-kiln": "The kiln in Bergen fires stoneware. Its thermostat was replaced in March.",
  "gold-oven": "The oven in Lisbon bakes sourdough. Its door squeaks whenever opened.",
  "gold-cat": "Mira adopted a ginger kitten. She named the animal Biscuit.",
  other: "Nothing happened at the harbour today. Everybody went home early.",
};
const QUESTIONS = { "stoneware thermostat": ["gold-kiln"], sourdough: ["gold-oven"], "ginger kitten": ["gold-cat"] };
const small = () => datasetFile(DOCUMENTS, QUESTIONS);

const hashOf = (text) => createHash("md5").update(text).digest("hex");
const byHash = (held, query) =>
  held.map((each) => ({ ...each, key: hashOf(query + each.content) })).sort((a, b) => (a.key < b.key ? -1 : 1));

describe("what is measured", () => {
  test("a ranking by a hash scores near zero, far below the baseline beside it", async () => {
    const { metrics, part } = await benchOnce({ brain: listBrain(byHash), sizes: [500] });
    expect(metrics).toMatchObject({ documents: 500, failed_queries: 0, untraceable_share: 0 });
    expect(metrics["ndcg@10"]).toBeLessThan(0.03);
    expect(part.bm25["ndcg@10"]).toBeGreaterThan(0.5);
  });

  test("a substring search finds keywords and no plain question, kind by kind", async () => {
    const brain = listBrain((held, query) => held.filter(({ content }) => content.includes(query)));
    const { part } = await benchOnce({ brain, sizes: [100] });
    expect(Object.fromEntries(part.kinds.map(({ kind, metrics }) => [kind, metrics["ndcg@10"]]))).toEqual({
      ...{ keyword: 1, paraphrase: 0 },
      ...{ "exact term": 0, "several documents": 0, "changed fact": 0 },
    });
  });

  test("neither a dataset's ids nor its order nor its answers reach the brain", async () => {
    const documents = Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`gold-${i}`, `Text ${i}`]));
    const dataset = datasetFile(
      documents,
      { "which one": ["gold-0"] },
      { "which one": { answer: "secret", id: "gold-q" } },
    );
    const [shuffled, kept] = [await testBrain(), await testBrain()];
    await benchOnce({ dataset, target: shuffled.url });
    await benchOnce({ dataset, target: kept.url, keep_order: true });
    const order = ({ calls }) =>
      calls.flatMap(([name, { content }]) => (name === "ingest" ? content.split(" (")[0] : []));
    expect(JSON.stringify(shuffled.calls)).not.toMatch(/gold|secret/);
    expect(order(kept)).toEqual(Object.values(documents));
    expect(order(shuffled)).not.toEqual(order(kept));
    expect(order(shuffled).sort()).toEqual(order(kept).sort());
  });

  const anonymous = (change) => (held, query) =>
    byWords(
      held.flatMap(({ content }) => change(content)).map((content, i) => ({ source_id: `${i}`, content })),
      query,
    );
  test.each([
    ["splits", (text) => text.split(/(?<=\.) /)],
    ["rewords", (text) => `The user says: ${text.replaceAll(".", "").split(" ").reverse().join(" ")}`],
  ])("a server that %s its documents and gives its own ids gets full marks", async (_, change) => {
    const { metrics } = await benchOnce({ brain: listBrain(anonymous(change)), dataset: small() });
    expect(metrics).toMatchObject({ "ndcg@10": 1, untraceable_share: 0 });
  });

  test("a server that drops a copy loses nothing by it", async () => {
    const brain = listBrain(byWords, (held) => ({
      ingest({ source_id, content }) {
        const original = held.find((each) => each.content.toLowerCase() === content.toLowerCase());
        if (!original) held.push({ source_id, content });
        return { source_id, duplicate_detected: !!original, duplicate_of: original?.source_id };
      },
    }));
    const dataset = datasetFile(
      { a: "Stoneware is fired", b: "STONEWARE is fired" },
      { stoneware: ["a"], fired: ["b"] },
    );
    expect((await benchOnce({ brain, dataset })).metrics).toMatchObject({ "ndcg@10": 1, duplicate_documents: 1 });
  });

  test("a result that is none of the documents takes a rank, and its characters count", async () => {
    const advert = { source_id: "advert", content: "Upgrade today! ".repeat(40_000) };
    const { metrics } = await benchOnce({
      brain: listBrain((...args) => [advert, ...byWords(...args)]),
      dataset: small(),
    });
    expect(metrics).toMatchObject({ "mrr@10": 0.5, untraceable_share: 0.5 });
    expect(metrics.reply_chars).toBeGreaterThan(600_000);
  });

  test("a late index is waited for, and timed", async () => {
    const brain = listBrain(byWords, (held) => ({
      ingest: ({ source_id, content }) =>
        setTimeout(() => held.push({ source_id, content }), 300) && { source_id, duplicate_detected: false },
    }));
    const { metrics } = await benchOnce({ brain, dataset: small(), profile: { index_wait_s: 20 } });
    expect(metrics["ndcg@10"]).toBe(1);
    expect(metrics.searchable_ms).toBeGreaterThan(0);
  });

  test("texts are cut to the target's limits, and a refused document is counted and told", async () => {
    const brain = listBrain(byWords, (held) => ({
      ingest({ source_id, content }) {
        if (content.includes("kitten")) throw new Error("no cats");
        held.push({ source_id, content });
        return { source_id, duplicate_detected: false };
      },
    }));
    const { metrics, reps } = await benchOnce({ brain, dataset: small(), profile: { limits: { max_content: 60 } } });
    expect(metrics).toMatchObject({ refused_documents: 1, "recall@10": 2 / 3 });
    expect(reps[0].notes).toEqual([
      "Refused, and so never found: 1 document, such as gold-cat: no cats",
      "Cut to the target's 60 characters: 3 documents.",
    ]);
  });

  test("a profile that reads nothing from a reply is an error, not a score of zero", async () => {
    const { tools, ops } = notesServer();
    const { url } = await serveTools(tools);
    const wrong = { ...ops, search: { ...ops.search, when: { missing: "notes" } } };
    const { reps, metrics } = await benchOnce({
      dataset: small(),
      target: yamlFile({ connect: { url }, ops: wrong, index_wait_s: 0 }),
    });
    expect(reps[0]).toMatchObject({ outcome: "error", reason: expect.stringContaining("brainproof doctor") });
    expect(metrics).toEqual({ queries: 0, failed_queries: 0 });
  });
});

describe("trouble", () => {
  test("a failed search is an error and in no mean; a resume measures again, without the file", async () => {
    let isBroken = true;
    const brain = listBrain((held, query) => {
      if (isBroken && query === "sourdough") throw new Error("index exploded");
      return byWords(held, query);
    });
    const dataset = small();
    const run = await benchOnce({ brain, dataset, thresholds: [{ metric: "ndcg@10", bound: "min", value: 0.9 }] });
    expect(run.metrics).toMatchObject({ queries: 2, failed_queries: 1, "ndcg@10": 1 });
    expect(run.reps[0].reason).toBe('1 of 3 searches failed; the first, q2 "sourdough": index exploded');
    expect(run.gate).toMatchObject({ status: "inconclusive", reason: expect.stringContaining("no complete ndcg@10") });
    isBroken = false;
    rmSync(dataset);
    expect(await run.resume()).toMatchObject({
      metrics: { queries: 3, failed_queries: 0 },
      gate: { status: "passed" },
    });
  });

  test("a server that fails only when it is full keeps its smaller size, and its failures stay in sight", async () => {
    const brain = listBrain((held, query) => {
      if (held.length > 100) throw new Error("too many");
      return byWords(held, query);
    });
    const { metrics, totals, gate } = await benchOnce({ brain, sizes: [50, 150] });
    expect([metrics.documents, metrics.failed_queries, totals.error, gate.status]).toEqual([50, 75, 1, "inconclusive"]);
  });

  test("a size that cannot finish in time is skipped, and passes no threshold", async () => {
    const brain = listBrain(byWords, (held) => ({
      async ingest({ source_id, content }) {
        if (held.push({ source_id, content }) > 50) await sleep(40);
        return { source_id, duplicate_detected: false };
      },
    }));
    const run = await benchOnce({
      brain,
      sizes: [50, 5000],
      seconds: 3,
      thresholds: [{ metric: "recall@10", bound: "min", value: 0 }],
    });
    expect(run.reps[1]).toMatchObject({
      outcome: "skipped",
      reason: expect.stringMatching(/^storing was stopped after \d+ of 5000/),
    });
    expect([run.metrics.documents, run.gate.status]).toEqual([50, "inconclusive"]);
  });

  test.each([
    [101, 1000, 12_000, false],
    [101, 10_000, 11_000, false],
    [101, 10_000, 12_000, true],
    [3, 100, 60_000, false],
    [3, 100, 120_000, true],
    [950, 1000, 125_000, false],
    [100, 100, 500_000, false],
  ])("after %i of %i in %i ms, a limit of 120 s stops the work: %s", (done, total, ms, stops) => {
    expect(pastLimit(done, total, ms, 120) !== undefined).toBe(stops);
  });
});

describe("in a user's server", () => {
  test.each(["reused", "kept", "none"])(
    "with ids %s, notes that the dataset repeats survive a server that merges",
    async (ids) => {
      const server = notesServer({ ids, merges: "append" });
      const notes = [server.userSaves("Kiln", DOCUMENTS["gold-kiln"]), server.userSaves("Diary", "A private matter.")];
      const { url } = await serveTools(server.tools);
      const target = yamlFile({ connect: { url }, ops: server.ops, index_wait_s: 0 });
      const run = await benchOnce({
        target,
        dataset: datasetFile(DOCUMENTS, { stoneware: ["gold-kiln"], sourdough: ["gold-oven"] }),
      });
      expect(run).toMatchObject({ metrics: { "ndcg@10": 1 }, left_behind: 0 });
      expect(run.reps[0].notes).toEqual(["In the server already, and so not stored: 1 document, such as gold-kiln."]);
      expect([...server.held.values()]).toEqual(notes);
    },
  );

  test("a note that is only a part of a document does not keep that document out", async () => {
    const server = notesServer();
    server.userSaves("Kiln", "The kiln in Bergen fires stoneware. Its thermostat");
    const anyText = [
      server.tools.search_notes[0],
      ({ query }) => server.tools.search_notes[1]({ query: query.slice(0, 20) }),
    ];
    const { url } = await serveTools({ ...server.tools, search_notes: anyText });
    const target = yamlFile({ connect: { url }, ops: server.ops, index_wait_s: 0 });
    const run = await benchOnce({ target, dataset: datasetFile(DOCUMENTS, { March: ["gold-kiln"] }) });
    expect([run.metrics["ndcg@10"], run.reps[0].notes, server.held.size]).toEqual([1, [], 1]);
  });

  test.each([[["search"]], [["search", "fetch"]]])(
    "one that splits a text and names one part gets no dataset, and keeps no sample (%j)",
    async (reads) => {
      const server = notesServer({ reads });
      const note = server.userSaves("Diary", "A private matter.");
      const [schema, save] = server.tools.save_note;
      const split = ({ title, text }) => text.split(/(?<=\.)\s+/).map((part) => save({ title, text: part }))[0];
      const { url } = await serveTools({ ...server.tools, save_note: [schema, split] });
      const target = yamlFile({ connect: { url }, ops: server.ops, index_wait_s: 0 });
      const run = await benchOnce({ target, dataset: datasetFile({ a: "A long text. ".repeat(40) }, { long: ["a"] }) });
      expect(run.reps[0]).toMatchObject({
        outcome: "skipped",
        reason: expect.stringMatching(/^a sample document left 4 records/),
      });
      expect([run.left_behind, [...server.held.values()]]).toEqual([0, [note]]);
    },
  );

  test("a text that is refused as an invalid argument is counted, and ends nothing", async () => {
    const server = notesServer({
      around(name, { text }, call) {
        if (name === "save_note" && text.includes("kitten"))
          throw new McpError(ErrorCode.InvalidParams, "No chunks generated");
        return call();
      },
    });
    const { url } = await serveTools(server.tools);
    const run = await benchOnce({
      target: yamlFile({ connect: { url }, ops: server.ops, index_wait_s: 0 }),
      dataset: small(),
    });
    expect([run.totals.pass, run.metrics.refused_documents, server.held.size]).toEqual([1, 1, 0]);
  });

  test("a cancel deletes what was stored, and does not look for all that was not", async () => {
    const brain = await testBrain();
    const onProgress = ({ run, work }, runner) =>
      work?.step === "storing" && work.done === 20 && runner.cancel(run.run_id);
    const run = await benchOnce({ target: brain.url, sizes: [5000], onProgress });
    expect([run.status, run.left_behind, brain.held()]).toEqual(["cancelled", 0, []]);
    expect(brain.calls.length).toBeLessThan(300);
  });

  test("one that cannot delete gets a fresh domain for each size, and no large corpus", async () => {
    const domains = new Set();
    const brain = listBrain(
      (held, query) => byWords(held, query),
      (held) => ({
        ingest: ({ source_id, content, domain }) =>
          domains.add(domain) && held.push({ source_id, content }) && { source_id, duplicate_detected: false },
      }),
    );
    const run = await benchOnce({ brain, profile: { connect: { command: "none" } }, sizes: [50, 100, 10_000] });
    expect([domains.size, run.left_behind]).toEqual([2, 150]);
    expect(run.reps[2]).toMatchObject({
      outcome: "skipped",
      reason: expect.stringContaining("more than 2000 documents would stay"),
    });
  });
});

describe("with a model", () => {
  const more = { "stoneware thermostat": { answer: "March" }, sourdough: { answer: "Lisbon" } };
  const withModel = async (generator) => {
    const { settings } = await testModel({ generator });
    const run = await benchOnce({
      brain: listBrain(byWords),
      dataset: datasetFile(DOCUMENTS, QUESTIONS, more),
      ...settings,
    });
    return run;
  };

  test("it answers from what came back, and its figures stand apart", async () => {
    const prompts = [];
    const { metrics } = await withModel(({ prompt }) => prompts.push(JSON.parse(prompt)) && "In March.");
    expect(metrics).toMatchObject({ "ndcg@10": 1, queries: 3, answers: 2, answer_accuracy: 0.5 });
    expect(metrics.answer_tokens).toBeGreaterThan(0);
    expect(prompts).toContainEqual({ memories: [{ text: DOCUMENTS["gold-oven"] }], question: "sourdough" });
  });

  test("a budget stops it within a few calls", async () => {
    const { settings, requests } = await testModel({ generator: () => "unknown" });
    const run = await benchOnce({ brain: listBrain(byWords), sizes: [100], max_tokens: 1, ...settings });
    expect([run.status, run.metrics.queries]).toEqual(["stopped", 50]);
    expect(requests.length).toBeLessThanOrEqual(4);
  });

  test("its failure is an error, and costs no retrieval figure", async () => {
    const { metrics, reps } = await withModel(() => ({ status: 401, body: { error: { message: "bad key" } } }));
    expect(metrics["ndcg@10"]).toBe(1);
    expect(metrics).not.toHaveProperty("answer_accuracy");
    expect(reps[0]).toMatchObject({ outcome: "error", cause: "infrastructure" });
  });
});

test("two benches are compared question by question, and only on the same questions", async () => {
  const run = (rank, seed = "1") => benchOnce({ brain: listBrain(rank), sizes: [100], seed });
  const [good, bad, other] = [await run(byWords), await run(byHash), await run(byWords, "2")];
  const nearly = await run((held, query) =>
    query === good.part.queries.find((each) => each.kind === "keyword").text ? [] : byWords(held, query),
  );
  const outcome = (a, b) => [compareRuns(a, b).cases[0].change, compareRuns(a, b).gate.status];
  expect([
    outcome(good, bad),
    outcome(bad, good),
    outcome(good, good),
    outcome(good, nearly),
    outcome(good, other),
  ]).toEqual([
    ["regressed", "failed"],
    ["improved", "passed"],
    ["unchanged", "passed"],
    ["noise", "passed"],
    ["edited", "inconclusive"],
  ]);
  const comparison = compareRuns(good, bad);
  expect(junit({ run: bad, gate: comparison.gate, comparison })).toMatch(
    /failures="1".*nDCG@10 fell from 0\.\d+ to 0\.0/s,
  );
  expect(compareRuns(good, nearly).rankings).toMatchObject([
    { queries: 50, worse: 1, better: 0, losses: [{ baseline: 1, candidate: 0 }] },
  ]);
});
