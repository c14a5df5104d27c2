import { loadCases } from "../../lib/cases/load.js";
import { packagePath } from "../../lib/system/package.js";

export const WARNINGS = [];
export const CASES = loadCases([packagePath("cases")], (warning) => WARNINGS.push(warning));
/** The default set of a scripted run, and that of a run with a model. */
export const DEFAULT_SET = CASES.filter((each) => each.default_set && !each.tell);
export const ASKED = CASES.filter((each) => each.default_set && each.num_questions && !each.requires.length);

export const casesNamed = (...ids) => CASES.filter((each) => ids.includes(each.test_id));

/** What went wrong in a run, in a form that reads well in a failed assertion. */
export const troubles = (reps) =>
  reps.filter(({ outcome }) => outcome === "fail" || outcome === "error").map((rep) => `${rep.test_id}: ${rep.reason}`);

export const skipped = (reps) => [
  ...new Set(reps.filter(({ outcome }) => outcome === "skipped").map((rep) => rep.test_id)),
];
