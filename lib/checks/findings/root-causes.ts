import { groupBy } from "../../system/group-by.js";
import { isStateCircumstance } from "../state/rules.js";
import { type Finding, rankOf, worstFirst } from "./finding.js";
import type { Defect, Symptom } from "./symptom.js";
import { titleOf } from "./title.js";

/** What a run shows beyond its failures. */
export interface Setting {
  /** Repetitions ran side by side, so that any write may have overlapped another's. */
  concurrent?: boolean;
  /** The server has reported a duplicate, so it offers that. */
  reportsDuplicates?: boolean;
}

const MAX_CASES_LISTED = 200;

type Cause = Pick<Symptom, "defect" | "circumstance">;

/** Symptoms with equal ids have one root cause. */
const idOf = ({ defect, manner, circumstance }: Symptom): string =>
  [defect, circumstance ?? manner].filter(Boolean).join(": ");

/** The ways in which a write that did not last can show, the most telling first. */
const LOSSES: Defect[] = ["lost", "change-lost", "unlisted", "not-found", "stale", "undeleted", "crosses-domains"];

const isLostInRace = ({ defect, circumstance }: Symptom): boolean => defect === "lost" && circumstance === "overlap";
const isPlain = ({ circumstance }: Cause): boolean => !circumstance;

/** Only a miss in another letter case follows a search that found the document. */
const mayBeAnyMiss = ({ defect, manner }: Symptom): boolean =>
  defect === "not-found" && manner !== "in another letter case";

type Explains = (cause: Symptom, effect: Symptom, setting: Setting) => boolean;

/** A cache of replies hides every kind of write. */
const byCache: Explains = (cause, effect) => cause.circumstance === "repeated read" && effect.isRepeated === true;

/** What is not saved is missed by every read, and by a second process too. */
const byUnsavedWrite = (cause: Cause, effect: Cause): boolean =>
  !isPlain(cause) &&
  LOSSES.includes(cause.defect) &&
  (cause.circumstance === effect.circumstance
    ? LOSSES.indexOf(cause.defect) < LOSSES.indexOf(effect.defect)
    : cause.circumstance === "restart" && effect.circumstance === "second process");

/** What a race or a restart may have lost is counted with the one that is shown to lose writes. */
const byRaceOrRestart = (cause: Cause, effect: Cause): boolean =>
  effect.circumstance === "overlap and restart" &&
  (cause.circumstance === "overlap" || cause.circumstance === "restart") &&
  (cause.defect === effect.defect || [cause, effect].every(({ defect }) => LOSSES.includes(defect)));

function causeOf({ id = "" }: Finding): Cause {
  const [defect, after] = id.split(": ");
  return { defect: defect as Defect, circumstance: isStateCircumstance(after) ? after : undefined };
}

/** Whether a loss that one run has found accounts for another run's finding, with its impact and its promises. */
export const accountsForLoss = (cause: Finding, effect: Finding): boolean =>
  [byUnsavedWrite, byRaceOrRestart].some((explains) => explains(causeOf(cause), causeOf(effect))) &&
  rankOf(cause) <= rankOf(effect) &&
  (effect.promises ?? []).every((promise) => cause.promises?.includes(promise));

