import { relative, resolve } from "node:path";
import { type Command, Option } from "commander";
import type { Warn } from "../cases/parse.js";
import { type Config, loadConfig } from "../config/load.js";
import type { RunRequest } from "../engine/artifacts.js";
import type { RequestOptions } from "../engine/catalog.js";
import type { Catalog } from "../engine/request.js";
import type { Runner } from "../engine/runner.js";
import { UsageError } from "../input/errors.js";
import type { Store } from "../store/store.js";

/** The flags that say where runs are kept and carried out. */
export interface BackendFlags {
  config?: string;
  store?: string;
  stack?: string;
}

/** What a deployed stack offers beyond its store and its runner. */
export interface Deployment {
  name: string;
  catalog(): Promise<Catalog>;
  exportsUri: string;
  startExport(): Promise<{ export_id: string; location: string }>;
}

export interface Backend {
  config: Config;
  store: Store;
  runner: Runner;
  /** The flags that another command needs to find the same runs. */
  flags: string[];
  /** Set when `--stack` is given. */
  deployment?: Deployment;
  /** What a run can be made of: the deployment's catalog, or else the settings file's. */
  catalog(warn?: Warn): Promise<Catalog>;
}

export const withConfigFlag = (command: Command): Command =>
  command.option("--config <file>", "the settings file (default: brainproof.yaml)");

export const withBackendFlags = (command: Command): Command =>
  withConfigFlag(command)
    .option("--store <dir>", "where runs are kept (default: .brainproof)")
    .addOption(new Option("--stack <name>", "use this deployment on AWS").conflicts("store"));

/** A run's request. With `--stack` it is made of what was deployed, with the deployment's defaults. */
export async function requestFor(
  { stack }: BackendFlags,
  config: Config,
  options: RequestOptions,
  warn?: Warn,
): Promise<RunRequest> {
  if (stack === undefined) return (await import("../engine/catalog.js")).resolveRequest(config, options, warn);
  if (options.model_url) throw new UsageError("--model-url cannot go with --stack: a deployment's models are fixed");
  return (await import("./stack-backend.js")).deployedRequest(stack, options);
}

async function openLocal(flags: BackendFlags, config: Config, writes: boolean): Promise<Backend> {
  const [{ openLocalStore }, { createLocalRunner }] = await Promise.all([
    import("../store/local/open.js"),
    import("../engine/local-runner.js"),
  ]);
  const dir = flags.store ?? (relative(".", resolve(config.dir, config.settings.store)) || ".");
  const store = openLocalStore(dir, { create: writes });
  return {
    config,
    store,
    runner: createLocalRunner(store),
    flags: flags.store || flags.config ? ["--store", dir] : [],
    catalog: async (warn) => (await import("../engine/catalog.js")).loadCatalog(config, warn),
  };
}

/** Opens the store and its runner for `work`, and closes them after it. A command that only reads creates no store. */
export async function withBackend<T>(
  flags: BackendFlags,
  { writes, config = loadConfig({ file: flags.config }) }: { writes: boolean; config?: Config },
  work: (backend: Backend) => Promise<T>,
): Promise<T> {
  const backend =
    flags.stack === undefined
      ? await openLocal(flags, config, writes)
      : await (await import("./stack-backend.js")).openStack(flags.stack, config);
  try {
    return await work(backend);
  } finally {
    await backend.runner.close();
    await backend.store.close();
  }
}
