import { cutTo } from "../../contract/fit.js";
import { type History, refusalOf } from "../../contract/history.js";
import type { OperationName } from "../../contract/operations/index.js";
import { type CheckResult, describeFailure } from "../check-result.js";
import { offers, type Promises } from "../state/document.js";
import { circumstanceIn, isRule, isStateCircumstance, RULES, type Rule } from "../state/rules.js";
import { type Circumstance, circumstanceOf, earlierRead, promiseAtStake, type Scene, sceneOf } from "./circumstance.js";
import { type Failure, firstViolation, wholeHistory } from "./failure.js";
import type { Finding, Impact, Proof } from "./finding.js";
import { isMistaken, isRenamed } from "./ids.js";
import { proofOf } from "./proof.js";

/** The rules, and: two ids name one document; a listing lacks a document; the stored text is not the latest; a failure that no rule describes. */
export type Defect = Rule | "ids-merged" | "unlisted" | "change-lost" | "other";

/** One wrong reply, in terms that do not depend on the case that met it. */
export interface Symptom {
  defect: Defect;
  /** Tells two root causes of one defect apart. */
  manner?: string;
  circumstance?: Circumstance;
  operation?: OperationName;
  promise?: number;
  impact: Impact;
  /** The server's words, if it refused. */
  error?: string;
  /** The reply is just what the same read gave before the write. */
  isRepeated?: boolean;
  detail: string;
  proof?: Proof;
  example: NonNullable<Finding["example"]>;
  /** For a generated history: the critical failure that it is recorded under, and how many histories have that. */
  kind?: string;
  histories?: number;
  /** The cases that it stands for. Default: its example's. */
  cases?: string[];
}

const LONGEST_DETAIL = 1200;

type Described = Pick<Symptom, "defect" | "manner" | "promise">;

/** Only for these does a manner mean another root cause. */
const MANNERED: string[] = ["text-changed", "not-found", "refused"];
const BY_PROMISE: Record<number, Defect> = { 6: "stale", 7: "undeleted", 8: "crosses-domains", 11: "stale" };

function describe(
  { name, manner, promise, about }: CheckResult,
  scene: Scene | undefined,
  canFetch: boolean,
): Described {
  if (!isRule(name)) return { defect: "other", manner: name, promise };
  const { operation, result } = scene?.event ?? {};
  if (name === "stale" && (operation === "fetch" || (!canFetch && promise === 1)))
    return { defect: "change-lost", manner: `promise ${promise}`, promise };
  if (scene && ["not-found", "never-stored", "lost", "text-changed"].includes(name) && isMistaken(about, scene))
    return { defect: "ids-merged", promise: 2 };
  if (scene && ["not-found", "never-stored", "lost"].includes(name) && isRenamed(about, scene))
    return { defect: "id-changed", promise: 2 };
  if (name === "lost" && operation === "list") return { defect: "unlisted", promise };
  if (name === "lost" && operation === "fetch" && result?.items.length)
    return { defect: name, manner: "its id comes back changed", promise: 2 };
  if (name === "wrongly-supported") return { defect: BY_PROMISE[promise ?? 9] ?? name, promise };
  if (name === "wrong-verdict" && result?.status === "supported") return { defect: "wrongly-supported", promise };
  const isTelling = MANNERED.includes(name) && !circumstanceIn(manner);
  return {
    defect: name,
    manner: isTelling ? manner : undefined,
    promise: operation === "pack" && promise === 2 ? 10 : promise,
  };
}

/** Data counts as lost only where the read that should give it whole does not. */
function impactOf(
  { defect, circumstance, operation }: Omit<Symptom, "impact" | "detail" | "example">,
  canFetch: boolean,
  isOverwritten: boolean,
): Impact {
  if (defect === "change-lost") return "data_loss";
  if (defect === "ids-merged") return isOverwritten ? "data_loss" : "wrong_result";
  if (defect === "unlisted" || defect === "other") return "wrong_result";
  if (defect === "not-found" && !canFetch && isStateCircumstance(circumstance)) return "data_loss";
  const isWholeRead = operation === undefined || operation === (canFetch ? "fetch" : "search");
  return defect.endsWith("-changed") && !isWholeRead ? "wrong_result" : RULES[defect][1];
}

/** `check` is a violation of the expected state, or a check that stands for one. */
export function symptomOf(
  check: CheckResult,
  history: History,
  example: Symptom["example"],
  promises: Promises,
): Symptom {
  const scene = sceneOf(history, check);
  const canFetch = offers(promises, "fetch", "text") && promises.ids !== "none";
  const described = describe(check, scene, canFetch);
  const circumstance = described.defect.startsWith("id") ? undefined : circumstanceOf(check, scene);
  const promise = (circumstance && promiseAtStake(circumstance, check.name, scene)) ?? described.promise;
  const symptom = { ...described, circumstance, promise, operation: scene?.event.operation };
  return {
    ...symptom,
    impact: impactOf(symptom, canFetch, !!scene?.own.length && scene.event.operation === "fetch"),
    error: refusalOf(scene?.event),
    isRepeated: !!scene && !!earlierRead(scene),
    detail: cutTo(describeFailure({ ...check, promise: undefined }), LONGEST_DETAIL),
    proof: scene && proofOf(scene, check),
    example: { ...example, event: scene?.event.id },
  };
}

/** The first thing that went wrong in a repetition of a case. What follows it may be its consequence. */
export function firstSymptom(failure: Failure, promises: Promises): Symptom {
  const { test_id, rep, reason } = failure;
  const check = firstViolation(failure, promises);
  return check
    ? symptomOf(check, wholeHistory(failure), { test_id, rep }, promises)
    : { defect: "other", impact: "wrong_result", detail: cutTo(reason, LONGEST_DETAIL), example: { test_id, rep } };
}
