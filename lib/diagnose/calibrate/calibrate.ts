import { setMaxListeners } from "node:events";
import pMap from "p-map";
import { attribute } from "../../checks/answers/cause.js";
import type { CheckResult } from "../../checks/check-result.js";
import { judgedResult, type RepResult } from "../../checks/rep-result.js";
import type { Price } from "../../config/model.js";
import { RUN_DEFAULTS } from "../../config/run-settings.js";
import type { RunRequest } from "../../engine/artifacts.js";
import { type Model, ModelError, type Usage } from "../../models/model.js";
import { addUsage, chargedUsage, costOf, type Spending } from "../../models/usage.js";
import { FORMAT } from "../../store/format.js";
import { askJudge } from "../../workloads/agent/ask-judge.js";
import { KINDS, type Kind } from "./answers.js";
import { ARMS, type Arm, type ArmFigures, type Asking, byKind, figuresOf, isMistake, type Tally } from "./figures.js";
import { type Sample, samplesOf } from "./samples.js";

/** Twelve samples give each wording of each kind both sorts of ground truth, equally often. */
export const CALIBRATION_DEFAULTS = { samples: 12, asks: 2, seed: "calibrate", concurrency: 4 } as const;

export interface CalibrationOptions {
  /** Answers of each kind. */
  samples?: number;
  /** How often the judge is asked about each, with the checks and again without. */
  asks?: number;
  seed?: string;
  threshold?: number;
  concurrency?: number;
  price?: Price;
  budget?: RunRequest["budget"];
  /** Ends the measurement. What was measured until then is returned. */
  signal?: AbortSignal;
  onProgress?(done: number, planned: number): void;
}

export interface Mistake extends Pick<Asking, "arm" | "outcome"> {
  kind: Kind;
  wording: string;
  question: string;
  correct_answer: string;
  reply: string | null;
  score: number | null;
  rationale: string | null;
}

export interface Calibration extends Record<Arm, ArmFigures> {
  format: number;
  model: string;
  seed: string;
  samples: number;
  asks: number;
  threshold: number;
  planned: number;
  done: number;
  /** Why it ended early, if it did. */
  stopped: string | null;
  /** What the checks make of each answer, whatever the judge says: a pass is one that none of them fails. */
  checks_alone: Record<Kind, Tally>;
  /** Why asks gave no verdict, with how often. */
  problems: Record<string, number>;
  /** The first mistake of each wording in each arm. */
  mistakes: Mistake[];
  /** `estimated`: the provider did not report every call's tokens. */
  usage: Spending & { estimated: boolean };
}

export const plannedAsks = ({
  samples = CALIBRATION_DEFAULTS.samples,
  asks = CALIBRATION_DEFAULTS.asks,
}: CalibrationOptions): number => KINDS.length * samples * asks * ARMS.length;

/** Asks as a run's judge step does, and decides as it does. */
async function ask(model: Model, sample: Sample, arm: Arm, threshold: number): Promise<Omit<Asking, "replies">> {
  const checks = arm === "with_checks";
  const examined = checks ? sample.examined : { ...sample.examined, checks: [], verdicts: [] };
  const read = await askJudge(model, { testCase: sample.testCase, corpus: examined.corpus, rep: 1 }, [examined], {
    checks,
  });
  const judge = "value" in read ? read.value : undefined;
  const decide = (applied: CheckResult[]): RepResult =>
    judgedResult({ checks: applied, judge, threshold, attribute: () => attribute([examined]) });
  if ("problems" in read) {
    const outcome = examined.checks.every(({ passed }) => passed) ? "error" : "fail";
    return { sample, arm, outcome, problem: read.problems[0] };
  }
  const { outcome, score } = decide([]);
  const own = { passed: outcome === "pass", score: score ?? 0, rationale: read.value.rationale };
  return { sample, arm, outcome: decide(examined.checks).outcome === "pass" ? "pass" : "fail", own };
}

