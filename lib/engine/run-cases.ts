import { resolve } from "node:path";
import type { Warn } from "../cases/parse.js";
import { loadConfig } from "../config/load.js";
import type { RunRecord } from "../store/records.js";
import type { Store } from "../store/store.js";
import { type RequestOptions, resolveRequest } from "./catalog.js";
import { createLocalRunner } from "./local-runner.js";
import type { OnProgress } from "./runner.js";

export interface RunOptions extends RequestOptions {
  /** The settings file. Default: `brainproof.yaml`, if there is one. */
  config?: string;
  /** The store's folder. Default: `.brainproof`. */
  store?: string;
  /** Cancels the run. It is cleaned up, and its result is returned. */
  signal?: AbortSignal;
  onProgress?: OnProgress;
  onWarning?: Warn;
}

/** Carries out one run on this machine, and lets `read` take its result from the store. */
export async function runLocally<T>(
  options: RunOptions,
  read: (store: Store, run: RunRecord) => Promise<T>,
): Promise<T> {
  const { config: file, store: dir, signal, onProgress, onWarning, ...settings } = options;
  const config = loadConfig({ file });
  const request = resolveRequest(config, settings, onWarning);
  const { openLocalStore } = await import("../store/local/open.js");
  const store = openLocalStore(dir ?? resolve(config.dir, config.settings.store));
  const runner = createLocalRunner(store);
  const cancel = (): void => void runner.close();
  signal?.addEventListener("abort", cancel);
  try {
    const { run_id } = await runner.start(request);
    if (signal?.aborted) cancel();
    return await read(store, await runner.watch(run_id, onProgress));
  } finally {
    signal?.removeEventListener("abort", cancel);
    await runner.close();
    await store.close();
  }
}
