import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { loadCases } from "../../lib/cases/load.js";
import { packagePath } from "../../lib/system/package.js";
import { brainproof } from "../support/cli.js";
import { runOnce } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const LONGEST = readFileSync(packagePath("docs/examples/longest.mjs"), "utf8");

function caseWith(source, expected, name = "longest") {
  const fields = {
    ...{ schema_version: "1.1", test_id: "T-1", category: "test", checks: { [name]: "checks/own.mjs" } },
    documents: [{ id: "D", count: 3, content: "Item {{canary.each}} is here." }],
    script: [{ search: "{{canary.1}}", expect: { returns: "D1", [name]: expected } }],
  };
  return join(scratch({ "case.yaml": stringify(fields), ...(source && { "checks/own.mjs": source }) }), "case.yaml");
}

test("the check in the docs passes and fails, and its failure names the event that proves it", async () => {
  expect((await runOnce({ cases: [caseWith(LONGEST, 27)] })).first.outcome).toBe("pass");
  const { first, store, run_id } = await runOnce({ cases: [caseWith(LONGEST, 26)] });
  expect(first).toMatchObject({
    outcome: "fail",
    cause: "brain",
    found: "27",
    sub_scores: { output_format_compliance: 0 },
  });
  const read = (name) => JSON.parse(readFileSync(join(store, "runs", run_id, "reps/T-1/1", name), "utf8"));
  const { event } = read("judgement-1.json").checks.find(({ passed }) => !passed);
  expect(read("attempt-1-query.json").history.find(({ id }) => id === event)).toMatchObject({
    operation: "search",
    outcome: "ok",
  });
});

test("its failure shrinks to a case that still has the check", async () => {
  const cwd = scratch();
  await brainproof(["run", caseWith(LONGEST, 5), "--reps", "1"], { cwd });
  const { shrink } = JSON.parse(
    (await brainproof(["replay", "latest", "T-1", "1", "--shrink", "--json"], { cwd })).stdout,
  );
  expect(shrink.result.yaml).not.toContain("returns");
  expect((await brainproof(["run", "T-1-min.yaml"], { cwd })).stdout).toContain("expected at most 5 characters");
});

test("a case's hash follows the check's code, and not its folder", () => {
  const hashOf = (source) => loadCases([caseWith(source, 9)])[0].hash;
  expect(hashOf(LONGEST)).toBe(hashOf(LONGEST));
  expect(hashOf(LONGEST)).not.toBe(hashOf(LONGEST.replace("<=", "<")));
});

test.each([
  [undefined, "longest", /case\.yaml:5:3: the check .*own\.mjs cannot be loaded: there is no such file/],
  ["export default 1;", "longest", /own\.mjs cannot be loaded: its default export has no function decide/],
  [LONGEST.replace("output_format_compliance", "style"), "longest", /"dimension" cannot be "style"/],
  [LONGEST, "first", /"first" is built in/],
])("a check that cannot be used is refused with its line (%#)", (source, name, message) => {
  expect(() => loadCases([caseWith(source, 1, name)])).toThrow(message);
});

test.each([
  ['throw new Error("oops")', "oops"],
  ["return true", "must be a mapping"],
])("a check that does `%s` is an error, never the brain's failure", async (body, message) => {
  const { first } = await runOnce({ cases: [caseWith(`export default { decide() { ${body}; } };`, 1)] });
  expect(first).toMatchObject({
    outcome: "error",
    reason: expect.stringMatching(`own.mjs gave no decision: .*${message}`),
  });
});
