import { mean } from "../checks/retrieval/figures.js";
import type { BenchPart } from "../engine/bench-summary.js";
import type { RunResults } from "./run-document.js";
import { ALPHA, type CaseChange, type Change, type Changes } from "./statistics/changes.js";
import { holm } from "./statistics/exact-test.js";
import { signFlipTest } from "./statistics/paired-test.js";

/** One question's nDCG@10 on each side. */
interface Pair {
  id: string;
  text: string;
  baseline: number;
  candidate: number;
}

/** How the rankings of one dataset or size changed, over the questions that both sides answered. */
export interface RankingChange {
  test_id: string;
  queries: number;
  baseline: number;
  candidate: number;
  better: number;
  worse: number;
  /** The questions that lost most. */
  losses: Pair[];
}

const LOSSES_KEPT = 5;

const gainOf = ({ baseline, candidate }: Pair): number => candidate - baseline;

function pairsOf(before: BenchPart, after: BenchPart): Pair[] {
  const earlier = new Map(before.queries.map(({ id, scores }) => [id, scores?.["ndcg@10"]]));
  return after.queries.flatMap(({ id, text, scores }) => {
    const baseline = earlier.get(id);
    return scores && baseline !== undefined ? { id, text, baseline, candidate: scores["ndcg@10"] } : [];
  });
}

function rankingChange(test_id: string, pairs: Pair[]): RankingChange {
  const losses = pairs.filter((pair) => gainOf(pair) < 0).sort((a, b) => gainOf(a) - gainOf(b));
  return {
    ...{
      test_id,
      queries: pairs.length,
      better: pairs.filter((pair) => gainOf(pair) > 0).length,
      worse: losses.length,
    },
    baseline: mean(pairs.map(({ baseline }) => baseline)),
    candidate: mean(pairs.map(({ candidate }) => candidate)),
    losses: losses.slice(0, LOSSES_KEPT),
  };
}

/** Compares two benches question by question. Their parts are matched by content, so a dataset may have been renamed. */
export function compareBenches(baseline: RunResults, candidate: RunResults): Changes & { rankings: RankingChange[] } {
  const answered = ({ bench }: RunResults): BenchPart[] => bench?.parts.filter(({ metrics }) => metrics.queries) ?? [];
  const sides = candidate.cases.map(({ test_id, hash, totals }) => {
    const earlier =
      baseline.cases.find((each) => each.hash === hash) ?? baseline.cases.find((each) => each.test_id === test_id);
    const before = answered(baseline).find((each) => each.test_id === earlier?.test_id);
    const after = answered(candidate).find((each) => each.test_id === test_id);
    const pairs = before && after && before.hash === hash ? pairsOf(before, after) : [];
    const untested: Change = after
      ? before && before.hash !== hash
        ? "edited"
        : "new"
      : before
        ? "unmeasured"
        : "not_run";
    return { test_id, baseline: earlier?.totals ?? null, candidate: totals, pairs, untested };
  });

  const tested = sides.filter(({ pairs }) => pairs.length);
  const chances = tested.map(({ pairs }) => signFlipTest(pairs.map(gainOf)));
  const [drops, rises] = [holm(chances.map(({ drop }) => drop)), holm(chances.map(({ rise }) => rise))];
  function changeOf(pairs: Pair[], index: number): Change {
    if ((drops[index] ?? 1) <= ALPHA) return "regressed";
    if ((rises[index] ?? 1) <= ALPHA) return "improved";
    if (!pairs.some(gainOf)) return "unchanged";
    return mean(pairs.map(gainOf)) < 0 && tested.length * 2 ** -pairs.length > ALPHA ? "too_few" : "noise";
  }
  const cases = sides.map((side): CaseChange => {
    const [{ pairs, untested, ...counts }, index] = [side, tested.indexOf(side)];
    return { ...counts, change: index < 0 ? untested : changeOf(pairs, index), p: drops[index] ?? null };
  });
  const rankings = tested.map(({ test_id, pairs }) => rankingChange(test_id, pairs));
  return { cases, rankings, tested: tested.length, underpowered: [], reps_needed: null };
}
