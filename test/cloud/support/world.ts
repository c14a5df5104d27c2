import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CreateSecretCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { DescribeExecutionCommand, SFNClient } from "@aws-sdk/client-sfn";
import { expect, vi } from "vitest";
import { stringify } from "yaml";
import { executionName } from "../../../lib/aws/executions.js";
import { tableNameOf } from "../../../lib/aws/outputs.js";
import { eachRep } from "../../../lib/store/access.js";
import { openAwsStore } from "../../../lib/store/aws/open.js";
import { sumOf } from "../../../lib/store/records.js";
import { packagePath } from "../../../lib/system/package.js";
import { brainproof } from "../../support/cli.js";
import { startModelServer } from "../../support/model-server.js";
import { startBrain } from "../../support/test-brain.js";
import { deploy, STACK } from "./deploy.js";
import { startMoto } from "./moto.js";

export const SECRETS = { brain: "brain-token-0123456789", model: "model-key-0123456789" };
export const BUNDLED = ["verified/VRF-001", "needle_haystack/NIH-002", "deduplication/DDP-002"];

const smallCase = (test_id, count) => ({
  ...{ schema_version: "1.1", test_id, category: "test", repetitions: 1 },
  documents: [
    { id: "D", count, content: "The pump {{canary.each}} delivers {{number.each}} litres." },
    { id: "A", content: "The engine {{canary}} runs at 4400 RPM." },
  ],
  script: [{ search: "{{canary}}", expect: { first: "A" } }],
  questions: [{ ask: "How fast does {{canary}} run?", answer: "4400 RPM", sources: ["A"], must_say: ["4400"] }],
});

const settingsFor = (brain, model) => ({
  cases: [...BUNDLED.map((name) => packagePath("cases", `${name}.yaml`)), "small.yaml", "many.yaml"],
  targets: {
    brain: { connect: { url: brain.url, auth: { bearer: { aws_secret: "brain" } } }, index_wait_s: 30 },
    impatient: { connect: { url: brain.url }, index_wait_s: 0 },
    gone: "http://127.0.0.1:4/mcp",
  },
  models: { honest: { provider: "openai-compatible", id: "test", url: model.url, api_key: { aws_secret: "model" } } },
  run: { target: "brain", concurrency: 2 },
  schedules: {
    nightly: {
      ...{ cron: "0 6 ? * MON-FRI *", time_zone: "Europe/Berlin" },
      run: { cases: ["VRF-001", "NIH-002", "DDP-002"], model: "honest", reps: 1, seed: "one" },
    },
  },
});

export const until = (condition) => vi.waitUntil(condition, { timeout: 180_000, interval: 300 });

