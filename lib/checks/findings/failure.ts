import type { Event, History } from "../../contract/history.js";
import { isWrite, takesDocument } from "../../contract/operations/index.js";
import type { CheckResult } from "../check-result.js";
import { type Corpus, canariesOf } from "../corpus.js";
import { checkOfViolation } from "../state/checks.js";
import type { Promises } from "../state/document.js";
import { violationsIn } from "../state/expected-state.js";
import { gistOf } from "../state/refusals.js";
import { isRule, RULES, type Rule, type Violation } from "../state/rules.js";
import { differenceOf } from "../state/text.js";

/** A repetition that failed with cause `brain`. */
export interface Failure {
  test_id: string;
  rep: number;
  reason: string;
  checks: CheckResult[];
  /** Absent if it is damaged. */
  corpus?: Corpus;
  /** Its ingest and its queries. */
  history: History;
  /** Of its case: the promises that it tests, and whether its documents are sent at once. */
  promises?: number[];
  parallel_ingest?: boolean;
}

/** The history as the expected state reads it, in which every read counts, whoever made it. */
export function wholeHistory({ history, parallel_ingest }: Pick<Failure, "history" | "parallel_ingest">): History {
  return history.flatMap((event): Event[] => {
    if (event.by === "health" || event.invalid) return [];
    if (event.by === "script" || event.lifecycle) return [event];
    const isTogether = parallel_ingest && event.by === "harness" && event.operation === "ingest";
    return [isTogether ? { ...event, by: "script", index: -1 } : { ...event, by: "control" }];
  });
}

const ABSENCES: Record<string, Rule> = { fetch: "lost", list: "lost", pack: "evidence-missing", verify: "uncited" };

const BY_CHECK: Record<string, Rule> = {
  ...{ first: "misranked", only: "unrelated", empty: "unrelated", at_most: "over-limit", unique: "repeated" },
  ...{ content: "text-changed", verbatim: "text-changed", title: "title-changed", version: "wrong-version" },
  ...{ tags: "tags-changed", metadata: "metadata-changed", within_budget: "over-budget" },
  ...{
    status: "wrong-verdict",
    status_not: "wrong-verdict",
    confidence: "wrong-verdict",
    unsupported: "wrong-verdict",
  },
};

/** The rule that a script's check stands for, where the expected state has no objection of its own. */
function ruleOf({ name, manner }: CheckResult, event?: Event): Rule | undefined {
  if (event?.outcome === "refused") return "refused";
  if (event?.operation === "ingest" && ["duplicate", "stored"].includes(name))
    return event.result.duplicate ? "duplicate-false" : "duplicate-missed";
  const isAbsent = ["returns", "at_least", "shown"].includes(name) || manner === "absent" || manner === "true false";
  return isAbsent ? event && (ABSENCES[`${event.operation}`] ?? "not-found") : BY_CHECK[name];
}

function changeIn(event?: Event, corpus?: Corpus): string | undefined {
  for (const { id, text } of event?.result.items ?? []) {
    const given = corpus?.documents.findLast(({ source_id }) => source_id === id)?.content;
    if (given !== undefined && text !== undefined && text !== given) return differenceOf(given, text);
  }
  return undefined;
}

/** A case may expect more than the contract promises. So one that names no promise breaks none. */
function asViolation(check: CheckResult, event: Event | undefined, { promises = [], corpus }: Failure): CheckResult {
  const rule = ruleOf(check, event);
  const [only, second] = promises;
  const promise = second === undefined ? only : rule && RULES[rule][0];
  return {
    ...check,
    name: rule ?? check.name,
    promise,
    about: takesDocument(event?.operation ?? "list") ? event?.subject : undefined,
    manner: event?.error ? gistOf(event.error) : rule === "text-changed" ? changeIn(event, corpus) : undefined,
  };
}

/**
 * A script waits for the index in its own way, so any read but one that failed a check may have come too early. Where the
 * target has a lag, only the writes and those reads are looked at, and they have had their time.
 */
function violationsOf({ corpus, checks }: Failure, history: History, promises: Promises): Violation[] {
  const failed = new Set(checks.flatMap(({ passed, event }) => (passed ? [] : (event ?? []))));
  if (!corpus) return [];
  if (!promises.waitMs || !failed.size) return violationsIn(history, promises, canariesOf(corpus));
  const last = history.findLastIndex(({ id }) => failed.has(id));
  const isIngest = history[last]?.by !== "script";
  const timely = history.filter(
    ({ id, operation }, index) => isWrite(operation) || failed.has(id) || (isIngest && index > last),
  );
  return violationsIn(timely, { ...promises, waitMs: 0 }, canariesOf(corpus));
}

/**
 * What the first failure of a repetition comes down to: a violation at the failed call, or else an earlier one about a
 * document that the call concerns. Nothing for a failure that rests on no check and no violation.
 */
export function firstViolation(failure: Failure, promises: Promises): CheckResult | undefined {
  const check = failure.checks.find(({ passed, waived, cause }) => !passed && !waived && cause === "brain");
  if (check && isRule(check.name)) return check;
  const history = wholeHistory(failure);
  const violations = violationsOf(failure, history, promises);
  const event = history.find(({ id }) => id === check?.event);
  if (!check || !event)
    return violations[0] ? checkOfViolation(violations[0], history) : check && asViolation(check, event, failure);

  const named = `${check.subject} ${check.expected} ${check.found}`.split(/[\s",]+/);
  const concerned = new Set([event.subject, ...named, ...event.result.items.map(({ id }) => id)]);
  const violation =
    violations.find((each) => each.event === event.id) ?? violations.find(({ about }) => about && concerned.has(about));
  const own = asViolation(check, event, failure);
  if (!violation) return own;
  // The failed call proves as much as an earlier read of its kind, and a fetch proves more than a search.
  const earlier = history.find(({ id }) => id === violation.event);
  const { rule, manner, promise, about } = violation;
  const isAlike = own.name === rule || (own.name === "contains" && rule === "text-changed");
  return [earlier?.operation, "fetch"].includes(event.operation) && earlier !== event && isAlike
    ? { ...own, name: rule, manner, promise, about }
    : checkOfViolation(violation, history);
}
