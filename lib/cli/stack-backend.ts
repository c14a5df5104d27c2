import { readCatalog } from "../aws/deployed-catalog.js";
import { openExecutions } from "../aws/executions.js";
import { exportOf } from "../aws/exports/deployed.js";
import { startTableExport } from "../aws/exports/start.js";
import { findStack } from "../aws/find-stack.js";
import { PREFIXES, tableNameOf } from "../aws/outputs.js";
import { createCloudRunner } from "../aws/runner.js";
import type { Config } from "../config/load.js";
import type { RunSettings } from "../config/run-settings.js";
import type { RunRequest } from "../engine/artifacts.js";
import { buildRequest, type Catalog } from "../engine/request.js";
import { openAwsStore } from "../store/aws/open.js";
import type { Backend } from "./backend.js";

export async function deployedRequest(name: string, settings: RunSettings): Promise<RunRequest> {
  return buildRequest(await readCatalog((await findStack(name)).CatalogUri), settings);
}

/** The backend that `--stack` names. It works on the stack's table, bucket and state machine directly. */
export async function openStack(name: string, config: Config): Promise<Backend> {
  const { Bucket: bucket, TableArn, StateMachineArn, CatalogUri } = await findStack(name);
  const store = openAwsStore({ bucket, table: tableNameOf(TableArn) });
  const catalog = (): Promise<Catalog> => readCatalog(CatalogUri);
  return {
    config,
    store,
    runner: createCloudRunner(store, openExecutions(StateMachineArn)),
    flags: ["--stack", name],
    catalog,
    deployment: {
      name,
      catalog,
      exportsUri: `s3://${bucket}/${PREFIXES.exports}`,
      startExport: () => startTableExport(exportOf(TableArn, bucket)),
    },
  };
}
