import { createEnvironment, type Environment, type Reach } from "../../engine/environment.js";
import { type AwsStore, openAwsStore } from "../../store/aws/open.js";
import { tableNameOf } from "../outputs.js";
import { variable } from "./handler.js";

/** How long a warm function keeps its secrets and its session, so that a rotated secret is picked up. */
const KEPT_MS = 5 * 60_000;

let store: AwsStore | undefined;

export function deployedStore(): AwsStore {
  store ??= openAwsStore({
    bucket: variable("BRAINPROOF_BUCKET"),
    table: tableNameOf(variable("BRAINPROOF_TABLE_ARN")),
  });
  return store;
}

/** Keeps an environment between the invocations of one run. Lambda gives a process one invocation at a time. */
export function warmEnvironment(reach: Reach): (runId: string) => Promise<Environment> {
  let kept: { env: Environment; runId: string; until: number } | undefined;
  return async (runId) => {
    if (kept?.runId === runId && Date.now() < kept.until) return kept.env;
    await kept?.env.close();
    const env = createEnvironment(deployedStore(), reach);
    kept = { env, runId, until: Date.now() + KEPT_MS };
    return env;
  };
}
