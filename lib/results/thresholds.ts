import type { RunResults } from "./run-document.js";

export interface ThresholdResult {
  test_id: string;
  /** `ndcg@10 at least 0.6` */
  name: string;
  status: "met" | "missed" | "unmeasured";
  sentence: string;
}

/** Each of a bench's thresholds at each size. A mean over some of the questions proves nothing, so it decides nothing. */
export const checkThresholds = ({ bench, cases }: RunResults): ThresholdResult[] =>
  cases.flatMap(({ test_id }) => {
    const part = bench?.parts.find((each) => each.test_id === test_id);
    return (bench?.thresholds ?? []).map(({ metric, bound, value: limit }): ThresholdResult => {
      const name = `${metric} ${bound === "min" ? "at least" : "at most"} ${limit}`;
      const value = part?.complete || metric === "failed_queries" ? part?.metrics[metric] : undefined;
      if (value === undefined)
        return { test_id, name, status: "unmeasured", sentence: `${test_id} has no complete ${metric} to check.` };
      const isMet = bound === "min" ? value >= limit : value <= limit;
      const rounded = Number(value.toPrecision(4));
      const sentence = `${test_id} needs ${name}, and has ${rounded === limit ? value : rounded}.`;
      return { test_id, name, status: isMet ? "met" : "missed", sentence };
    });
  });
