import type { History } from "../../contract/history.js";
import { counted, excerpt } from "../../system/plain-text.js";
import type { CheckResult } from "../check-result.js";
import { kindOf, type Violation } from "./rules.js";

const COMMON = { dimension: "retrieval_tool_use", cause: "brain" } as const;

/** A violation as a failed check. Its critical failure is its kind. */
export function checkOfViolation(violation: Violation, history: History): CheckResult {
  const { rule, promise, manner, expected, found, event, about } = violation;
  const { tool, subject } = history.find(({ id }) => id === event) ?? {};
  const call = `${tool}${subject ? ` ${JSON.stringify(subject.length > 120 ? excerpt(subject, 120) : subject)}` : ""}`;
  return {
    ...{ ...COMMON, name: rule, passed: false, expected, found, manner, event, promise, about },
    ...{ subject: call, critical: kindOf(violation) },
  };
}

/** A check for each kind of violation, by its first. With none, one check that passed. */
export function checksOfViolations(violations: Violation[], history: History): CheckResult[] {
  if (!violations.length) {
    const calls = history.filter(({ by, operation }) => operation && (by === "script" || by === "control"));
    const expected = `replies that the promises allow, to ${counted(calls.length, "call")}`;
    return [{ ...COMMON, name: "promises", passed: true, subject: "the history", expected, found: expected }];
  }
  const firsts = new Map(violations.toReversed().map((violation) => [kindOf(violation), violation]));
  return violations
    .filter((violation) => firsts.get(kindOf(violation)) === violation)
    .map((violation) => checkOfViolation(violation, history));
}
