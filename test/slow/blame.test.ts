import { expect, test } from "vitest";
import { FAULTS } from "../../lib/brain/faults/index.js";
import { inProcess } from "../../lib/diagnose/in-process.js";
import { ASKED } from "../suite/bundled.js";
import { faithfulAgent, harshJudge } from "../support/faithful-agent.js";
import { verdict } from "../support/honest-model.js";
import { playTrial } from "../support/played-model.js";

/** `npm run blame` puts every case to every fault. Here a fault meets up to three cases that test its promise. */
const ALL = process.env.BLAME === "all";

const JUDGES = { lenient: () => verdict(), harsh: harshJudge };
const STYLES = [{ wholeQuestion: false }, { wholeQuestion: true }];

async function resultOf(fault, testCase, judge, style) {
  const brain = inProcess(fault);
  const roles = { agent: faithfulAgent(style), judge };
  const { result } = await playTrial(brain, testCase, roles, { seed: fault?.name ?? "healthy" }).finally(
    brain.adapter.close,
  );
  return { ...result, where: `${fault?.name} ${testCase.test_id}: ${result.reason}` };
}

test.each(STYLES)("a faithful agent passes every case on the healthy brain, under a harsh judge: %j", async (style) => {
  const results = [];
  for (const testCase of ASKED) results.push(await resultOf(undefined, testCase, harshJudge, style));
  expect(results.filter(({ outcome }) => outcome !== "pass").map(({ where }) => where)).toEqual([]);
});

test.each(Object.keys(JUDGES))(
  "on a faulty brain it is never blamed, and the brain is in 95% of the failures, under a %s judge",
  async (name) => {
    const results = [];
    for (const [i, fault] of FAULTS.entries()) {
      const aimed = ASKED.filter(({ promises }) => promises.includes(fault.promise));
      const cases = ALL ? ASKED : aimed.filter((_, j) => (i + j) % Math.ceil(aimed.length / 3) === 0);
      for (const [j, testCase] of cases.entries())
        results.push(await resultOf(fault, testCase, JUDGES[name], STYLES[(i + j + Number(name === "harsh")) % 2]));
    }
    const failures = results.filter(({ outcome }) => outcome === "fail");
    const caused = (cause) => failures.filter((each) => each.cause === cause).map(({ where }) => where);
    const errors = results.filter(({ outcome }) => outcome === "error").map(({ where }) => where);
    if (ALL)
      console.log(
        name,
        { trials: results.length, failures: failures.length, brain: caused("brain").length },
        caused("undetermined").join("\n"),
      );
    expect([...caused("agent"), ...errors]).toEqual([]);
    expect(failures.length).toBeGreaterThan(20);
    expect(caused("brain").length / failures.length).toBeGreaterThanOrEqual(0.95);
  },
  1_800_000,
);
