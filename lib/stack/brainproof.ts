import { Annotations, CfnOutput, Stack } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import type { Table } from "aws-cdk-lib/aws-dynamodb";
import type { ISecurityGroup, IVpc, SubnetSelection } from "aws-cdk-lib/aws-ec2";
import { ManagedPolicy } from "aws-cdk-lib/aws-iam";
import type { Function as Lambda } from "aws-cdk-lib/aws-lambda";
import type { Bucket } from "aws-cdk-lib/aws-s3";
import type { Topic } from "aws-cdk-lib/aws-sns";
import type { StateMachine } from "aws-cdk-lib/aws-stepfunctions";
import { Construct } from "constructs";
import { OUTPUTS, type Outputs, outputKey, PREFIXES } from "../aws/outputs.js";
import { loadConfig } from "../config/load.js";
import { allow, storeAccess } from "./access.js";
import { acknowledge } from "./acknowledge.js";
import { createAlerts } from "./alerts.js";
import { controlAccess, createHttpApi } from "./api.js";
import { deploymentCatalog } from "./catalog.js";
import { createExports, createQueries } from "./exports.js";
import { functionFactory } from "./functions.js";
import { networkOf } from "./network.js";
import type { Parts } from "./parts.js";
import { createStateMachine } from "./state-machine.js";
import { createStorage } from "./storage.js";
import { createFinalizer, createRunSchedules } from "./triggers.js";
import { createWorkers } from "./workers.js";

export interface BrainproofProps {
  /** The settings file. Default: `brainproof.yaml`, if there is one. */
  readonly config?: string;
  /** For a private brain: where the functions that call it run. It replaces `deployment.vpc`. */
  readonly vpc?: IVpc;
  readonly vpcSubnets?: SubnetSelection;
  /** Default: one new group. */
  readonly securityGroups?: ISecurityGroup[];
}

function createOperatorPolicy(parts: Parts, machine: StateMachine, api: HttpApi): ManagedPolicy {
  const { scope, storage } = parts;
  const stack = Stack.of(scope);
  const routes = stack.formatArn({ service: "execute-api", resource: api.apiId, resourceName: "*" });
  const policy = new ManagedPolicy(scope, "OperatorPolicy", {
    statements: [
      ...controlAccess(parts, machine),
      // `sql` reads exports; `rescore` and `replay` carry out their runs on the operator's machine.
      ...storeAccess(storage, { reads: [PREFIXES.exports], changes: ["attempt", "reps", "tally", "counter", "case"] }),
      ...allow(["cloudformation:DescribeStacks"], [stack.stackId]),
      ...allow(["execute-api:Invoke"], [routes]),
    ],
  });
  acknowledge(policy, "IAM5", "Wildcards stand for the keys under one prefix, and this stack's executions and routes.");
  return policy;
}

/** brainproof on AWS: the state machine, its store, the HTTP API, schedules, alerts and exports. One to a stack. */
export class Brainproof extends Construct {
  readonly api: HttpApi;
  readonly stateMachine: StateMachine;
  readonly bucket: Bucket;
  readonly table: Table;
  readonly topic: Topic;
  /** What a person or a pipeline needs for `--stack` and the API. It is attached to nobody. */
  readonly operatorPolicy: ManagedPolicy;
  /** The functions that call the brain, for further grants. */
  readonly brainClients: Lambda[];
  /** Their security groups, to let into the brain's. Empty without a VPC. */
  readonly securityGroups: ISecurityGroup[];

  constructor(scope: Construct, id: string, props: BrainproofProps = {}) {
    super(scope, id);
    // The CDK drops the Map's result writer without this flag, which the user's app may not have.
    this.node.setContext("@aws-cdk/aws-stepfunctions:useDistributedMapResultWriterV2", true);
    const config = loadConfig({ file: props.config });
    const settings = config.settings.deployment;
    const catalog = deploymentCatalog(config, (text) => Annotations.of(this).addWarningV2("brainproof:case", text));
    const storage = createStorage(this, settings, catalog);
    const alerts = createAlerts(this, settings);
    const parts = {
      scope: this,
      settings,
      catalog,
      storage,
      alerts,
      createFunction: functionFactory(this, settings, storage),
    };
    const network = networkOf(this, props, settings);
    const workers = createWorkers(parts, network);

    this.stateMachine = createStateMachine(parts, workers);
    this.api = createHttpApi(parts, this.stateMachine);
    this.bucket = storage.bucket;
    this.table = storage.table;
    this.topic = alerts.topic;
    this.operatorPolicy = createOperatorPolicy(parts, this.stateMachine, this.api);
    this.brainClients = [workers.plan, workers.ingest, workers.query, workers["clean-up"], workers.sweep];
    this.securityGroups = network?.securityGroups ?? [];
    createFinalizer(parts, this.stateMachine);
    createRunSchedules(parts, this.stateMachine, config.settings.schedules);
    createExports(parts);

    const { region, urlSuffix } = Stack.of(this);
    const outputs: Outputs = {
      ApiUrl: `https://${this.api.apiId}.execute-api.${region}.${urlSuffix}`,
      StateMachineArn: this.stateMachine.stateMachineArn,
      Bucket: this.bucket.bucketName,
      TableArn: this.table.tableArn,
      CatalogUri: storage.catalog.s3ObjectUrl,
      TopicArn: this.topic.topicArn,
      AthenaWorkGroup: createQueries(parts),
      OperatorPolicyArn: this.operatorPolicy.managedPolicyArn,
    };
    for (const name of Object.keys(OUTPUTS) as (keyof Outputs)[])
      new CfnOutput(this, `${name}Output`, { key: outputKey(name), value: outputs[name], description: OUTPUTS[name] });
  }
}
