import { DIMENSIONS, type Dimension, RUBRIC } from "../cases/rubric.js";
import type { Check } from "./check.js";

export interface Score {
  score: number;
  sub_scores: Record<Dimension, number | null>;
}

const byDimension = (points: (dimension: Dimension) => number | null): Score["sub_scores"] =>
  Object.fromEntries(DIMENSIONS.map((dimension) => [dimension, points(dimension)])) as Score["sub_scores"];

/** Rounds down, so that a failed check always shows; the margin absorbs binary fractions. */
const floor = (value: number, scale: number): number => Math.floor(value * scale + 1e-9) / scale;

function scaled(sub_scores: Score["sub_scores"]): Score {
  const assessed = DIMENSIONS.filter((dimension) => sub_scores[dimension] !== null);
  const points = assessed.reduce((sum, dimension) => sum + (sub_scores[dimension] ?? 0), 0);
  const most = assessed.reduce((sum, dimension) => sum + RUBRIC[dimension], 0);
  return { score: most ? floor((100 * points) / most, 10) : 0, sub_scores };
}

/** A dimension earns its share of passed checks. One without a check is `null`, and the score is scaled over the rest. */
export function scoreChecks(checks: Check[]): Score {
  return scaled(
    byDimension((dimension) => {
      const own = checks.filter((check) => check.dimension === dimension);
      return own.length
        ? floor((RUBRIC[dimension] * own.filter((check) => check.passed).length) / own.length, 10)
        : null;
    }),
  );
}

/** The judge's points, less every dimension in which a check failed. */
export function scoreJudged(points: Record<Dimension, number>, checks: Check[]): Score {
  const failed = new Set(checks.filter((check) => !check.passed).map((check) => check.dimension));
  return scaled(byDimension((dimension) => (failed.has(dimension) ? 0 : points[dimension])));
}
