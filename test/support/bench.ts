import { join } from "node:path";
import { onTestFinished } from "vitest";
import { methodTools } from "../../lib/adapters/methods.js";
import { loadConfig } from "../../lib/config/load.js";
import { benchRequest } from "../../lib/engine/bench-request.js";
import { createEnvironment } from "../../lib/engine/environment.js";
import { createLocalRunner, LOCAL } from "../../lib/engine/local-runner.js";
import { decide } from "../../lib/results/gate.js";
import { runDocument } from "../../lib/results/run-document.js";
import { openLocalStore } from "../../lib/store/local/open.js";
import { yamlFile } from "./runs.js";
import { scratch } from "./scratch.js";

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** A user's dataset as one file. `documents` are texts by id, and `questions` are relevant ids by question. */
export const datasetFile = (documents, questions, more = {}) =>
  join(
    scratch({
      "set.jsonl": jsonLines([
        ...Object.entries(documents).map(([id, text]) => ({ id, text })),
        ...Object.entries(questions).map(([question, relevant]) => ({ question, relevant, ...more[question] })),
      ]),
    }),
    "set.jsonl",
  );

/** A brain that keeps a list. `rank(held, query)` returns the results, as `{ source_id, content }`. */
export const listBrain =
  (rank, change = (_held) => ({})) =>
  () => {
    const held = [];
    return {
      ingest: ({ source_id, content }) => held.push({ source_id, content }) && { source_id, duplicate_detected: false },
      search: async ({ query, limit }) => ({ results: (await rank(held, query)).slice(0, limit) }),
      ...change(held),
    };
  };

const wordsOf = (text) => text.toLowerCase().match(/\w{4,}/g) ?? [];

/** Ranks by the number of the query's longer words that a text has. */
export const byWords = (held, query) =>
  held
    .map((each) => ({ each, shared: wordsOf(query).filter((word) => wordsOf(each.content).includes(word)).length }))
    .filter(({ shared }) => shared)
    .sort((a, b) => b.shared - a.shared)
    .map(({ each }) => each);

/**
 * Runs a bench in this process. `brain()` gives the methods of a disposable server each time that one is started; without
 * it, `target` is reached as usual. `resume()` takes the run up again.
 */
export async function benchOnce({ brain, profile, onProgress, dir = scratch(), ...options }) {
  const connect = { command: "none", args: ["{{tmp}}"] };
  const target = options.target ?? yamlFile({ connect, index_wait_s: 0, ...profile }, "brain.yaml");
  const { request, prepare } = await benchRequest(loadConfig({}), { ...options, target });
  const store = openLocalStore(dir);
  const reach = brain ? { ...LOCAL, connect: () => methodTools(brain()) } : LOCAL;
  const runner = createLocalRunner(store, () => createEnvironment(store, reach));
  onTestFinished(() => runner.close().then(() => store.close()));
  async function follow({ run_id }, watch?) {
    const run = await runDocument(store, await runner.watch(run_id, (progress) => watch?.(progress, runner)));
    const resume = async () => follow(await runner.resume(run_id));
    return { ...run, gate: decide(run, []), part: run.bench.parts.at(-1), dir, resume };
  }
  return follow(await runner.start(request, { prepare: ({ run_id }) => prepare(store, run_id) }), onProgress);
}