/** A deployment on moto, with a brain and a model on loopback. `quirks` replaces methods of the brain at any time. */
export async function startWorld(closers) {
  const dir = mkdtempSync(join(tmpdir(), "brainproof-test-"));
  closers.push(() => rmSync(dir, { recursive: true, force: true }));
  const quirks = {};
  const switchable = (healthy) =>
    Object.fromEntries(Object.keys(healthy).map((name) => [name, (args) => (quirks[name] ?? healthy[name])(args)]));
  const [moto, brain, model] = [await startMoto(), await startBrain(switchable), await startModelServer()];
  closers.push(moto.close, brain.close, model.close);
  const files = { small: smallCase("SMALL", 1), many: smallCase("MANY", 7), brainproof: settingsFor(brain, model) };
  for (const [name, value] of Object.entries(files)) writeFileSync(join(dir, `${name}.yaml`), stringify(value));
  for (const [Name, SecretString] of Object.entries(SECRETS))
    await new SecretsManagerClient().send(new CreateSecretCommand({ Name, SecretString }));

  const cloud = await deploy(moto, dir);
  const { outputs, lambdas } = cloud;
  const store = openAwsStore({ bucket: outputs.Bucket, table: tableNameOf(outputs.TableArn) });
  closers.push(lambdas.close, store.close);
  const sfn = new SFNClient();
  const executionArn = (run, purpose = "work") =>
    `${outputs.StateMachineArn.replace(":stateMachine:", ":execution:")}:${executionName(run, purpose)}`;
  const sent = (action) => cloud.calls.filter((call) => call.action === action).map(({ body }) => `${body}`);

  /** A request as API Gateway hands it to the API's function. */
  async function api(method, rawPath, body?, headers = {}) {
    const { result, error } = await lambdas.run("api", {
      ...{ version: "2.0", rawPath, rawQueryString: "", body: body && JSON.stringify(body), isBase64Encoded: false },
      headers: { host: "api.test", ...(body && { "content-type": "application/json" }), ...headers },
      requestContext: { domainName: "api.test", http: { method, path: rawPath } },
    });
    expect(error).toBeUndefined();
    return { status: result.statusCode, body: JSON.parse(result.body) };
  }

  /** Waits until an execution of the run's latest epoch has ended. */
  async function statusOf(run_id, purpose) {
    const asked = new DescribeExecutionCommand({ executionArn: executionArn(await store.getRun(run_id), purpose) });
    return until(() => sfn.send(asked).then(({ status }) => status !== "RUNNING" && status));
  }

  /** Waits for the run's execution, and checks what must hold however it went. */
  async function ended(run_id, purpose = "work") {
    const status = await statusOf(run_id, purpose);
    const run = await store.getRun(run_id);
    const reps = [];
    for await (const rep of eachRep(store, run_id)) reps.push(rep);
    expect(cloud.calls.filter((call) => !call.allowed).map(({ by, needs }) => ({ by, needs }))).toEqual([]);
    expect([status, run.status]).toEqual(["SUCCEEDED", expect.not.stringMatching("running")]);
    expect([reps.length, sumOf(run.totals)]).toEqual([run.planned, run.planned]);
    expect(brain.held().filter((id) => id.includes(run_id))).toEqual([]);
    return { ...run, reps };
  }

  async function start(settings) {
    const { status, body } = await api("POST", "/v1/runs", { cases: ["SMALL"], ...settings });
    expect({ status, error: body.error }).toEqual({ status: 202 });
    return body.run_id;
  }

  return Object.assign(cloud, {
    ...{ dir, moto, brain, model, quirks, store, sfn, executionArn, api, statusOf, ended, start },
    run: async (settings = {}) => ended(await start(settings)),
    cli: (...args) =>
      brainproof([...args, "--stack", STACK], { cwd: tmpdir(), env: { AWS_ACCESS_KEY_ID: "as-operator" } }),
    invoked: (name, run_id) => lambdas.invocations.filter((each) => each.name === name && each.event.run_id === run_id),
    alerts: (about) =>
      sent("sns:Publish")
        .map((body) => Object.fromEntries(new URLSearchParams(body)))
        .filter(({ Message }) => Message.includes(about)),
    events: (run_id) =>
      sent("events:PutEvents")
        .map((body) => JSON.parse(JSON.parse(body).Entries[0].Detail))
        .filter((detail) => detail.run_id === run_id),
    /** Invokes a schedule's target with the schedule's own input, as EventBridge Scheduler would. */
    fire(name, time = "2026-12-25T05:00:00Z") {
      const { Target } = cloud.resources("AWS::Scheduler::Schedule").find((each) => each.Description.endsWith(name));
      return lambdas.run(
        cloud.functionAt(Target.Arn),
        JSON.parse(Target.Input.replace("<aws.scheduler.scheduled-time>", time)),
      );
    },
    /** Invokes the target of the rule for a source's events, which moto does not send. */
    emit(source, detail) {
      const { Targets } = cloud.resources("AWS::Events::Rule").find((each) => each.EventPattern.source[0] === source);
      return lambdas.run(cloud.functionAt(Targets[0].Arn), { source, detail });
    },
    heal() {
      for (const name of Object.keys(quirks)) delete quirks[name];
      lambdas.faults = {};
      cloud.outage = undefined;
    },
  });
}
