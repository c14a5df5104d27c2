import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../lib/system/package.js";
import { brainproof } from "../support/cli.js";
import { smallCase, testModel } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const MEMORY = readFileSync(packagePath("docs/examples/adapter.mjs"), "utf8");

/** A folder with a module, its profile and a small case, and a function that runs a command there. */
function project(source, profile = "") {
  const cwd = scratch({
    ...(source !== undefined && { "memory/adapter.mjs": source, "memory/example.mjs": MEMORY }),
    "memory/profile.yaml": `connect: { module: ./adapter.mjs }\nindex_wait_s: 0\n${profile}`,
  });
  const run = (...args) => brainproof([...args, "--target", "memory/profile.yaml"], { cwd });
  const first = async (...args) =>
    JSON.parse((await run("run", smallCase(), "--reps", "1", "--json", ...args)).stdout).reps[0];
  return { cwd, run, first };
}

/** The example, with some methods replaced. They can use `base`, `tmp` and `fs`. */
const changed = (methods) => `import fs from "node:fs";
import create from "./example.mjs";
export default async ({ tmp }) => { const base = await create({ tmp }); return { ...base, ${methods} }; };`;

test("the example in the docs passes doctor and its cases, and what it lacks is skipped", async () => {
  const { run } = project(MEMORY);
  expect((await run("doctor")).exitCode).toBe(0);
  const { stdout } = await run(
    "run",
    "STO-001",
    "DEL-001",
    "UPD-001",
    "LST-002",
    "VRF-001",
    "FLT-001",
    "--reps",
    "1",
    "--json",
  );
  const { reps, left_behind } = JSON.parse(stdout);
  expect(reps.map(({ outcome }) => outcome)).toEqual(["pass", "pass", "pass", "pass", "skipped", "skipped"]);
  expect([reps[4].reason, left_behind]).toEqual(["the target lacks the method verify", 0]);
});

test("tags reach a module only if its profile says that it takes them", async () => {
  const { stdout } = await project(MEMORY, "capabilities: { tags: true }").run(
    "run",
    "STO-004",
    "--reps",
    "1",
    "--json",
  );
  expect(JSON.parse(stdout).reps).toMatchObject([{ outcome: "fail", cause: "brain", found: "none" }]);
});

test("a module without versions or titles says so, and those cases are skipped", async () => {
  const { run } = project(MEMORY, "capabilities: { version: false, title: false }");
  const { stdout } = await run("run", "STO-001", "STO-003", "VER-001", "--reps", "1", "--json");
  expect(JSON.parse(stdout).reps.map(({ outcome }) => outcome)).toEqual(["pass", "skipped", "skipped"]);
});

test("its output stays out of the JSON, an open handle holds nothing up, it is closed, and its folder is removed", async () => {
  const { cwd, first } = project(
    changed(`x: [console.log("starting"), setInterval(() => {}, 100)], close: () => fs.writeFileSync("closed", tmp)`),
  );
  expect((await first()).outcome).toBe("pass");
  expect(existsSync(readFileSync(join(cwd, "memory/closed"), "utf8"))).toBe(false);
});

test("a method that throws has refused the call", async () => {
  expect(await project(changed(`ingest() { throw new Error("disk on fire"); }`)).first()).toMatchObject({
    outcome: "fail",
    cause: "brain",
    found: 'the error "disk on fire"',
  });
});

test("a module that crashes once is started again, and the attempt is made anew", async () => {
  const crashing = `search(args) { if (fs.existsSync(tmp + "/crashed")) return base.search(args); fs.writeFileSync(tmp + "/crashed", ""); process.exit(3); }`;
  expect(await project(changed(crashing)).first()).toMatchObject({ outcome: "pass", attempt: 2 });
});

test("a method that never returns is an error, not the brain's failure", async () => {
  expect(await project(changed("search: () => new Promise(() => {})"), "timeout_s: 0.2").first()).toMatchObject({
    outcome: "error",
    reason: expect.stringContaining("search of memory/adapter.mjs gave no reply within 0.2 s"),
  });
});

test("an agent is given its methods as the contract's tools", async () => {
  const model = await testModel();
  const file = smallCase({ questions: [{ ask: "Where is {{canary}}?", sources: ["A"] }] });
  const { stdout } = await project(MEMORY).run("run", file, "--reps", "1", "--json", ...model.flags);
  expect(JSON.parse(stdout).totals.pass).toBe(1);
  expect(model.requests[0].tools).toEqual(["brain_search", "brain_fetch", "brain_list"]);
});

describe("a module that assigns ids", () => {
  const NUMBERING = changed(
    `ingest: (args) => base.ingest({ ...args, source_id: String((globalThis.last = (globalThis.last ?? 0) + 1)) })`,
  );

  test("is used by its own ids if the profile says so", async () => {
    const { stdout } = await project(NUMBERING, "ids: assigned").run(
      "run",
      "STO-001",
      "DEL-001",
      "UPD-001",
      "LST-002",
      "--json",
    );
    expect(JSON.parse(stdout)).toMatchObject({ totals: { pass: 12 }, left_behind: 0 });
  });

  test("is not blamed if the profile does not", async () => {
    expect(await project(NUMBERING).first()).toMatchObject({
      outcome: "error",
      reason: expect.stringContaining("ids: assigned"),
    });
  });
});

test.each([
  ["is missing", undefined, "profile.yaml:1:12: there is no module memory/adapter.mjs"],
  ["has a syntax error", "export default {", "the module memory/adapter.mjs cannot be loaded: Unexpected end"],
  [
    "imports what is not installed",
    'import "no-such-package";',
    "cannot be loaded: Cannot find package 'no-such-package'",
  ],
  [
    "exports no function",
    "export const search = 1;",
    "the module memory/adapter.mjs has no function as its default export",
  ],
  [
    "throws at its start",
    'export default () => { throw new Error("no key\\nwas set"); };',
    "adapter.mjs threw at its start: no key was set",
  ],
  ["exits at its start", "process.exit(4);", "the module memory/adapter.mjs exited with status 4 at its start"],
  [
    "has no known method",
    "export default () => ({ save() {} });",
    "adapter.mjs returns no known method; give it any of ingest, search",
  ],
])("a module that %s gets one sentence and exit status 2", async (_, source, message) => {
  const { exitCode, stderr, stdout } = await project(source).run("run", "STO-001");
  expect([exitCode, stdout, stderr.split("\n")]).toEqual([2, "", [expect.stringContaining(message)]]);
});

test.each([
  ["search: () => []", "the reply of search has the wrong shape: it is [], and must be an object"],
  [
    "search: () => ({ results: [{ source_id: 'a', text: 'b' }] })",
    'search has the wrong shape: "results[0].content" is missing',
  ],
  ["ingest() {}", "the reply of ingest has the wrong shape: it is nothing"],
  [
    "ingest: ({ source_id }) => ({ source_id, duplicate_detected: 0n })",
    "the reply of ingest has the wrong shape: it is not JSON",
  ],
  ["fetch: () => ({ content: 'a' })", 'the reply of fetch has the wrong shape: "found" must be true or false'],
])("the reply of %s is an error that names the method and the field", async (method, message) => {
  const { stdout } = await project(changed(method)).run("run", "DEL-001", "--reps", "1", "--json");
  expect(JSON.parse(stdout).reps).toMatchObject([
    { outcome: "error", cause: "infrastructure", reason: expect.stringContaining(message) },
  ]);
});
