import { join } from "node:path";
import { expect, test } from "vitest";
import { methodTools } from "../../lib/adapters/methods.js";
import { referenceTarget } from "../../lib/adapters/resolve.js";
import { toolAdapter } from "../../lib/adapters/tool-adapter.js";
import { loadCases } from "../../lib/cases/load.js";
import { packagePath } from "../../lib/system/package.js";
import { caseFile, runOnce, yamlFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const filed = (mood, folder = "{{tmp}}", profile = {}) =>
  yamlFile({
    connect: { command: process.execPath, args: [packagePath("test/fixtures/servers/filed.mjs"), folder, mood] },
    ...{ index_wait_s: 0, ...profile },
  });
const documents = [{ id: "D", count: 6, stored: false, content: "Silo {{canary.each}} holds {{number.each}} tonnes." }];

test("restarts and kills are no crashes, and a second process may refuse to start", async () => {
  const run = await runOnce({ target: filed("locks"), cases: ["PER-001", "PER-002", "PER-005"] });
  expect(run).toMatchObject({ totals: { pass: 3 }, restarts: 0, findings: [] });
  expect(run.reps[2].notes).toEqual([expect.stringMatching(/refused to start.*the store is in use/)]);
});

test("a second process that stays busy is ended, so that its lock does not keep the first one waiting", async () => {
  const { first } = await runOnce({ target: filed("wedges", "{{tmp}}", { busy_wait_s: 0.2 }), cases: ["PER-005"] });
  expect(first).toMatchObject({ outcome: "pass", attempt: 1 });
});

test("a server that a kill leaves unable to start breaks promise 13", async () => {
  const { first } = await runOnce({ target: filed("stale-lock"), cases: ["PER-002"] });
  expect(first).toMatchObject({ outcome: "fail", cause: "brain", critical_failures: ["no-start"], attempt: 2 });
  expect(first.reason).toMatch(/the store is in use.*promise 13/);
});

test("after a kill in the middle of writes, those with no reply may be there or not, and expectations still count", async () => {
  const script = (found) => [
    { ingest: "D1" },
    { parallel: [...[2, 3, 4, 5, 6].map((n) => ({ ingest: `D${n}` })), { kill: true }] },
    { search: "{{canary.each}}", count: 6 },
    { fetch: "D1", or_search: "{{canary.1}}", expect: { found } },
  ];
  const cases = [true, false].map((found) => caseFile({ test_id: `T-${found}`, documents, script: script(found) }));
  const { reps } = await runOnce({ target: filed("sound"), cases });
  expect(reps.map(({ outcome }) => outcome)).toEqual(["pass", "fail"]);
});

test("a server that ends twice at the same call fails a case that is held to the promises", async () => {
  const file = caseFile({ expected_state: true, documents, script: [{ ingest: "D1" }, { search: '"{{canary.1}}' }] });
  const { first, restarts } = await runOnce({ target: filed("crashes"), cases: [file] });
  expect(first).toMatchObject({ outcome: "fail", critical_failures: ["crash"], found: expect.stringContaining("7") });
  expect(restarts).toBe(2);
});

test("the finding of a crash has the call at which the server ended every time", async () => {
  const file = caseFile({ documents, script: [{ ingest: "D1" }, { search: '"{{canary.1}}' }] });
  const { first, findings } = await runOnce({ target: filed("crashes"), cases: [file] });
  expect(first.outcome).toBe("error");
  expect(findings).toMatchObject([{ id: "crash", command: expect.stringContaining("T-1 1") }]);
  expect(findings[0].proof.lines.join()).toMatch(/brain_search.*no reply/);
});

test("a module on {{tmp}} is restarted too", async () => {
  const module = `export default () => {
    const held = new Map();
    return {
      ingest: (args) => ({ source_id: args.source_id, duplicate_detected: !held.set(args.source_id, args) }),
      fetch: ({ source_id }) => ({ found: held.has(source_id), ...held.get(source_id) }),
    };
  };`;
  const connect = { module: join(scratch({ "brain.mjs": module }), "brain.mjs"), env: { STORE: "{{tmp}}" } };
  const { first } = await runOnce({ target: yamlFile({ connect, index_wait_s: 0 }), cases: ["PER-001"] });
  expect(first).toMatchObject({ outcome: "fail", critical_failures: ["lost: after a restart"] });
});

test.each([
  ["a store in {{tmp}}", () => filed("locks", scratch())],
  ["the persistent capability", () => filed("locks", "{{tmp}}", { capabilities: { persistent: false } })],
])("a target that lacks %s is not restarted", async (lack, target) => {
  const { first } = await runOnce({ target: target(), cases: ["PER-001"] });
  expect(first).toMatchObject({ outcome: "skipped", reason: expect.stringContaining(lack) });
});

test("the adapter itself refuses to end or to double a server that is not disposable", async () => {
  const ends = [];
  const adapter = toolAdapter(referenceTarget(), {
    ...methodTools({}),
    end: (how) => ends.push(how),
    another: () => ends.push("another"),
  });
  await expect(adapter.restart("kill")).rejects.toThrow("never restarted");
  expect(adapter.second).toThrow("never restarted");
  expect(adapter.spare).toThrow("never restarted");
  expect(ends).toEqual([]);
});

test.each([
  [[{ ingest: "D1" }, { restart: true }], "a call has to follow"],
  [[{ restart: true, ingest: "D1" }], '"restart" is a step of its own'],
  [[{ parallel: [{ ingest: "D1" }, { restart: true }] }], 'may take "kill"'],
  [[{ ingest: "D1", domain: "brain-test/../notes" }], "no case can touch real data"],
])("a wrong step is refused: %j", (script, message) => {
  expect(() => loadCases([caseFile({ documents, script })])).toThrow(message);
});
