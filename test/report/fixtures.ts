import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createEnvironment } from "../../lib/engine/environment.js";
import { repRecord } from "../../lib/engine/record.js";
import { createRun, newRunId } from "../../lib/engine/run-record.js";
import { summarize } from "../../lib/engine/summarize.js";
import { loadConfig, openLocalStore, resolveRequest } from "../../lib/index.js";
import { scratch } from "../support/scratch.js";

/** Markup, a formula, a terminal code, a direction override and what XML cannot hold, all in one text. */
export const NASTY =
  '=cmd|"x"</pre><script>alert(1)</script><img src=x> ]]> `` @team [a](b) \u001b[2J\u202e\u0000\uffff';

const OUTCOMES = { p: "pass", f: "fail", e: "error", s: "skipped" };
const CAUSES = { f: "brain", e: "infrastructure" };
const template = resolveRequest(loadConfig(), { cases: ["VRF-001"] });

/** A store at the place where the command line looks when it is run in `cwd`. */
export function scratchStore(files = {}) {
  const cwd = scratch(files);
  const store = openLocalStore(join(cwd, ".brainproof"));
  onTestFinished(() => store.close());
  return { cwd, store };
}

/**
 * Stores a run's records without running it. `outcomes` gives a letter for each repetition of a case: pass, fail,
 * error, skipped, or a dot for one that has no record. `cases` changes cases by id, and `result` every result.
 */
export async function storeRun(
  store,
  outcomes,
  { cases = {}, result = {}, target = "reference", connect, running = false, attempt = 0, ...request } = {},
) {
  const asked = {
    ...template,
    ...request,
    target: { ...template.target, name: target, ...(connect && { connect }) },
    cases: Object.entries(outcomes).map(([test_id, letters]) => ({
      ...{ ...template.cases[0], test_id, category: test_id.split("-")[0].toLowerCase(), repetitions: letters.length },
      ...cases[test_id],
    })),
  };
  // Runs are ordered by their start, to the millisecond.
  await new Promise((resolve) => setTimeout(resolve, 2));
  const run = await createRun(store, asked, newRunId());
  for (const testCase of asked.cases) {
    for (const [index, letter] of [...outcomes[testCase.test_id]].entries()) {
      if (letter === ".") continue;
      const scored = {
        outcome: OUTCOMES[letter],
        cause: CAUSES[letter] ?? null,
        score: { p: 100, f: 40 }[letter] ?? null,
      };
      const told = {
        reason: `Its outcome is ${scored.outcome}.`,
        expected: null,
        found: null,
        sub_scores: {},
        critical_failures: [],
      };
      await store.putRep(
        repRecord(run, testCase, index + 1, { ...scored, ...told, ...result }, { notes: result.notes, attempt }),
      );
    }
  }
  return running ? run : summarize(createEnvironment(store, {}), run.run_id);
}
