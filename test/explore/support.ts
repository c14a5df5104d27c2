import { disposableTools } from "../../lib/adapters/methods.js";
import { profileSchema } from "../../lib/adapters/profile.js";
import { toolAdapter } from "../../lib/adapters/tool-adapter.js";
import { newRunId } from "../../lib/engine/run-record.js";
import { explore, exploreCases } from "../../lib/workloads/explore/index.js";
import { runTrial } from "../../lib/workloads/trial.js";

export const targetOf = (profile = {}) => ({
  ...profileSchema.parse({ connect: { command: "none", args: ["{{tmp}}"] }, index_wait_s: 0, ...profile }),
  ...{ name: "test", lines: {} },
});

/** A disposable brain in this process. `open()` makes a store, and returns the function that starts a process on it. */
export function disposable({ profile, open }) {
  const target = targetOf(profile);
  return {
    target,
    adapter: toolAdapter(
      target,
      disposableTools(() => ({ start: open() })),
    ),
  };
}

/** Generated histories of each kind in turn, without end. A large store comes once in `largeEvery` rounds. */
export async function* histories({ target, adapter }, seed, largeEvery = 20) {
  for (let round = 1; ; round++) {
    for (const testCase of exploreCases()) {
      const isLarge = testCase.test_id.endsWith("large");
      if (isLarge && round % largeEvery) continue;
      const draw = { run_id: newRunId(), rep: isLarge ? round / largeEvery : round, seed };
      const trial = await runTrial(adapter, target, testCase, draw, { workload: explore });
      yield { ...trial, testCase, operations: trial.history.filter(({ by }) => by === "script").length };
    }
  }
}
