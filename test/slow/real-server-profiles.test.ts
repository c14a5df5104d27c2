import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../lib/system/package.js";
import { makeShape, SHAPES } from "../adapters/shapes.js";
import { brainproof } from "../support/cli.js";
import { caseFile, runOnce } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { serveTools } from "../support/tool-server.js";

const THREE = ["VRF-001", "NIH-002", "DDP-002"];
const outcomes = (reps) => reps.map(({ outcome, cause }) => [outcome, cause]);

test.each(["server-memory", "memory-libsql"])(
  "%s lacks verification, finds the needle and keeps a duplicate",
  async (target) => {
    const { reps, left_behind } = await runOnce({ cases: THREE, target });
    expect(outcomes(reps)).toEqual([
      ["skipped", null],
      ["pass", null],
      ["fail", "brain"],
    ]);
    expect(left_behind).toBe(0);
  },
);

test("memory-bank returns a text as it was given, and nothing remains of its folder", async () => {
  const file = caseFile({
    documents: [
      { id: "A", content: "  Error: {{canary}} was not found.\n" },
      { id: "B", content: "{{canary.b}}", stored: false },
    ],
    script: [
      { fetch: "A", expect: { content: "A" } },
      { fetch: "B", expect: { found: false } },
    ],
  });
  const { stdout, stderr } = await brainproof(
    ["run", file, "NIH-002", "--target", "memory-bank", "--reps", "2", "--json"],
    { cwd: scratch() },
  );
  expect(JSON.parse(stdout)).toMatchObject({ totals: { pass: 2, skipped: 2 }, left_behind: 0 });
  expect(stderr).not.toContain("remain");
});

test.each([
  ["@modelcontextprotocol/server-memory", "MEMORY_FILE_PATH={{tmp}}/memory.jsonl"],
  ["mcp-memory-libsql", "LIBSQL_URL=file:{{tmp}}/memory.db"],
])(
  "the draft that init writes for %s passes doctor unedited, and blames no second write to an id",
  async (name, variable) => {
    const cwd = scratch();
    await brainproof(["init", "--env", variable, "--", "node", packagePath("node_modules", name, "dist/index.js")], {
      cwd,
      reject: true,
    });
    const { exitCode, stdout } = await brainproof(["doctor", ...THREE], { cwd });
    expect(stdout).toMatch(
      /ok +ingest.*ok +search.*ok +delete.*2 of 3 cases can run.*lacks brain_answer_verified.*VRF-001/s,
    );
    expect(exitCode).toBe(0);
    const target = join(cwd, "brain.yaml");
    expect(readFileSync(target, "utf8")).not.toContain("CHECK");
    expect((await runOnce({ cases: ["STO-007"], target })).first.outcome).toBe("pass");
  },
);

test.each(Object.keys(SHAPES))(
  "the draft for a server with %s passes doctor, and nothing is left or lost",
  async (name) => {
    const cwd = scratch({ "brainproof.yaml": "# mine\n" });
    const { tools, held } = makeShape(name);
    await brainproof(["init", (await serveTools(tools)).url], { cwd, reject: true });
    const { stdout } = await brainproof(["doctor", "NIH-002", "--target", "brain.yaml"], { cwd, reject: true });
    expect(stdout).toMatch(/ok +search.*ok +delete/s);
    expect([...held.keys()]).toEqual(["mine"]);
    expect(readFileSync(join(cwd, "brainproof.yaml"), "utf8")).toBe("# mine\n");
  },
);
