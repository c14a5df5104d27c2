import { expect, test } from "vitest";
import { together } from "../../bench/findings/together.mjs";
import { faultNamed } from "../../lib/brain/faults/index.js";
import { referenceBrain } from "../../lib/brain/reference.js";
import { loadCases } from "../../lib/cases/load.js";
import { rootCauses } from "../../lib/checks/findings/root-causes.js";
import { runOn } from "../../lib/diagnose/matrix.js";
import { withTrouble } from "../../lib/engine/incidents.js";
import { casesNamed } from "../suite/bundled.js";
import { caseFile, runAgainst, smallCase } from "../support/runs.js";

const findingsOf = async (fault, cases) =>
  (await runOn(typeof fault === "string" ? faultNamed(fault) : fault, cases, "findings")).findings;

/** The reference brain with some methods replaced. */
const changed = (change) => ({
  durable: false,
  brainOn: (index) => [referenceBrain(index)].map((healthy) => ({ ...healthy, ...change(healthy) }))[0],
});

test.each([
  ["loses-parallel-writes", "CON-001 CON-002 CON-004", "Parallel writes are lost", "data_loss", 1],
  ["deleted-in-search", "CON-002 DEL-001 UPD-006", "A deleted document still shows in searches", "leak", 7],
  ["misses-duplicates", "CON-003 DDP-001 DDP-002", "Duplicates are not reported", "difference", 5],
  ["overwrites-same-title", "ENT-001 STO-002", "An acknowledged document is not there under its id", "data_loss", 1],
  ["versions-as-text", "VER-001", "The wrong version of a document is kept", "data_loss", 6],
  ["lists-first-page", "LST-001", "A listing misses a stored document", "wrong_result", 1],
  ["highlights-matches", "CTX-001 RAW-005", "A text comes back changed in searches", "wrong_result", 2],
  ["ids-ignore-case", "SID-001", expect.stringContaining("are taken for one"), "data_loss", 2],
  ["truncates-titles", "STO-003", "A title comes back changed", "data_loss", 2],
  ["deletes-by-prefix", "DEL-003", "A document is gone after another one is deleted", "data_loss", 7],
  ["caches-searches", "DEL-001 STO-006 SUP-001", expect.stringContaining("repeated search"), "leak", 1],
  ["update-misses-search", "UPD-001 UPD-006", "A replaced text is still used in searches", "wrong_result", 11],
  ["verify-ignores-numbers", "NUM-002 SUP-003", "A statement is supported that is not stored", "wrong_result", 9],
  ["parses-quotes", "PHR-002", 'A valid search is refused: "unterminated string"', "outage", 4],
  ["never-saves", "PER-001 PER-002 PER-005", "Documents are lost in a restart", "data_loss", 13],
])("%s, which fails %s, is one finding", async (fault, ids, title, impact, promise) => {
  const findings = await findingsOf(fault, casesNamed(...ids.split(" ")));
  expect(findings).toMatchObject([{ title, impact, promise }]);
  expect(findings[0].cases.toSorted()).toEqual(ids.split(" "));
  expect(findings[0].proof.lines.at(-1)).toBe("# this reply is the wrong one");
});

test.each([
  ["deleted-in-packs", "trims-content", "RAW-001 DEL-002", ["data_loss", "leak"]],
  ["case-sensitive-search", "loses-parallel-writes", "CON-001 CON-002 PHR-003", ["data_loss", "wrong_result"]],
  ["misses-duplicates", "parses-quotes", "CON-003 DDP-002 PHR-002", ["outage", "difference"]],
])("%s and %s together are two findings, the worse first", async (first, second, ids, impacts) => {
  const findings = await findingsOf(together(first, second), casesNamed(...ids.split(" ")));
  expect(findings.map(({ impact }) => impact)).toEqual(impacts);
});

test("to miss some duplicates is a wrong result, and not a difference", async () => {
  const findings = await findingsOf("dedup-includes-title", casesNamed("CON-003", "DDP-001", "DDP-002"));
  expect(findings).toMatchObject([{ title: "Some duplicates are not reported", impact: "wrong_result" }]);
});

