import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../lib/system/package.js";
import { brainproof } from "../support/cli.js";
import { caseFile, runAgainst, runOnce, smallCase, yamlFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const ops = {
  ingest: { tool: "save", args: { id: "{{source_id}}", text: "{{content}}" } },
  search: { tool: "find", args: { query: "{{query}}" }, items: ".", fields: { id: "id", text: "text" } },
  delete: { tool: "remove", args: { id: "{{id}}" } },
};

function fileStore(env, { url = undefined, ...profile } = {}) {
  const args = [packagePath("test/fixtures/servers/file-store.mjs")];
  const connect = { command: process.execPath, args, env: { FILE: "{{tmp}}/notes.json", ...env }, url };
  return yamlFile({ connect, ops, index_wait_s: 0, concurrency: 1, ...profile });
}

const outcomes = ({ reps }) => reps.map(({ outcome }) => outcome);

describe("after parallel writes have corrupted the store", () => {
  const cases = ["STO-001", "CON-001", "DEL-001", "MIS-001"];

  test("that case fails, and the others get an empty store if the server is disposable", async () => {
    const run = await runOnce({ cases, target: fileStore({ FAULT: "corrupts" }) });
    expect(outcomes(run)).toEqual(["pass", "fail", "pass", "pass"]);
    expect(run).toMatchObject({ restarts: 0, left_behind: 0, findings: [{ impact: "outage", cases: ["CON-001"] }] });
  });

  test("repetitions that broke it together are made again one at a time", async () => {
    const run = await runOnce({ cases, target: fileStore({ FAULT: "corrupts" }, { concurrency: 4 }) });
    expect(outcomes(run)).toEqual(["pass", "fail", "pass", "pass"]);
  });

  test("a store that may be the user's is left as it is, and the others are errors that name the case", async () => {
    const FILE = join(scratch(), "notes.json");
    const run = await runOnce({ cases, target: fileStore({ FAULT: "corrupts", FILE }) });
    expect(outcomes(run)).toEqual(["pass", "fail", "error", "error"]);
    expect(run.reps[3].reason).toContain("has not worked since CON-001 ran");
    expect(readFileSync(FILE, "utf8")).toContain("CON-001");
  });
});

test("a search that dies in mid-run makes errors, not failures", async () => {
  let searches = 0;
  const brain = (healthy) => ({ search: (args) => (++searches > 2 ? { results: [] } : healthy.search(args)) });
  const run = await runAgainst({ cases: [smallCase()], reps: 3, concurrency: 1, brain });
  expect([outcomes(run), run.brain.held()]).toEqual([["pass", "error", "error"], []]);
});

test("a query in the wrong argument is the profile's error, not the brain's failure", async () => {
  const search = { ...ops.search, args: { q: "{{query}}" } };
  const { first } = await runOnce({ cases: [smallCase()], target: fileStore({}, { ops: { ...ops, search } }) });
  expect(first).toMatchObject({ outcome: "error", reason: expect.stringContaining("brainproof doctor") });
});

test("crashes are counted, and told with the server's last lines in every output", async () => {
  const cwd = scratch();
  const files = { "--markdown": "a.md", "--junit": "a.xml", "--html": "site" };
  const target = fileStore({ FAULT: "crashes" });
  const { stdout } = await brainproof(
    ["run", smallCase(), "--reps", "4", "--target", target, ...Object.entries(files).flat()],
    { cwd },
  );
  const run = JSON.parse((await brainproof(["show", "latest", "--json"], { cwd })).stdout);
  expect(run).toMatchObject({ totals: { pass: 4 }, findings: [{ impact: "outage", cases: ["T-1"] }] });
  expect(run.restarts).toBeGreaterThan(0);
  for (const text of [
    stdout,
    ...["a.md", "a.xml", "site/index.html"].map((file) => readFileSync(join(cwd, file), "utf8")),
  ])
    expect(text).toMatch(/ended unasked.*status 7.*out of handles/s);
});

test("a server on {{port}} is started, reached over HTTP, and started again after a crash", async () => {
  const target = fileStore({ PORT: "{{port}}", FAULT: "crashes" }, { url: "http://127.0.0.1:{{port}}/mcp" });
  const run = await runOnce({ cases: [smallCase()], reps: 3, target });
  expect(run.totals.pass).toBe(3);
  expect(run.restarts).toBeGreaterThan(0);
});

test("a log on stdout with no line break is named and shown", async () => {
  const { first } = await runOnce({ cases: [smallCase()], target: fileStore({ FAULT: "logs" }) });
  expect(first).toMatchObject({ outcome: "error", reason: expect.stringMatching(/not MCP.*handling a call/) });
});

test.each([
  [{ pypi: "some-server==1.0", env: { PATH: "/nowhere" } }, /no program "uvx".*pip install uv/],
  [
    { command: process.execPath, args: ["-e", "setInterval(() => {}, 99)"], start_timeout_s: 0.3 },
    /speaks MCP.*start_timeout_s/,
  ],
])("a server that does not start gets the cause and the next step: %j", async (connect, message) => {
  await expect(runOnce({ cases: [smallCase()], target: yamlFile({ connect }) })).rejects.toThrow(message);
});

test("a search that still finds the first document has not broken down, and fails by what it misses", async () => {
  const documents = [{ id: "D", count: 6, content: "Silo {{canary.each}} holds {{number.each}} tonnes." }];
  const indexed = new Set();
  const brain = (healthy) => ({
    ingest: (args) => healthy.ingest(args).finally(() => indexed.size < 3 && indexed.add(args.source_id)),
    search: async (args) => ({
      results: (await healthy.search(args)).results.filter((each) => indexed.has(each.source_id)),
    }),
  });
  const script = [
    { search: "{{canary.1}}", expect: { returns: "D1" } },
    { search: "{{canary.6}}", expect: { returns: "D6" } },
  ];
  const run = await runAgainst({ cases: [caseFile({ documents, script })], brain, profile: { index_wait_s: 0 } });
  expect(run).toMatchObject({ first: { outcome: "fail", cause: "brain" }, findings: [{ id: "not-found" }] });
});
