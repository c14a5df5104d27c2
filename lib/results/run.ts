import { resolve } from "node:path";
import untildify from "untildify";
import type { Warn } from "../cases/parse.js";
import { loadConfig } from "../config/load.js";
import { type RequestOptions, resolveRequest } from "../engine/catalog.js";
import { createLocalRunner } from "../engine/local-runner.js";
import type { OnProgress } from "../engine/runner.js";
import { openLocalStore } from "../store/local/open.js";
import { type RunDocument, runDocument } from "./run-document.js";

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

/** What `brainproof run --json` does, as a function. A bad option or case throws a `UsageError`. */
export async function run(options: RunOptions = {}): Promise<RunDocument> {
  const { config: file, store: dir, signal, onProgress, onWarning, ...settings } = options;
  const config = loadConfig({ file });
  const request = resolveRequest(config, settings, onWarning);

  const store = openLocalStore(dir === undefined ? resolve(config.dir, config.settings.store) : untildify(dir));
  const runner = createLocalRunner(store);
  const cancel = (): void => void runner.close();
  signal?.addEventListener("abort", cancel);
  try {
    const { run_id } = await runner.start(request);
    if (signal?.aborted) cancel();
    return await runDocument(store, await runner.watch(run_id, onProgress));
  } finally {
    signal?.removeEventListener("abort", cancel);
    await runner.close();
    await store.close();
  }
}
