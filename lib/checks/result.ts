import type { Cause, RepRecord } from "../store/records.js";
import { excerpt } from "../system/plain-text.js";
import type { Attribution } from "./answers/cause.js";
import type { JudgeResult } from "./answers/judge-reply.js";
import { type Check, describeFailure } from "./check.js";
import { scoreChecks, scoreJudged } from "./score.js";

/** The part of a repetition's record that scoring decides. */
export type Result = Pick<
  RepRecord,
  "outcome" | "score" | "sub_scores" | "critical_failures" | "cause" | "reason" | "expected" | "found"
>;

const unscored = { score: null, sub_scores: {}, critical_failures: [], expected: null, found: null };

export const errorResult = (cause: Cause, reason: string): Result => ({ ...unscored, outcome: "error", cause, reason });
export const skippedResult = (reason: string): Result => ({ ...unscored, outcome: "skipped", cause: null, reason });

const criticalOf = (failed: Check[], more: string[] = []): string[] => [
  ...new Set([...failed.flatMap((check) => check.critical ?? []), ...more]),
];

/** Without a judge, any failed check fails the repetition, and the score only describes it. */
export function checkedResult(checks: Check[]): Result {
  const failed = checks.filter((check) => !check.passed);
  const [first] = failed;
  const base = { ...scoreChecks(checks), critical_failures: criticalOf(failed) };
  if (!first)
    return { ...base, outcome: "pass", cause: null, reason: "Every check passed.", expected: null, found: null };
  const { cause = "undetermined", expected, found } = first;
  return { ...base, outcome: "fail", cause, reason: describeFailure(first), expected, found };
}

export interface Judged {
  checks: Check[];
  /** Absent when the judge gave no usable verdict, which matters only if every check passed. */
  judge: JudgeResult | undefined;
  threshold: number;
  attribute(): Attribution;
}

/** A pass needs every check, no critical failure, and the threshold. The sum is made here, never by the judge. */
export function judgedResult({ checks, judge, threshold, attribute }: Judged): Result {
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
  const certain = failed.find((check) => check.cause);
  if (certain) return { ...checkedResult([certain]), ...base };

  const { cause, why, ...shown } = attribute();
  const { expected, found } = cause === "brain" ? { ...failed[0], ...shown } : { ...shown, ...failed[0] };
  const objection = base.critical_failures.length
    ? `reported ${base.critical_failures.join(", ")}`
    : `gave ${scored.score}, below ${threshold}`;
  const what = failed[0]
    ? describeFailure(failed[0])
    : `The judge ${objection}: "${excerpt(judge?.rationale ?? "", 200)}".`;
  const reason = cause === "brain" ? why : `${what} ${why}`;
  return { ...base, outcome: "fail", cause, reason, expected: expected ?? null, found: found ?? null };
}
