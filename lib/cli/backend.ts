import type { Warn } from "../cases/parse.js";
import type { Config } from "../config/load.js";
import type { Catalog } from "../engine/request.js";
import type { Runner } from "../engine/runner.js";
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
