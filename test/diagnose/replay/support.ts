import { join } from "node:path";
import { onTestFinished } from "vitest";
import { parse } from "yaml";
import { loadConfig } from "../../../lib/config/load.js";
import { prepareReplay, startReplay } from "../../../lib/diagnose/replay.js";
import { shrink } from "../../../lib/diagnose/shrink/shrink.js";
import { createLocalRunner } from "../../../lib/engine/local-runner.js";
import { runDocument } from "../../../lib/results/run-document.js";
import { KEYS } from "../../../lib/store/keys.js";
import { openLocalStore } from "../../../lib/store/local/open.js";
import { caseFile, runAgainst, runOnce, testBrain, yamlFile } from "../../support/runs.js";
import { scratch } from "../../support/scratch.js";

function opened(run) {
  const store = openLocalStore(run.store);
  onTestFinished(() => store.close());
  return store;
}

/** The replay of a repetition of a run that `runOnce` made: the first, unless `ref` says otherwise. */
export const prepared = (run, options = {}, ref = {}) =>
  prepareReplay(
    opened(run),
    loadConfig({}),
    { run_id: run.run_id, test_id: run.first.test_id, rep: 1, ...ref },
    options,
  );

export async function replayed(run, options?, ref?) {
  const store = opened(run);
  const runner = createLocalRunner(store);
  const { run_id } = await startReplay(store, runner, await prepared(run, options, ref));
  const document = await runDocument(store, await runner.watch(run_id));
  return { ...document, store: run.store, first: document.reps[0] };
}

export const corpusOf = (run, rep = 1) =>
  opened(run).readArtifact(KEYS.corpus({ run_id: run.run_id, test_id: run.first.test_id, rep }));

/** Shrinks a run's first repetition. `written` is the case as data, and `file` its path. */
export async function shrunk(run, options?) {
  const { result, ...rest } = await shrink(await prepared(run), options);
  const file = result && join(scratch({ "min.yaml": result.yaml }), "min.yaml");
  return { ...rest, ...result, file, written: result && parse(result.yaml) };
}

export const hay = (count) => ({ id: "D", count, content: "Crate {{canary.each}} holds {{number.each}} nails." });

export const failing = (brain, fields, profile = {}) =>
  runAgainst({ cases: [caseFile(fields)], brain, profile: { index_wait_s: 0, ...profile } });
export const operations = ({ calls }) => calls.map(({ name }) => name.replace("brain_", ""));

/** The outcomes of a written case on the run's brain and on a healthy one. */
export async function outcomes(run, { file }) {
  const on = async ({ url }) =>
    (await runOnce({ cases: [file], target: yamlFile({ connect: { url }, index_wait_s: 0 }) })).first.outcome;
  return [await on(run.brain), await on(await testBrain())];
}

const rewriting = (change) => (healthy) => ({
  ingest: (args) => healthy.ingest({ ...args, content: change(args.content) }),
});
export const dropsBraces = rewriting((content) => content.replaceAll("{{", ""));
export const BRACES = {
  documents: [hay(6), { id: "A", content: 'The {{name}} form {{canary}} greets {{"{{"}}user}} by name.' }],
  script: [
    { search: "{{canary.each}}", count: 3, expect: { returns: "D{{n}}" } },
    { fetch: "A", expect: { found: true, content: "A" } },
  ],
};
