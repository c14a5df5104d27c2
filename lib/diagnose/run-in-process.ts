import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Target } from "../adapters/profile.js";
import { referenceTarget } from "../adapters/resolve.js";
import type { Brain } from "../brain/brain.js";
import { connectInProcess } from "../brain/in-process.js";
import type { Case } from "../cases/schema.js";
import type { RunSettings } from "../config/run-settings.js";
import { createEnvironment } from "../engine/environment.js";
import { createLocalRunner } from "../engine/local-runner.js";
import { buildRequest } from "../engine/request.js";
import { eachRep } from "../store/access.js";
import { openLocalStore } from "../store/local/open.js";
import type { RepRecord } from "../store/records.js";
import type { Store } from "../store/store.js";

export interface InProcessOptions extends Pick<RunSettings, "reps" | "concurrency" | "seed"> {
  /** Replaces parts of the reference brain's profile. */
  profile?: Partial<Target>;
}

/** A store that leaves nothing behind: an absent folder gives records in memory, and the artifacts join them there. */
function passingStore(): Store {
  const artifacts = new Map<string, object>();
  return {
    ...openLocalStore(join(tmpdir(), randomUUID()), { create: false }),
    createArtifact: async (key, document) => !artifacts.has(key) && Boolean(artifacts.set(key, document)),
    readArtifact: async <T>(key: string) => artifacts.get(key) as T | undefined,
    listArtifacts: async (prefix) => [...artifacts.keys()].filter((key) => key.startsWith(prefix)).sort(),
  };
}

/** Runs the cases' scripts through the ordinary steps, against a brain in this process. By default one at a time. */
export async function runInProcess(
  brain: Brain,
  cases: Case[],
  { profile, ...settings }: InProcessOptions = {},
): Promise<RepRecord[]> {
  const reference = { ...referenceTarget(), index_wait_s: 0, ...profile };
  const request = buildRequest(
    { cases, targets: { reference }, models: {}, prices: {}, defaults: { reps: 1, concurrency: 1 } },
    { ...settings, cases: cases.map((each) => each.test_id) },
  );
  const store = passingStore();
  const runner = createLocalRunner(store, () => createEnvironment({ store, connect: () => connectInProcess(brain) }));
  try {
    const { run_id } = await runner.start(request);
    const { planned, stop } = await runner.watch(run_id);
    const records: RepRecord[] = [];
    for await (const record of eachRep(store, run_id)) records.push(record);
    if (records.length < planned) throw new Error(`the run broke off: ${stop?.reason}`);
    return records;
  } finally {
    await runner.close();
    await store.close();
  }
}
