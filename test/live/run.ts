import { modelCallsOf } from "../../lib/engine/artifacts.js";
import { KEYS, runPrefix } from "../../lib/store/keys.js";
import { openLocalStore } from "../../lib/store/local/open.js";
import { brainproof } from "../support/cli.js";

export const RUN_LIMIT_MS = 2 * 3600_000;

async function readStored(dir, runId) {
  const store = openLocalStore(dir);
  try {
    const keys = await store.listArtifacts(`${runPrefix(runId)}reps/`);
    const artifacts = await Promise.all(keys.map((key) => store.readArtifact(key)));
    return { artifacts, request: await store.readArtifact(KEYS.request(runId)) };
  } finally {
    await store.close();
  }
}

/** Runs each case once on the reference brain. Resolves with the run document, and what the store adds to it. */
export async function runLive(cases, { config, store }) {
  const flags = ["--target", "reference", "--reps", "1", "--concurrency", "1", "--config", config, "--store", store];
  const { stdout, stderr, shortMessage } = await brainproof(["run", ...cases, ...flags, "--json"], {
    stderr: ["pipe", "inherit"],
    timeout: RUN_LIMIT_MS,
  });
  if (!stdout) throw new Error(`${shortMessage}\n${stderr.slice(-2000)}`);
  const run = JSON.parse(stdout);
  const { artifacts, request } = await readStored(store, run.run_id);
  return {
    ...run,
    hasGeneratedCase: request.cases.some((testCase) => testCase.setup_instructions && testCase.num_questions > 0),
    modelCalls: artifacts.flatMap(({ trace = [] }) => modelCallsOf(trace)),
    agentCalls: artifacts.flatMap(({ history = [] }) => history.filter(({ by }) => by === "agent")),
    answers: artifacts.flatMap(({ answers = [] }) => answers.map(({ answer }) => answer)),
    usable: {
      generator: artifacts.filter(({ origin }) => origin === "model").length,
      judge: artifacts.filter(({ judge }) => judge).length,
    },
  };
}
