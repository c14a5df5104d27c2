/** What a stack says about itself, as CloudFormation outputs. */
export const OUTPUTS = {
  ApiUrl: "The HTTP API; requests are signed with SigV4",
  StateMachineArn: "The state machine that carries out runs",
  Bucket: "Artifacts and exports",
  TableArn: "Runs and scores",
  CatalogUri: "The deployed cases, targets, models and defaults",
  TopicArn: "Told of new failures, of errors, and of runs that did not start or finish",
  AthenaWorkGroup: "Holds the saved queries",
  OperatorPolicyArn: "What a person or a pipeline needs for --stack and the API",
} as const;
export type Outputs = Record<keyof typeof OUTPUTS, string>;

export const outputKey = (name: string): string => `Brainproof${name}`;

/** The bucket's folders. */
export const PREFIXES = {
  runs: "runs/",
  /** A Distributed Map's manifest and results. */
  maps: "maps/",
  exports: "exports/",
  /** The Glue table's location: one file, which lists the latest complete export's data. */
  latestExport: "athena/latest/",
  queryResults: "athena/results/",
} as const;

export const tableNameOf = (arn: string): string => arn.slice(arn.lastIndexOf("/") + 1);
