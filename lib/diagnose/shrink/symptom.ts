import type { CheckResult } from "../../checks/check-result.js";
import { type Event, refusalOf } from "../../contract/history.js";
import type { OperationName } from "../../contract/operations/index.js";
import type { Trial } from "../../workloads/trial.js";

/** One way in which a repetition failed. Which document it happened to is no part of that: in a race it varies. */
export interface Symptom {
  /** `setup`: while the documents were stored and confirmed, before the script. */
  stage: "setup" | OperationName;
  /** What tells two failures of one check apart, such as a text that is altered and one that is absent. */
  manner: string;
  check: CheckResult;
  /** The event that proves it. */
  event: Event;
}

export const isAlike = (a: Symptom, b: Symptom): boolean =>
  a.stage === b.stage && a.check.name === b.check.name && a.manner === b.manner;

/** An error's words, without the ids, tokens, sizes and quoted input that change from trial to trial. */
const gist = (error: string): string =>
  error
    .slice(0, 300)
    .replace(/"[^"]*"|\S*\d\S*/g, "")
    .replace(/\s+/g, " ")
    .trim();

/** Every failed check of a trial, in order. */
export function symptomsOf({ checks = [], history, corpus }: Trial): Symptom[] {
  const scripted = history.filter(({ by }) => by === "script");
  return checks.flatMap((check) => {
    const event = history.find(({ id }) => id === check.event);
    if (check.passed || !event) return [];
    const stage = corpus?.script.flat()[scripted.indexOf(event)]?.operation ?? "setup";
    const manner = stage === "setup" ? (event.result.duplicate ? "duplicate" : "absent") : (check.manner ?? "");
    return { stage, manner: gist(refusalOf(event) ?? "") || manner, check, event };
  });
}
