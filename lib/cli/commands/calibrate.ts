import { readAwsSecret } from "../../config/aws-secret.js";
import { loadConfig } from "../../config/load.js";
import { modelName } from "../../config/model.js";
import { createSecrets } from "../../config/secret.js";
import { KINDS } from "../../diagnose/calibrate/answers.js";
import { CALIBRATION_DEFAULTS, type Calibration, calibrate, plannedAsks } from "../../diagnose/calibrate/calibrate.js";
import { ARMS, type ArmFigures, type Tally } from "../../diagnose/calibrate/figures.js";
import { resolveModel } from "../../engine/catalog.js";
import { checkBudget } from "../../engine/request.js";
import { UsageError } from "../../input/errors.js";
import { LIMITS } from "../../input/limits.js";
import { connectModel } from "../../models/connect.js";
import { table } from "../../report/table.js";
import { counted, excerpt } from "../../system/plain-text.js";
import { type DefineCommand, notify, print, printJson } from "../command.js";
import { EXIT, type ExitStatus } from "../exit-status.js";
import { wholeNumber } from "../flags.js";
import { onInterrupt } from "../interrupt.js";
import { withConfigFlag } from "../open-backend.js";
import { settingsFrom, withBudgetFlags, withThresholdFlag } from "../run-flags.js";

interface Flags {
  config?: string;
  samples?: number;
  asks?: number;
  json?: boolean;
}

/** The least time between two lines of progress. */
const LINE_MS = 2000;

const share = (count: number, of: number): string => (of ? `${count}/${of} (${Math.round((100 * count) / of)}%)` : "-");
const cell = ({ wrong, of, unscored }: Tally): string =>
  `${share(wrong, of)}${unscored ? `, ${unscored} unscored` : ""}`;

function calibrationText(calibration: Calibration): string {
  const { model, samples, asks, threshold, checks_alone, problems, mistakes, usage, stopped, done, planned } =
    calibration;
  const row = (name: string, figure: (arm: ArmFigures) => string, last = ""): string[] => [
    name,
    ...ARMS.map((arm) => figure(calibration[arm])),
    last,
  ];
  const [right, ...wrong] = KINDS;
  const missed = wrong.reduce((sum, kind) => sum + checks_alone[kind].wrong, 0);
  const rows = [
    ["", "with checks", "judge alone", "checks alone"],
    row("False failures", (arm) => cell(arm.false_failures), cell(checks_alone[right])),
    row("False passes", (arm) => cell(arm.false_passes), share(missed, wrong.length * samples)),
    ...wrong.map((kind) =>
      row(`  ${kind.replace("_", " ")}`, (arm) => cell(arm.by_kind[kind]), cell(checks_alone[kind])),
    ),
    row("Unusable replies", ({ replies }) => share(replies.unusable, replies.of)),
    row("Agrees with itself", ({ agreement }) => share(agreement.agreeing, agreement.of)),
    row("Mean score gap", ({ agreement }) => `${agreement.mean_score_gap ?? "-"}`),
  ];
  const slipped = mistakes.filter(({ arm }) => arm === "with_checks");
  const cost = usage.cost === null ? "" : `, $${usage.cost.toFixed(2)}`;
  return [
    `${model}: ${counted(samples, "answer")} of each kind, ${counted(asks, "ask")} each, a pass from ${threshold}`,
    `\n${table(rows)}\n`,
    ...slipped.map(
      ({ kind, wording, outcome, rationale }) =>
        `False ${outcome === "pass" ? "pass" : "failure"} with checks, ${kind}/${wording}: "${excerpt(rationale ?? "", 100)}"`,
    ),
    ...Object.entries(problems)
      .slice(0, 5)
      .map(([problem, times]) => `No verdict in ${counted(times, "ask")}: ${excerpt(problem)}`),
    `Tokens: ${usage.input} in, ${usage.output} out${usage.estimated ? " (estimated)" : ""}${cost}`,
    ...(stopped ? [`Ended after ${done} of ${planned} asks, because ${stopped}.`] : []),
  ].join("\n");
}

/** By the verdicts that a run would record. */
function exitStatusOf({ with_checks: { false_passes, false_failures }, stopped }: Calibration): ExitStatus {
  if (false_passes.wrong || false_failures.wrong) return EXIT.failed;
  return stopped || false_passes.unscored || false_failures.unscored ? EXIT.inconclusive : EXIT.passed;
}

export const define: DefineCommand = (command, exit) => {
  const defaults = CALIBRATION_DEFAULTS;
  command
    .option("--model <model>", "the judge: PROVIDER:ID or a configured name (default: that of the settings file)")
    .option("--model-url <url>", "the model's base address")
    .option("--samples <n>", `answers of each kind (default: ${defaults.samples})`, wholeNumber(1, 1000))
    .option(
      "--asks <n>",
      `asks about each, with the checks and without (default: ${defaults.asks})`,
      wholeNumber(1, 20),
    )
    .option("--seed <text>", `fixes the documents and the answers (default: ${defaults.seed})`)
    .option("--concurrency <n>", `asks at once (default: ${defaults.concurrency})`, wholeNumber(1, LIMITS.concurrency));
  withConfigFlag(withBudgetFlags(withThresholdFlag(command)))
    .option("--json", "print the figures as JSON")
    .action(async (flags: Flags) => {
      const config = loadConfig({ file: flags.config });
      const { run, prices } = config.settings;
      const {
        model: name = run.judge_model ?? run.model,
        model_url,
        seed,
        concurrency,
        ...chosen
      } = settingsFrom(flags);
      const { threshold, max_tokens, max_cost } = { ...run, ...chosen };
      if (!name || name === "none") throw new UsageError("name the judge to measure, as in --model PROVIDER:ID");
      const judge = resolveModel(name, config, model_url);
      const budget = { max_tokens, max_cost };
      checkBudget(budget, { models: { judge }, prices });
      const model = await connectModel(judge, createSecrets({ readAwsSecret }));

      const controller = new AbortController();
      const stopListening = onInterrupt(() => controller.abort());
      let lastLine = Date.now();
      notify(`Calibrating ${model.name}: ${counted(plannedAsks(flags), "ask")}`);
      const calibration = await calibrate(model, {
        ...{ samples: flags.samples, asks: flags.asks, seed, concurrency, threshold, budget },
        price: prices[modelName(judge)],
        signal: controller.signal,
        onProgress(done, planned) {
          if (Date.now() - lastLine < LINE_MS) return;
          lastLine = Date.now();
          notify(`${done}/${planned}`);
        },
      }).finally(stopListening);
      if (flags.json) printJson(calibration);
      else print(calibrationText(calibration));
      exit(exitStatusOf(calibration));
    });
};
