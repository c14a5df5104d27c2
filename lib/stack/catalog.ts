import { isStarted } from "../adapters/connect-schema.js";
import type { Target } from "../adapters/profile.js";
import { resolveTarget } from "../adapters/resolve.js";
import { loadConfiguredCases } from "../cases/load.js";
import type { Warn } from "../cases/parse.js";
import type { Config } from "../config/load.js";
import type { ModelSpec } from "../config/model.js";
import { type Secret, secretSchema } from "../config/secret.js";
import { modelNamesOf, resolveModel } from "../engine/catalog.js";
import { buildRequest, type Catalog } from "../engine/request.js";
import { UsageError } from "../input/errors.js";
import type { Path } from "../input/tidy.js";
import { locatedAt } from "../input/yaml-source.js";
import { PROVIDER_TABLE } from "../models/providers/index.js";

export function secretsOfTarget({ connect: { url, headers = {}, auth = {} } }: Target): Secret[] {
  const values = [url, ...Object.values(headers), auth.bearer, auth.oauth?.client_id, auth.oauth?.client_secret];
  return values.flatMap((value) => secretSchema.safeParse(value).data ?? []);
}

function checkSecrets(secrets: Secret[]): void {
  const local = secrets.find((secret) => !secret.aws_secret);
  if (local)
    throw new UsageError(
      `a function has no variable ${local.env}; add "aws_secret", a Secrets Manager secret, beside "env"`,
    );
}

function deployable(target: Target): Target {
  if (!target.connect.url || isStarted(target.connect)) {
    throw new UsageError(
      `the target "${target.name}" is ${target.connect.module ? "a module" : target.connect.url ? "a program that we start" : "a program on stdio"}, which Lambda cannot keep alive between steps; give it a "url", or list the targets to deploy in "deployment.targets"`,
    );
  }
  checkSecrets(secretsOfTarget(target));
  return target;
}

function callable(model: ModelSpec): ModelSpec {
  if (!model.api_key && !PROVIDER_TABLE[model.provider].keyless)
    throw new UsageError(`a deployed ${model.provider} model needs "api_key: {aws_secret: NAME}"`);
  checkSecrets(model.api_key ? [model.api_key] : []);
  return model;
}

/** All that the deployment can run. Whatever would fail later in the cloud is refused here, with its line. */
export function deploymentCatalog(config: Config, warn?: Warn): Catalog {
  const { targets, models, prices, run, deployment, schedules } = config.settings;
  const at = <T>(path: Path, work: () => T): T => locatedAt(config.source, path, work);
  /** Where a name is defined, or else where it is first used. */
  const placeOf = (section: "targets" | "models", name: string): Path => {
    if (Object.hasOwn(config.settings[section], name)) return [section, name];
    return deployment[section] ? ["deployment", section] : ["run"];
  };

  const targetNames = deployment.targets ?? [
    ...new Set([...Object.keys(targets), ...(run.target ? [run.target] : [])]),
  ];
  const modelNames = deployment.models ?? [...new Set([...Object.keys(models), ...modelNamesOf(run)])];
  // The default target may be one for the developer's own machine.
  const onlyTarget = targetNames.length === 1 ? targetNames[0] : undefined;
  const target = run.target && targetNames.includes(run.target) ? run.target : onlyTarget;
  const catalog: Catalog = {
    cases: loadConfiguredCases(config, warn),
    targets: Object.fromEntries(
      targetNames.map((name) => [name, at(placeOf("targets", name), () => deployable(resolveTarget(name, config)))]),
    ),
    models: Object.fromEntries(
      modelNames.map((name) => [name, at(placeOf("models", name), () => callable(resolveModel(name, config)))]),
    ),
    prices,
    defaults: { ...run, target },
  };
  const withCode = catalog.cases.find((each) => each.checks);
  if (withCode)
    throw new UsageError(
      `${withCode.file}: a case with "checks" of its own runs only on this machine, and cannot be deployed`,
    );
  if (targetNames.length) at(["run"], () => buildRequest(catalog, { target: target ?? targetNames[0] }));
  for (const [name, schedule] of Object.entries(schedules)) {
    at(["schedules", name], () => {
      if (targetNames.length && !target && !schedule.run.target)
        throw new UsageError(`"run.target" is missing; choose from ${targetNames.join(", ")}`);
      buildRequest(catalog, schedule.run);
    });
  }
  return catalog;
}