function checksAlone(samples: Sample[]): Record<Kind, Tally> {
  return byKind((kind) => {
    const own = samples.filter((sample) => sample.kind === kind);
    const passed = own.filter(({ examined }) => examined.checks.every((check) => check.passed)).length;
    return { wrong: kind === "right" ? own.length - passed : passed, of: own.length, unscored: 0 };
  });
}

function mistakesOf(askings: Asking[]): Mistake[] {
  const first = new Map<string, Mistake>();
  for (const { sample, arm, outcome, own } of askings.filter(isMistake)) {
    const { kind, wording, examined } = sample;
    const key = `${arm} ${kind} ${wording}`;
    const { text: question, correct_answer } = examined.question;
    const shown = { question, correct_answer, reply: examined.turn.reply };
    const verdict = { score: own?.score ?? null, rationale: own?.rationale ?? null };
    if (!first.has(key)) first.set(key, { arm, kind, wording, outcome, ...shown, ...verdict });
  }
  return [...first.values()];
}

/** Measures a judge on answers whose verdict is known by construction. No brain is contacted and nothing is stored. */
export async function calibrate(model: Model, options: CalibrationOptions = {}): Promise<Calibration> {
  const { samples = CALIBRATION_DEFAULTS.samples, asks = CALIBRATION_DEFAULTS.asks, price, onProgress } = options;
  const { seed = CALIBRATION_DEFAULTS.seed, concurrency = CALIBRATION_DEFAULTS.concurrency } = options;
  const { threshold = RUN_DEFAULTS.threshold, budget: { max_tokens, max_cost } = {} } = options;
  const signal = options.signal && AbortSignal.any([options.signal]);
  if (signal) setMaxListeners(0, signal);
  const all = samplesOf(seed, samples);
  const tasks = all.flatMap((sample) => ARMS.flatMap((arm) => Array.from({ length: asks }, () => ({ sample, arm }))));
  let used: Usage = { input: 0, output: 0 };
  let estimated = false;
  let stopped: string | undefined;
  let done = 0;

  function reasonToStop(): string | undefined {
    if (signal?.aborted) return "it was interrupted";
    if (max_tokens && used.input + used.output >= max_tokens) return `it reached its budget of ${max_tokens} tokens`;
    return max_cost && (costOf(used, price) ?? 0) >= max_cost ? `it reached its budget of $${max_cost}` : undefined;
  }

  async function measure({ sample, arm }: (typeof tasks)[number]): Promise<Asking[]> {
    stopped ??= reasonToStop();
    if (stopped) return [];
    let replies = 0;
    const complete: Model["complete"] = async (request) => {
      const reply = await model.complete({ ...request, signal });
      used = addUsage(used, chargedUsage(request.messages, reply));
      estimated ||= !reply.usage;
      replies++;
      return reply;
    };
    const asked = await ask({ name: model.name, complete }, sample, arm, threshold).catch((error: unknown) => {
      if (signal?.aborted) stopped ??= reasonToStop();
      else if (!(error instanceof ModelError)) throw error;
      else if (error.lasting) stopped ??= error.message;
      else return { sample, arm, outcome: "error" as const, problem: error.message };
      return undefined;
    });
    if (!asked) return [];
    done++;
    onProgress?.(done, tasks.length);
    return [{ ...asked, replies }];
  }

  const askings = (await pMap(tasks, measure, { concurrency })).flat();
  const inArm = (arm: Arm): ArmFigures => figuresOf(askings.filter((each) => each.arm === arm));
  const problems = new Map<string, number>();
  for (const { problem } of askings) if (problem) problems.set(problem, (problems.get(problem) ?? 0) + 1);
  return {
    format: FORMAT,
    model: model.name,
    ...{ seed, samples, asks, threshold, planned: tasks.length, done, stopped: stopped ?? null },
    with_checks: inArm("with_checks"),
    judge_alone: inArm("judge_alone"),
    checks_alone: checksAlone(all),
    problems: Object.fromEntries(problems),
    mistakes: mistakesOf(askings),
    usage: { ...used, cost: costOf(used, price), estimated },
  };
}
