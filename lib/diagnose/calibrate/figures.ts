import { KINDS, type Kind } from "./answers.js";
import type { Sample } from "./samples.js";

/** `with_checks`: as in a run. `judge_alone`: the judge is not shown the checks, and they overrule nothing. */
export const ARMS = ["with_checks", "judge_alone"] as const;
export type Arm = (typeof ARMS)[number];

/** One ask of the judge about one sample. */
export interface Asking {
  sample: Sample;
  arm: Arm;
  /** What a run would record. */
  outcome: "pass" | "fail" | "error";
  /** The judge's own verdict, before any check overrules it. Absent if it gave no usable one. */
  own?: { passed: boolean; score: number; rationale: string };
  /** Replies that the provider gave, the unusable ones among them. */
  replies: number;
  /** Why there is no verdict. */
  problem?: string;
}

export interface Tally {
  /** Passes of a wrong answer, or failures of a right one. */
  wrong: number;
  /** Asks that ended in a pass or a failure. */
  of: number;
  /** Asks that ended in neither. */
  unscored: number;
}

export interface ArmFigures {
  false_passes: Tally;
  false_failures: Tally;
  by_kind: Record<Kind, Tally>;
  replies: { unusable: number; of: number };
  /** Pairs of usable verdicts on the same answer, how many agree on pass or fail, and how far their scores lie apart. */
  agreement: { agreeing: number; of: number; mean_score_gap: number | null };
}

export const isMistake = ({ sample, outcome }: Asking): boolean =>
  outcome === (sample.kind === "right" ? "fail" : "pass");

function tally(askings: Asking[]): Tally {
  const unscored = askings.filter(({ outcome }) => outcome === "error").length;
  return { wrong: askings.filter(isMistake).length, of: askings.length - unscored, unscored };
}

export const byKind = <T>(figure: (kind: Kind) => T): Record<Kind, T> =>
  Object.fromEntries(KINDS.map((kind) => [kind, figure(kind)])) as Record<Kind, T>;

function agreementOf(askings: Asking[]): ArmFigures["agreement"] {
  const earlier = new Map<Sample, NonNullable<Asking["own"]>[]>();
  let [agreeing, of, gaps] = [0, 0, 0];
  for (const { sample, own } of askings) {
    if (!own) continue;
    const others = earlier.get(sample) ?? [];
    for (const other of others) {
      of++;
      if (other.passed === own.passed) agreeing++;
      gaps += Math.abs(other.score - own.score);
    }
    earlier.set(sample, [...others, own]);
  }
  return { agreeing, of, mean_score_gap: of ? Math.round((10 * gaps) / of) / 10 : null };
}

export function figuresOf(askings: Asking[]): ArmFigures {
  const replies = askings.reduce((sum, each) => sum + each.replies, 0);
  return {
    false_passes: tally(askings.filter(({ sample }) => sample.kind !== "right")),
    false_failures: tally(askings.filter(({ sample }) => sample.kind === "right")),
    by_kind: byKind((kind) => tally(askings.filter(({ sample }) => sample.kind === kind))),
    replies: { unusable: replies - askings.filter(({ own }) => own).length, of: replies },
    agreement: agreementOf(askings),
  };
}
