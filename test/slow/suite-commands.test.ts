import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { FAULTS } from "../../lib/brain/faults/index.js";
import { CASES } from "../suite/bundled.js";
import { brainproof } from "../support/cli.js";
import { caseFile, runOnce, yamlFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const inScratch = (args, files?) => brainproof(args, { cwd: scratch(files) });

const trial = (expected, more?) =>
  caseFile({
    documents: [{ id: "A", content: " Note {{canary}} " }],
    script: [{ fetch: "A", expect: expected }],
    ...more,
  });

describe("cases", () => {
  test("it lists every bundled case, and marks those outside the default set", async () => {
    const { stdout, exitCode } = await inScratch(["cases"]);
    expect(stdout).toMatch(/^NIH-003\* +needle_haystack +high +1,3,4 +scripted,model +Needles among/m);
    expect(stdout).toContain(`${CASES.length} valid cases.`);
    expect(exitCode).toBe(0);
  });

  test("a glob and flags narrow the list, and JSON says what each case needs", async () => {
    const { stdout } = await inScratch(["cases", "ddp-*", "--severity", "critical", "--tag", "dedup", "--json"]);
    expect(JSON.parse(stdout).cases).toMatchObject([
      { test_id: "DDP-003", modes: ["scripted"], needs: { scripted: expect.arrayContaining(["ingest"]) } },
    ]);
  });

  test("it reports every broken file of a folder, with its line", async () => {
    const head = 'schema_version: "1.1"\ncategory: x\n';
    const { stdout, stderr, exitCode } = await inScratch(["cases", "mine", "--json"], {
      "mine/a.yaml": `${head}test_id: A\nrepetitons: 2\n`,
      "mine/b.yaml": `${head}test_id: B\nscript:\n  - { search: "{{canary}}", or_search: x }\n`,
    });
    expect(stderr).toMatch(/a\.yaml:4:1: .*did you mean "repetitions".*b\.yaml:5:\d+: .*search does not take it/s);
    expect([stdout, exitCode]).toEqual(["", 2]);
  });
});

describe("matrix", () => {
  test("it shows which faults a case of one's own catches, and leaves nothing behind", async () => {
    const cwd = scratch();
    const args = ["matrix", trial({ content: "A" }), "--fault", "trims-content,strips-tags", "--grid"];
    const { stdout, exitCode } = await brainproof(args, { cwd });
    expect(stdout).toMatch(/^trims-content +#\nstrips-tags +\.$.*Not caught: strips-tags\n1 of 2 faults caught/ms);
    expect(exitCode).toBe(1);
    expect(readdirSync(cwd)).toEqual([]);
  });

  test("a failure under another promise's fault is no catch, so the case is named as idle", async () => {
    const { stdout, exitCode } = await inScratch(["matrix", trial({ content: "A" }, { promises: [9] }), "--json"]);
    const { faults, cases } = JSON.parse(stdout);
    expect(faults.find(({ name }) => name === "trims-content")).toMatchObject({ caught_by: [], also_fails: ["T-1"] });
    expect(cases).toMatchObject([{ test_id: "T-1", healthy: "pass", catches: [] }]);
    expect(exitCode).toBe(1);
  });

  test("a case that fails on the healthy brain catches nothing", async () => {
    const { stdout, exitCode } = await inScratch(["matrix", trial({ found: false }), "--fault", "trims-content"]);
    expect(stdout).toMatch(/Left out: T-1 \(fail on the healthy brain\).*0 of 1 fault caught/s);
    expect(exitCode).toBe(1);
  });
});

describe("brain --fault", () => {
  test("overlapping writes are lost over stdio too", async () => {
    const target = yamlFile({
      connect: { command: "brainproof", args: ["brain", "--fault", "loses-parallel-writes"] },
      index_wait_s: 0,
      concurrency: 1,
    });
    const { reps } = await runOnce({ cases: ["CON-001", "STO-001"], target });
    expect(reps).toMatchObject([{ outcome: "fail", cause: "brain" }, { outcome: "pass" }]);
  });

  test.each([
    [["--fault", "trim-content"], 'did you mean "trims-content"?'],
    [["--fault", "trims-content", "--fault", "strips-tags"], "one fault at a time"],
    [["--fault", "trims-content", "--db", "notes.db"], "cannot be used with"],
  ])("%j is refused", async (flags, message) => {
    expect(await inScratch(["brain", ...flags])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
  });

  test("--faults lists them all", async () => {
    const { stdout } = await inScratch(["brain", "--faults"]);
    expect(
      stdout
        .split("\n")
        .slice(1)
        .map((line) => line.split(" ")[0]),
    ).toEqual(FAULTS.map((fault) => fault.name));
  });
});
