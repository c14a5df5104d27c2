import pMap from "p-map";
import { methodTools } from "../../lib/adapters/methods.js";
import { referenceTarget } from "../../lib/adapters/resolve.js";
import { toolAdapter } from "../../lib/adapters/tool-adapter.js";
import { newRunId } from "../../lib/engine/run-record.js";
import { runTrial } from "../../lib/workloads/trial.js";

/**
 * Runs the cases' scripts against a brain in this process, as the matrix does. `profile` adds to the brain's profile.
 * In place of a brain it takes what `inProcess` gives, which can also be restarted.
 */
export function runInProcess(
  brain,
  cases,
  { profile = {}, reps = 1, concurrency = 1, seed = `${Math.random()}` } = {},
) {
  const target = brain.target ?? { ...referenceTarget(), ...profile };
  const [adapter, run_id] = [brain.adapter ?? toolAdapter(target, methodTools(brain)), newRunId()];
  async function run([testCase, rep]) {
    const { result, notes = [], left } = await runTrial(adapter, target, testCase, { run_id, rep, seed });
    return { test_id: testCase.test_id, ...result, notes, left };
  }
  return pMap(
    cases.flatMap((each) => Array.from({ length: reps }, (_, i) => [each, i + 1])),
    run,
    { concurrency },
  );
}
