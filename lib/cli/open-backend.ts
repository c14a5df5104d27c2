import { relative, resolve } from "node:path";
import { type Command, Option } from "commander";
import untildify from "untildify";
import type { Warn } from "../cases/parse.js";
import { type Config, loadConfig } from "../config/load.js";
import type { RunRequest } from "../engine/artifacts.js";
import type { RequestOptions } from "../engine/catalog.js";
import { UsageError } from "../input/errors.js";
import type { Backend, BackendFlags } from "./backend.js";

export const withConfigFlag = (command: Command): Command =>
  command.option("--config <file>", "the settings file (default: brainproof.yaml)", untildify);

export const withStoreFlags = (command: Command): Command =>
  withConfigFlag(command).option("--store <dir>", "where runs are kept (default: .brainproof)", untildify);

export const withBackendFlags = (command: Command): Command =>
  withStoreFlags(command).addOption(new Option("--stack <name>", "use this deployment on AWS").conflicts("store"));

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

export const storeDirOf = (flags: BackendFlags, config: Config): string =>
  flags.store ?? (relative(".", resolve(config.dir, config.settings.store)) || ".");

async function openLocal(flags: BackendFlags, config: Config, writes: boolean): Promise<Backend> {
  const [{ openLocalStore }, { createLocalRunner }] = await Promise.all([
    import("../store/local/open.js"),
    import("../engine/local-runner.js"),
  ]);
  const dir = storeDirOf(flags, config);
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
