import type { Connection } from "../../adapters/mcp/connection.js";
import type { Target } from "../../adapters/profile.js";
import { readAwsSecret } from "../../config/aws-secret.js";
import type { ModelSpec } from "../../config/model.js";
import { createSecrets, type Secrets } from "../../config/secret.js";
import { createEnvironment, type Environment } from "../../engine/environment.js";
import type { Model } from "../../models/model.js";
import { type AwsStore, openAwsStore } from "../../store/aws/open.js";
import { tableNameOf } from "../outputs.js";
import { variable } from "./handler.js";

/** What a function reaches beside the store. Its entry point chooses, so that its bundle holds nothing else. */
export interface Reach {
  connect?(target: Target, secrets: Secrets): Connection;
  connectModel?(spec: ModelSpec, secrets: Secrets): Promise<Model>;
}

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
export function warmEnvironment({ connect, connectModel }: Reach): (runId: string) => Promise<Environment> {
  let kept: { env: Environment; runId: string; until: number } | undefined;
  return async (runId) => {
    if (kept?.runId === runId && Date.now() < kept.until) return kept.env;
    await kept?.env.close();
    const secrets = createSecrets({ readAwsSecret });
    const env = createEnvironment({
      store: deployedStore(),
      connect: connect && ((target) => connect(target, secrets)),
      connectModel: connectModel && ((spec) => connectModel(spec, secrets)),
    });
    kept = { env, runId, until: Date.now() + KEPT_MS };
    return env;
  };
}
