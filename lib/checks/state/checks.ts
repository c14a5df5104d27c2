import type { History } from "../../contract/history.js";
import { counted, excerpt } from "../../system/plain-text.js";
import type { CheckResult } from "../check-result.js";
import { kindOf, type Violation } from "./rules.js";

/** A check for each kind of violation, by its first. Its critical failure is the kind. With none, one check that passed. */
export function checksOfViolations(violations: Violation[], history: History): CheckResult[] {
  const common = { dimension: "retrieval_tool_use", cause: "brain" } as const;
  if (!violations.length) {
    const calls = history.filter(({ by, operation }) => operation && (by === "script" || by === "control"));
    const expected = `replies that the promises allow, to ${counted(calls.length, "call")}`;
    return [{ ...common, name: "promises", passed: true, subject: "the history", expected, found: expected }];
  }
  const firsts = new Map(violations.toReversed().map((violation) => [kindOf(violation), violation]));
  return violations
    .filter((violation) => firsts.get(kindOf(violation)) === violation)
    .map((violation) => {
      const { rule, promise, manner, expected, found, event, about } = violation;
      const { tool, subject } = history.find(({ id }) => id === event) ?? {};
      const call = `${tool}${subject ? ` ${JSON.stringify(subject.length > 120 ? excerpt(subject, 120) : subject)}` : ""}`;
      return {
        ...{ ...common, name: rule, passed: false, expected, found, manner, event, promise, about },
        ...{ subject: call, critical: kindOf(violation) },
      };
    });
}
