import type { Connection } from "../adapters/mcp/connection.js";
import type { Target } from "../adapters/profile.js";
import type { ModelSpec } from "../config/model.js";
import type { Model } from "../models/model.js";
import { KEYS } from "../store/keys.js";
import type { Lease } from "../store/records.js";
import type { Store } from "../store/store.js";
import type { Plan, RunRequest } from "./artifacts.js";
import { requireArtifact } from "./evidence.js";

/** What an entry point chooses for the steps. A step that needs no target or no model can be given none. */
export interface Implementations {
  store: Store;
  connect?(target: Target): Connection | Promise<Connection>;
  connectModel?(spec: ModelSpec): Promise<Model>;
  /** Whether a lease's holder is known to be dead, so that its lease lapses at once. */
  isDead?(lease: Lease): boolean;
}

/** What the steps share within one process: snapshots, and one connection to each target and model. */
export interface Environment {
  store: Store;
  request(runId: string): Promise<RunRequest>;
  plan(runId: string): Promise<Plan>;
  connection(target: Target): Promise<Connection>;
  model(spec: ModelSpec): Promise<Model>;
  isHeld(lease: Lease | null): boolean;
  close(): Promise<void>;
}

/** How one call of a step is bounded. */
export interface Bounds {
  /** Aborts the step's work. The repetition is recorded as an error, with the reason's message. */
  signal?: AbortSignal;
  /** When, in milliseconds since 1970, an ingest or a clean-up hands over to another call. */
  deadline?: number;
  /** The longest that a step waits for the index itself. A longer wait is handed back to the caller. */
  longestWaitMs?: number;
}

const SNAPSHOTS_KEPT = 16;

/** Remembers what `make` gives, unless it fails. */
function remembered<T>(cache: Map<string, Promise<T>>, key: string, make: () => Promise<T>): Promise<T> {
  const known = cache.get(key);
  if (known) return known;
  const made = make();
  cache.set(key, made);
  made.catch(() => cache.delete(key));
  return made;
}

function absent(what: string): never {
  throw new Error(`this step was given no ${what}`);
}

export function createEnvironment({ store, connect, connectModel, isDead }: Implementations): Environment {
  const snapshots = new Map<string, Promise<unknown>>();
  const connections = new Map<string, Promise<Connection>>();
  const models = new Map<string, Promise<Model>>();
  const keys = new WeakMap<object, string>();

  function keyOf(settings: object): string {
    const key = keys.get(settings) ?? JSON.stringify(settings);
    keys.set(settings, key);
    return key;
  }

  function snapshot<T>(key: string): Promise<T> {
    if (snapshots.size > SNAPSHOTS_KEPT) snapshots.clear();
    return remembered(snapshots, key, () => requireArtifact(store, key)) as Promise<T>;
  }

  return {
    store,
    request: (runId) => snapshot(KEYS.request(runId)),
    plan: (runId) => snapshot(KEYS.plan(runId)),
    connection: (target) => remembered(connections, keyOf(target), async () => connect?.(target) ?? absent("target")),
    model: (spec) => remembered(models, keyOf(spec), async () => connectModel?.(spec) ?? absent("model")),
    isHeld: (lease) => lease !== null && lease.expires_at > Date.now() && !isDead?.(lease),
    async close() {
      const open = await Promise.allSettled(connections.values());
      connections.clear();
      await Promise.all(open.map((each) => each.status === "fulfilled" && each.value.close()));
    },
  };
}
