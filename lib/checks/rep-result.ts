import { excerpt } from "../system/plain-text.js";
import type { Attribution } from "./answers/cause.js";
import type { JudgeResult } from "./answers/judge-reply.js";
import { type CheckResult, describeFailure } from "./check-result.js";
import { DIMENSIONS, type Dimension, RUBRIC } from "./rubric.js";

export interface Score {
  score: number;
  sub_scores: Record<Dimension, number | null>;
}

const byDimension = (points: (dimension: Dimension) => number | null): Score["sub_scores"] =>
  Object.fromEntries(DIMENSIONS.map((dimension) => [dimension, points(dimension)])) as Score["sub_scores"];

/** Rounds down, so that a failed check always shows; the margin absorbs binary fractions. */
const floor = (value: number, scale: number): number => Math.floor(value * scale + 1e-9) / scale;

function scaled(sub_scores: Score["sub_scores"]): Score {
  const assessed = DIMENSIONS.filter((dimension) => sub_scores[dimension] !== null);
  const points = assessed.reduce((sum, dimension) => sum + (sub_scores[dimension] ?? 0), 0);
  const most = assessed.reduce((sum, dimension) => sum + RUBRIC[dimension], 0);
  return { score: most ? floor((100 * points) / most, 10) : 0, sub_scores };
}

/** A dimension earns its share of passed checks. One without a check is `null`, and the score is scaled over the rest. */
export function scoreChecks(checks: CheckResult[]): Score {
  return scaled(
    byDimension((dimension) => {
      const own = checks.filter((check) => check.dimension === dimension);
      return own.length
        ? floor((RUBRIC[dimension] * own.filter((check) => check.passed).length) / own.length, 10)
        : null;
    }),
  );
}

/** The judge's points, less every dimension in which a check failed. */
export function scoreJudged(points: Record<Dimension, number>, checks: CheckResult[]): Score {
  const failed = new Set(checks.filter((check) => !check.passed).map((check) => check.dimension));
  return scaled(byDimension((dimension) => (failed.has(dimension) ? 0 : points[dimension])));
}

export const OUTCOMES = ["pass", "fail", "error", "skipped"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const CAUSES = ["brain", "agent", "undetermined", "generator", "judge", "infrastructure"] as const;
export type Cause = (typeof CAUSES)[number];

/** The part of a repetition's record that the checks and the judge decide. */
export interface RepResult {
  outcome: Outcome;
  score: number | null;
  sub_scores: Partial<Score["sub_scores"]>;
  critical_failures: string[];
  cause: Cause | null;
  reason: string;
  expected: string | null;
  found: string | null;
}

const unscored = { score: null, sub_scores: {}, critical_failures: [], expected: null, found: null };

export const errorResult = (cause: Cause, reason: string): RepResult => ({
  ...unscored,
  outcome: "error",
  cause,
  reason,
});
export const skippedResult = (reason: string): RepResult => ({ ...unscored, outcome: "skipped", cause: null, reason });

const criticalOf = (failed: CheckResult[], more: string[] = []): string[] => [
  ...new Set([...failed.flatMap((check) => check.critical ?? []), ...more]),
];

/** Without a judge, any failed check fails the repetition, and the score only describes it. */
export function checkedResult(checks: CheckResult[]): RepResult {
  const binding = checks.filter((check) => !check.waived);
  const failed = binding.filter((check) => !check.passed);
  const [first] = failed;
  const waived = checks.find((check) => check.waived)?.waived;
  if (!first && waived) return skippedResult(waived);
  const base = { ...scoreChecks(binding), critical_failures: criticalOf(failed) };
  if (!first)
    return { ...base, outcome: "pass", cause: null, reason: "Every check passed.", expected: null, found: null };
  const { cause = "undetermined", expected, found } = first;
  return { ...base, outcome: "fail", cause, reason: describeFailure(first), expected, found };
}

export interface Judged {
  checks: CheckResult[];
  /** Absent when the judge gave no usable verdict, which matters only if every check passed. */
  judge: JudgeResult | undefined;
  threshold: number;
  attribute(): Attribution;
}

/** A pass needs every check, no critical failure, and the threshold. The sum is made here, never by the judge. */
export function judgedResult({ checks, judge, threshold, attribute }: Judged): RepResult {
  const failed = checks.filter((check) => !check.passed);
  const scored = judge ? scoreJudged(judge.sub_scores, checks) : scoreChecks(checks);
  const base = { ...scored, critical_failures: criticalOf(failed, judge?.critical_failures) };
  if (judge && !failed.length && !base.critical_failures.length && scored.score >= threshold) {
    return {
      ...base,
      outcome: "pass",
      cause: null,
      reason: `The judge gave ${scored.score}, and no claim was refuted.`,
      expected: null,
      found: null,
    };
  }
  const certain = failed.find(({ cause }) => cause === "brain") ?? failed.find(({ cause }) => cause);
  if (certain) return { ...checkedResult([certain]), ...base };

  const { cause, why } = attribute();
  const { expected = null, found = null } = failed[0] ?? {};
  const objection = base.critical_failures.length
    ? `reported ${base.critical_failures.join(", ")}`
    : `gave ${scored.score}, below ${threshold}`;
  const what = failed[0]
    ? describeFailure(failed[0])
    : `The judge ${objection}: "${excerpt(judge?.rationale ?? "", 200)}".`;
  return { ...base, outcome: "fail", cause, reason: `${what} ${why}`, expected, found };
}
