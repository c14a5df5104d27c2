import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bugReport } from "../../lib/report/bug-report.js";
import { scorecardMarkdown } from "../../lib/report/formats/scorecard-markdown.js";
import { checkScorecardFiles, writeScorecard } from "../../lib/report/scorecard-files.js";
import { scorecardText } from "../../lib/report/scorecard-text.js";
import { isKeptInFull } from "../../lib/results/promises.js";
import { runResults } from "../../lib/results/run-document.js";
import { rowsOf } from "../../lib/results/scorecard/rows.js";
import { entriesOf, scorecardOf } from "../../lib/results/scorecard/scorecard.js";
import { NASTY, scratchStore, storeRun } from "../report/fixtures.js";
import { runAgainst } from "../support/runs.js";

const subject = (name, ...runs) => ({ name, runs });
const statusOf = ({ promises }, promise) => promises[promise - 1];
const cellsOf = (entries) => Object.fromEntries(rowsOf(entries).map(({ name, cell }) => [name, entries.map(cell)]));

/** A brain whose packs still quote what was deleted. */
function leakyPacks(healthy) {
  const packs = new Map();
  return {
    pack: async (args) => packs.get(args.query) ?? packs.set(args.query, await healthy.pack(args)).get(args.query),
  };
}

test("each promise is kept, broken, not offered or not tested, and a target that hides a tool gains no figure", async () => {
  const cases = ["DEL-001", "DEL-002", "STO-001", "PER-001"];
  const full = await runAgainst({ cases, brain: leakyPacks });
  const less = await runAgainst({ cases, brain: (healthy) => ({ ...leakyPacks(healthy), pack: undefined }) });
  expect([1, 7, 8, 13].map((promise) => statusOf(full, promise).status)).toEqual([
    "kept",
    "broken",
    "not_tested",
    "not_tested",
  ]);
  expect(statusOf(less, 10)).toMatchObject({
    status: "not_offered",
    reason: expect.stringContaining("brain_context_pack"),
  });
  expect(statusOf(less, 7)).toMatchObject({ status: "kept", passed: 1, cases: 2 });
  expect(isKeptInFull(statusOf(less, 7))).toBe(false);

  expect(less.statistics.pass_rate).toBeGreaterThan(full.statistics.pass_rate);
  expect(cellsOf(entriesOf(scorecardOf([subject("full", full), subject("less", less)])))).toMatchObject({
    "cases passed": ["2 of 4", "2 of 4"],
    "promises kept in full": ["2 of 13", "2 of 13"],
    "7 Deletion": ["broken", "kept (1 of 2 untested)"],
  });
});

/** A bench's results, with a part for each size. */
const benchOf = (run, sizes, dataset = "built-in") => ({
  ...{ ...run, workload: "bench", findings: [], promises: [] },
  cases: [100, 1000].map((documents) => ({ test_id: `bench-${dataset}`, hash: `${dataset} ${documents}` })),
  bench: {
    ...{ dataset, depth: 10 },
    parts: Object.entries(sizes).map(([documents, ms]) => ({
      ...{ hash: `${dataset} ${documents}`, complete: true },
      metrics: { documents: Number(documents), queries: 25, "ndcg@10": 0.5, search_p95_ms: ms },
    })),
  },
});

test("runs that measured different things are shown apart, with the reason", async () => {
  const { store } = scratchStore();
  const run = await runResults(store, await storeRun(store, { A: "p" }));
  const others = {
    "another workload": { ...run, workload: "explore" },
    "another mode": { ...run, mode: "model" },
    "other cases": { ...run, cases: [...run.cases, { ...run.cases[0], hash: "other" }] },
    "an unfinished run": { ...run, status: "cancelled" },
  };
  for (const [reason, other] of Object.entries(others)) {
    const scorecard = scorecardOf([subject("a", run), subject("b", other), subject("c", run)]);
    expect(scorecard.groups.map(({ entries }) => entries.map(({ name }) => name))).toEqual([["a", "c"], ["b"]]);
    for (const text of [scorecardText(scorecard), scorecardMarkdown(scorecard)])
      expect(text).toContain(`because of ${reason}`);
  }
  const benches = [subject("a", benchOf(run, { 100: 1 })), subject("b", benchOf(run, { 100: 1 }, "notes"))];
  expect(scorecardOf(benches).groups[1].reason).toMatch(/^another dataset.*notes/);
});

