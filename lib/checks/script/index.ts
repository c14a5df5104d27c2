import type { Document } from "../../contract/document.js";
import { type Event, type History, refusalOf } from "../../contract/history.js";
import { takesDocument } from "../../contract/operations/index.js";
import type { CheckResult } from "../check-result.js";
import { type Corpus, documentOf, type ScriptCall } from "../corpus.js";
import type { Dimension } from "../rubric.js";
import { type Check, type Decision, type Observed, quoted } from "./check.js";
import {
  contains,
  content,
  found,
  lacks,
  metadata,
  tags,
  title,
  verbatim,
  version,
  within_budget,
} from "./documents.js";
import { at_least, at_most, at_most_own, empty, first, omits, only, returns, unique } from "./lists.js";
import { confidence, status, status_not, unsupported } from "./verdicts.js";
import { deleted, duplicate, duplicate_of, updated } from "./writes.js";

export type Checks = Record<string, Check>;

/** What a script can expect. A case's hash depends on the order, so a new check goes at the end. */
export const CHECKS: Checks = {
  ...{ returns, omits, only, first, empty, at_least, at_most, at_most_own, unique },
  ...{ found, content, title, version, verbatim, contains, lacks, within_budget },
  ...{ status, status_not, confidence, unsupported },
  ...{ duplicate, duplicate_of, deleted },
  ...{ updated, tags, metadata },
};

/** The labels of the documents that a call's checks name, or only those of the checks that `which` accepts. */
export const labelsIn = (
  { expect }: ScriptCall,
  checks: Checks = CHECKS,
  which: (check: Check) => unknown = () => true,
): string[] =>
  Object.entries(expect).flatMap(([name, wanted]) => {
    const check = checks[name];
    return check?.names === "documents" && which(check) ? (wanted as string | string[]) : [];
  });

/** The labels of the documents that a call expects the index to return. */
export const soughtBy = (call: ScriptCall, checks: Checks = CHECKS): string[] =>
  takesDocument(call.operation) ? [] : labelsIn(call, checks, ({ awaits }) => awaits);

/** Returns a function that decides the expectations of one call of a script. */
export function callChecker(
  { documents }: Pick<Corpus, "documents">,
  history: History,
  checks: Checks = CHECKS,
): (call: ScriptCall, event: Event) => CheckResult[] {
  const byLabel = new Map(documents.map((document) => [document.label, document]));
  const named = (label: string): Document => byLabel.get(label) ?? documentOf({ documents }, label);

  return (call, event) => {
    // A write that was not sent, because its document was gone, shows nothing about the brain.
    if (!event.calls.length) return [];

    const { operation = call.operation, tool, subject = "", result } = event;
    const resultOf = (name: string, dimension: Dimension, decision: Decision): CheckResult => ({
      ...{ name, dimension: call.dimension ?? dimension, ...decision },
      subject: `${tool} ${takesDocument(operation) ? subject : subject && quoted(subject)}`.trim(),
      ...{ critical: call.critical, cause: "brain", event: event.id },
    });
    const refusal = refusalOf(event);
    if (refusal || !Object.keys(call.expect).length) {
      const found = refusal ? `the error ${quoted(refusal)}` : "a reply";
      return [resultOf("accepted", "retrieval_tool_use", { passed: !refusal, expected: "a reply", found })];
    }

    const own = result.items.filter((item) => item.own);
    const observed: Observed = { call, event, history, result, own, documents, documentOf: named };
    return Object.entries(call.expect).map(([name, wanted]) => {
      const check = checks[name];
      if (!check) throw new Error(`there is no check "${name}"`);
      return resultOf(name, check.dimension ?? "retrieval_tool_use", check.decide(wanted, observed));
    });
  };
}

/** Decides each expectation of a script from its history, and from nothing else. */
export function checkScript(corpus: Corpus, history: History, checks: Checks = CHECKS): CheckResult[] {
  const events = history.filter(({ by }) => by === "script");
  const check = callChecker(corpus, history, checks);
  return corpus.script.flat().flatMap((call, index) => {
    const event = events[index];
    if (!event) throw new Error(`the history has no event for call ${index + 1} of the script`);
    return check(call, event);
  });
}