/** When one symptom accounts for another, in the order in which that is tried. */
const EXPLANATIONS: Explains[] = [
  byCache,
  byUnsavedWrite,
  byRaceOrRestart,
  // A server that loses parallel writes also loses those of repetitions that run side by side.
  (cause, effect, { concurrent = false }) =>
    concurrent &&
    isLostInRace(cause) &&
    (LOSSES.slice(0, 5).includes(effect.defect) ||
      (effect.defect === "duplicate-missed" && effect.impact !== "difference")) &&
    (effect.defect !== "not-found" || mayBeAnyMiss(effect)) &&
    effect.circumstance !== "restart" &&
    effect.circumstance !== "second process",
  // What a server also does by itself is not the doing of a race or a restart.
  (cause, effect, { concurrent }) =>
    isPlain(cause) && !isPlain(effect) && cause.defect === effect.defect && !(concurrent && isLostInRace(effect)),
  // A search that misses plain words misses phrases and other scripts too.
  (cause, effect) =>
    idOf(cause) === "not-found" && mayBeAnyMiss(effect) && isPlain(effect) && effect.manner !== "by tags",
  // A read that still uses the old text misses the new one.
  (cause, effect) =>
    effect.circumstance === "new text" &&
    isPlain(cause) &&
    (cause.defect === "stale"
      ? cause.operation === effect.operation
      : cause.defect === "change-lost" && cause.promise === effect.promise),
  // What a fetch lacks, the other reads lack too.
  (cause, effect) =>
    cause.defect === "change-lost" && effect.defect === "stale" && isPlain(cause) && cause.promise === effect.promise,
  (cause, effect) => cause.defect === "lost" && effect.defect === "unlisted" && isPlain(cause),
  // A verifier that supports what was never stored also supports what was deleted or replaced.
  (cause, effect) =>
    cause.defect === "wrongly-supported" && effect.operation === "verify" && LOSSES.includes(effect.defect),
  (cause, effect) => cause.manner === "in a script beyond ASCII" && effect.manner === "by a word inside Chinese text",
];

function rootOf(symptom: Symptom, distinct: Symptom[], setting: Setting, passed: string[] = []): Symptom {
  const seen = [...passed, idOf(symptom)];
  for (const explains of EXPLANATIONS) {
    const cause = distinct.find((each) => !seen.includes(idOf(each)) && explains(each, symptom, setting));
    if (cause) return rootOf(cause, distinct, setting, seen);
  }
  return symptom;
}

const sizeOf = ({ proof }: Symptom): number =>
  proof ? 1000 * (proof.lines.length + 4 * proof.omitted) + proof.lines.join().length : Number.MAX_SAFE_INTEGER;

/** `explained` are the symptoms that the root cause accounts for, its own among them. */
function findingOf(root: Symptom, explained: Symptom[], setting: Setting): Finding {
  const id = idOf(root);
  const [lead = root, ...others] = explained
    .filter((each) => idOf(each) === id)
    .sort((a, b) => rankOf(a) - rankOf(b) || sizeOf(a) - sizeOf(b));
  const direct = [lead, ...others, ...explained.filter((each) => byCache(root, each, setting))];
  const histories = Math.max(...explained.map((each) => each.histories ?? 0));
  const { promise, detail, example, kind } = lead;
  const proof = lead.proof && { ...lead.proof, ...(setting.concurrent && { concurrent: true }) };
  return {
    ...{
      id,
      title: titleOf([lead, ...others]),
      impact: direct.toSorted((a, b) => rankOf(a) - rankOf(b))[0]?.impact ?? lead.impact,
    },
    ...{ promise, promises: [...new Set(direct.flatMap((each) => each.promise ?? []))].sort((a, b) => a - b) },
    cases: [...new Set(explained.flatMap((each) => each.cases ?? each.example.test_id))].slice(0, MAX_CASES_LISTED),
    ...{ detail, proof, example, ...(kind && { kind, histories }) },
  };
}

/** One finding for each root cause among the symptoms, worst first. */
export function rootCauses(given: Symptom[], setting: Setting = {}): Finding[] {
  // To miss some duplicates is a fault. To report none is a feature that the server does not offer.
  const symptoms = given.map(
    (each): Symptom =>
      each.impact === "difference" && setting.reportsDuplicates ? { ...each, impact: "wrong_result" } : each,
  );
  const distinct = [...groupBy(symptoms, idOf).values()].map(([first]) => first);
  const rooted = symptoms.map((symptom) => ({ symptom, root: rootOf(symptom, distinct, setting) }));
  const groups = [...groupBy(rooted, ({ root }) => idOf(root)).values()];
  return worstFirst(
    groups.map((group) =>
      findingOf(
        group[0].root,
        group.map(({ symptom }) => symptom),
        setting,
      ),
    ),
  );
}
