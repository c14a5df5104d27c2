import type { Construct } from "constructs";
import type { DeploymentSettings } from "../config/deployment.js";
import type { Catalog } from "../engine/request.js";
import type { Alerts } from "./alerts.js";
import type { CreateFunction } from "./functions.js";
import type { Storage } from "./storage.js";

/** What the rest of the construct is built on. */
export interface Parts {
  scope: Construct;
  settings: DeploymentSettings;
  catalog: Catalog;
  storage: Storage;
  alerts: Alerts;
  createFunction: CreateFunction;
}