test("a finding does not depend on what its cases are called", async () => {
  const named = casesNamed("DEL-001", "CON-002");
  const renamed = named.map((each, index) => ({ ...each, test_id: `OWN-${index}`, category: "own", promises: [] }));
  const [[one], [other, ...more]] = [
    await findingsOf("deleted-in-search", named),
    await findingsOf("deleted-in-search", renamed),
  ];
  expect([other.id, other.title, other.promise, more]).toEqual([one.id, one.title, 7, []]);
});

test("a case that expects more than the contract does breaks no promise", async () => {
  const documents = [{ id: "A", content: "The mill {{canary}} grinds barley." }];
  const cases = loadCases([caseFile({ documents, script: [{ search: "{{canary}}", expect: { lacks: "barley" } }] })]);
  expect(await findingsOf(undefined, cases)).toMatchObject([
    { title: 'A reply fails the check "lacks"', promises: [] },
  ]);
});

test("a document that a search shows under a trimmed id is not called missing", async () => {
  const documents = [{ id: "A", source_id: "{{canary.id}} ", stored: false, content: "The mill {{canary}} grinds." }];
  const cases = loadCases([
    caseFile({ expected_state: true, documents, script: [{ ingest: "A" }, { search: "{{canary}}" }] }),
  ]);
  const trims = changed((healthy) => ({
    ingest: (args) => healthy.ingest({ ...args, source_id: args.source_id.trim(), content: `${args.content} ` }),
  }));
  expect(await findingsOf(trims, cases)).toMatchObject([{ id: "id-changed", promise: 2 }]);
});

test.each([
  [
    "trims ids",
    (healthy, args) => healthy.ingest({ ...args, source_id: args.source_id.trim(), version: 2 }),
    "ids-merged",
  ],
  [
    "drops the second note",
    (healthy, args) => healthy.ingest({ ...args, source_id: "other", content: "x" }),
    "not-found",
  ],
])("a search for the second of two like ids, on a server that %s", async (_, ingest, id) => {
  const documents = [
    { id: "A", source_id: "{{canary.id}}", stored: false, content: "The barge {{canary.other}} floats." },
    { id: "B", source_id: "{{canary.id}} ", stored: false, content: "The mill {{canary}} grinds." },
  ];
  const script = [{ ingest: "A" }, { ingest: "B" }, { search: "{{canary}}" }];
  const brain = changed((healthy) => ({
    ingest: (args) => (args.source_id.endsWith(" ") ? ingest(healthy, args) : healthy.ingest(args)),
  }));
  const cases = loadCases([caseFile({ expected_state: true, documents, script })]);
  expect(await findingsOf(brain, cases)).toMatchObject([{ id }]);
});

test("a proof has the calls that overlapped, and of a haystack only what bears on the wrong reply", async () => {
  const [race] = await findingsOf("loses-parallel-writes", casesNamed("CON-001"));
  expect(race.proof).toMatchObject({ omitted: 0, lines: expect.arrayContaining(["# step 1: 8 calls at once"]) });
  const [refusal] = await findingsOf("refuses-writes-during-search", casesNamed("CON-005"));
  expect(refusal.proof.lines.join()).toMatch(/calls at once.*brain_search.*brain_ingest/);
  const [miss] = await findingsOf("searches-newest-rows", casesNamed("NIH-001"));
  expect(miss.proof.omitted).toBeGreaterThan(20);
  expect(miss.proof.lines.filter((line) => line.startsWith(">"))).toHaveLength(2);
});

test("a proof stays small, whatever the server replies", async () => {
  const huge = changed((healthy) => ({
    search: async (args) => ({
      results: (await healthy.search(args)).results.map((each) => ({ ...each, content: "x".repeat(1e6) })),
    }),
  }));
  expect(JSON.stringify(await findingsOf(huge, loadCases([smallCase()]))).length).toBeLessThan(4000);
});

