import { Duration, Names, Stack } from "aws-cdk-lib";
import { CfnNamedQuery, CfnWorkGroup } from "aws-cdk-lib/aws-athena";
import { CfnDatabase, CfnTable } from "aws-cdk-lib/aws-glue";
import { athenaQuery, GLUE_STORAGE } from "../aws/exports/athena.js";
import { SAVED_QUERIES } from "../aws/exports/saved-queries.js";
import { PREFIXES } from "../aws/outputs.js";
import { bucketAccess, exportAccess } from "./access.js";
import type { Parts } from "./parts.js";
import { onEvent, scheduler } from "./triggers.js";

const TABLE = "latest_export";

/** Exports on a schedule, and each one that completes becomes what the Glue table reads. */
export function createExports(parts: Parts): void {
  const { settings, storage, alerts, createFunction } = parts;
  const common = { timeout: Duration.minutes(1), deadLetterQueue: alerts.deadLetters };
  const start = createFunction("export", {
    ...common,
    description: "Starts an export of the table",
    access: exportAccess(storage, PREFIXES.exports),
  });
  // Not a rate, which would fire at once, before a new table's point-in-time recovery is ready.
  const daily = settings.exports.rate ? {} : { cron: "0 3 * * ? *" };
  scheduler(parts, start)("export", { ...daily, ...settings.exports }, {});

  const publish = createFunction("publish-export", {
    ...common,
    description: "Points the Glue table at the latest complete export",
    access: bucketAccess(storage, { reads: [PREFIXES.exports], creates: [PREFIXES.latestExport] }),
  });
  const pattern = {
    source: ["aws.s3"],
    detailType: ["Object Created"],
    detail: { bucket: { name: [storage.bucket.bucketName] }, object: { key: [{ suffix: "/manifest-summary.json" }] } },
  };
  onEvent(parts, "ExportCompleted", pattern, publish);
}

/** The Glue table and the saved queries. Returns the name of their Athena workgroup. */
export function createQueries({ scope, storage: { bucket } }: Parts): string {
  const catalogId = Stack.of(scope).account;
  const name = Names.uniqueResourceName(scope, { maxLength: 60, separator: "_" }).toLowerCase();
  const database = new CfnDatabase(scope, "Database", { catalogId, databaseInput: { name } });
  new CfnTable(scope, "LatestExport", {
    catalogId,
    databaseName: database.ref,
    tableInput: {
      name: TABLE,
      tableType: "EXTERNAL_TABLE",
      storageDescriptor: {
        ...GLUE_STORAGE,
        inputFormat: "org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat",
        location: bucket.s3UrlForObject(PREFIXES.latestExport),
      },
    },
  });
  const workGroup = new CfnWorkGroup(scope, "WorkGroup", {
    name,
    recursiveDeleteOption: true,
    workGroupConfiguration: {
      enforceWorkGroupConfiguration: true,
      resultConfiguration: {
        outputLocation: bucket.s3UrlForObject(PREFIXES.queryResults),
        encryptionConfiguration: { encryptionOption: "SSE_S3" },
      },
    },
  });
  for (const { name: title, description, sql } of SAVED_QUERIES) {
    new CfnNamedQuery(scope, `Query-${title}`, {
      name: title,
      description,
      database: database.ref,
      workGroup: workGroup.ref,
      queryString: athenaQuery(sql, { database: name, table: TABLE }),
    });
  }
  return name;
}