test.each([
  ["not-found: overlap", 1, true],
  ["lost: overlap and restart", 1, true],
  ["undeleted: overlap", 7, false],
  ["lost: restart", 13, false],
  ["not-found", 1, false],
])(
  "beside lost parallel writes, an exploration's %s under promise %i is left out: %s",
  async (id, promise, isLeftOut) => {
    const { store } = scratchStore();
    const run = await runResults(store, await storeRun(store, { A: "p" }));
    const finding = (id, promise) => ({
      id,
      title: id,
      impact: "data_loss",
      promises: [promise],
      cases: [],
      detail: "",
    });
    const runs = [
      { ...run, findings: [finding("lost: overlap", 1)] },
      { ...run, workload: "explore", findings: [finding(id, promise)] },
    ];
    const [{ findings }] = entriesOf(scorecardOf([subject("a", ...runs)]));
    expect(findings.map((each) => each.id)).toEqual(["lost: overlap", ...(isLeftOut ? [] : [id])]);
  },
);

test("a part of the suite keeps no promise in full, and a run that tested nothing does not say that it found nothing", async () => {
  const { store } = scratchStore();
  const suite = ["A", "B"].map((test_id) => ({ test_id, default_set: true }));
  // A case that only an agent can run is not missed.
  suite.push({ test_id: "C", default_set: true, tell: ["Remember this."], script: [] });
  const entryOf = async (outcomes) =>
    entriesOf(scorecardOf([subject("a", await runResults(store, await storeRun(store, outcomes)))], suite))[0];
  expect(await entryOf({ A: "p" })).toMatchObject({
    promises_kept_in_full: null,
    notes: ["The run leaves out 1 of the 2 default cases."],
  });
  const idle = await entryOf({ A: "s", B: "s" });
  expect([cellsOf([idle]).findings, idle.notes]).toEqual([undefined, [expect.stringContaining("doctor")]]);
});

test("a server that did not reach the larger size is not timed against the others' larger size", async () => {
  const { store } = scratchStore();
  const run = await runResults(store, await storeRun(store, { A: "p" }));
  const scorecard = scorecardOf([
    subject("fast", benchOf(run, { 100: 2, 1000: 30 })),
    subject("slow", benchOf(run, { 100: 9 })),
  ]);
  expect(cellsOf(entriesOf(scorecard))).toMatchObject({
    "search p95, 100 documents": ["2 ms", "9 ms"],
    "nDCG@10, 1,000 documents": ["0.500", undefined],
  });
});

test("a server's text stays text in every form of the scorecard and in a bug report, and a broken promise links to its proof", async () => {
  const brain = () => ({
    fetch: async ({ source_id }) => ({ found: true, source_id, content: `\n\`\`\`\n${NASTY}`, version: 1 }),
  });
  const run = await runAgainst({ cases: ["STO-001"], brain });
  const { store, cwd } = scratchStore();
  const scorecard = scorecardOf([subject(NASTY, run)]);
  const files = { html: join(cwd, "card"), markdown: join(cwd, "card.md") };
  const [markdown, html] = (await writeScorecard(files, scorecard, { store, flags: [] })).map((path) =>
    readFileSync(path, "utf8"),
  );

  expect(html).toContain("&lt;script&gt;alert(1)");
  expect(html.match(/<script>|<img/g)).toEqual(["<script>"]);
  for (const text of [markdown, bugReport(run.findings[0], run)]) {
    expect(text).toContain("<script>alert(1)");
    const outsideCode = text.replace(/(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)/gs, "");
    expect(outsideCode).not.toMatch(/(?<!\\)<(script|img|\/pre)|@team/);
    expect(text).not.toContain("\u001b");
  }
  expect(markdown).toMatch(/\[\*\*broken\*\*\]\(#finding-1-1\).*<a id="finding-1-1">/s);
  expect(html).toMatch(/href="#finding-1-1".*id="finding-1-1"/s);

  checkScorecardFiles(files);
  writeFileSync(files.markdown, "My notes");
  expect(() => checkScorecardFiles(files)).toThrow("is not a scorecard");
});

test.each([
  [{ package: "@scope/notes@1.2.3" }, "@scope/notes@1.2.3"],
  [{ pypi: "notes[sqlite]==4.5", with: ["other==1.0"] }, "notes[sqlite]==4.5"],
  [{ command: "uvx", args: ["notes==4.5"] }, "notes==4.5"],
  [{ command: "node", args: ["server.js"] }, null],
])("a server that is started as %j is named %s", async (connect, name) => {
  const { store } = scratchStore();
  const run = await storeRun(store, { "STO-001": "p" }, { connect });
  expect((await runResults(store, run)).server).toBe(name);
});