test("among repetitions that ran side by side, a race accounts for other losses, and never for a leak", () => {
  const symptom = (test_id, defect, impact, circumstance?) => ({
    defect,
    impact,
    circumstance,
    detail: "",
    example: { test_id, rep: 1 },
  });
  const symptoms = [
    symptom("A", "lost", "data_loss"),
    symptom("B", "lost", "data_loss", "overlap"),
    symptom("C", "undeleted", "leak"),
  ];
  const ids = (concurrent) => rootCauses(symptoms, { concurrent }).map(({ id, cases }) => `${id} ${cases}`);
  expect(ids(true)).toEqual(["lost: overlap A,B", "undeleted C"]);
  expect(ids(false)).toEqual(["lost A,B", "undeleted C"]);
});

test.each([
  ["loses-parallel-writes", [], "lost: overlap and restart", 1],
  ["loses-parallel-writes", ["CON-001"], "lost: overlap", 1],
  ["never-saves", [], "lost: overlap and restart", 1],
  ["never-saves", ["PER-001"], "lost: restart", 13],
])("under %s, parallel writes that are gone after a restart, beside %j, are %s", async (fault, others, id, promise) => {
  const ids = ["A", "B", "C", "D"];
  const documents = ids.map((id) => ({ id, stored: false, content: `The barge {{canary.${id}}} floats.` }));
  const script = [
    { parallel: ids.map((ingest) => ({ ingest })) },
    { restart: true },
    ...ids.map((fetch) => ({ fetch })),
  ];
  const cases = loadCases([caseFile({ expected_state: true, documents, script })]);
  const all = [...cases, ...others.flatMap((each) => casesNamed(each))];
  const findings = await findingsOf({ ...faultNamed(fault), durable: true }, all);
  expect(findings).toMatchObject([{ id, promises: [promise] }]);
  expect(findings[0].cases).toHaveLength(all.length);
});

test("a failed health check is not told beside the finding that accounts for it", () => {
  const finding = (id, impact, cases) => ({ id, title: id, impact, cases, detail: "" });
  const ids = (found, trouble) =>
    withTrouble([finding(found, "data_loss", ["A"])], [finding(trouble, "outage", ["B"])]).map(({ id }) => id);
  expect(ids("lost: overlap", "breakdown: not-found")).toEqual(["lost: overlap"]);
  expect(ids("refused: disk full", "breakdown: refused: disk full")).toEqual(["refused: disk full"]);
  expect(ids("lost: overlap", "breakdown: refused: disk full")).toHaveLength(2);
});

test("on a target with a lag, a read that came early accuses nobody", async () => {
  const brain = (healthy) => {
    const ghosts = new Map();
    return {
      async delete(args) {
        ghosts.set(args.source_id, await healthy.fetch(args));
        return healthy.delete(args);
      },
      async search(args) {
        const lingering = [...ghosts.values()].filter(({ content }) => content?.includes(args.query));
        return { results: [...(await healthy.search(args)).results, ...lingering] };
      },
    };
  };
  const { findings } = await runAgainst({ cases: ["CON-002", "DEL-001"], brain });
  expect(findings).toMatchObject([{ id: "undeleted", cases: ["CON-002", "DEL-001"] }]);
});

test("a proof has the earlier read that a cache kept, and tells enough of a long text to write one like it", async () => {
  const [cached] = await findingsOf("caches-searches", casesNamed("STO-006"));
  expect(cached.proof.lines.join()).toMatch(/brain_search.*brain_ingest.*brain_search/);
  const [long] = await findingsOf("indexes-the-start", casesNamed("LNG-002"));
  expect(long.proof.lines.join()).toMatch(/… \(\d+ characters in all, with zq\w+ at \d{4}\)/);
  const [paged] = await findingsOf("list-skips-at-pages", casesNamed("LST-001"));
  expect(paged.proof.lines.filter((line) => line.includes("wrong one"))).toHaveLength(1);
});

test("a finding keeps the spaces that it is about", async () => {
  const [{ detail }] = await findingsOf("collapses-spaces", casesNamed("RAW-002"));
  expect(detail).toMatch(/nails {3}\d+/);
});
