import picomatch from "picomatch";
import type { RunSettings } from "../config/run-settings.js";
import { UsageError } from "../input/errors.js";
import { suggest } from "../input/suggest.js";
import { looseKey } from "../input/tidy.js";
import { excerpt } from "../system/plain-text.js";
import type { Case } from "./schema.js";

export type Selection = Pick<RunSettings, "cases" | "exclude" | "category" | "tag" | "severity">;

/** A case in which an agent keeps the memory is no part of the scripted suite. */
export const isAgentOnly = ({ tell, script }: Case): boolean => !!tell && !script.length;

/** A glob becomes a regular expression, and with groups or many stars one can take hours to fail. */
export const CASE_GLOB = /^(?=.{1,100}$)[\w.?[\]-]*(\*[\w.?[\]-]*){0,4}$/;

function matching(cases: Case[], pattern: string): Case[] {
  const exact = cases.filter((each) => each.test_id.toLowerCase() === pattern.toLowerCase());
  if (exact.length) return exact;
  if (!CASE_GLOB.test(pattern))
    throw new UsageError(`"${excerpt(pattern, 80)}" is neither a case's id nor a glob with ?, [ ] and up to four *`);
  const matches = picomatch(pattern, { nocase: true });
  const found = cases.filter((each) => matches(each.test_id));
  if (found.length) return found;
  throw new UsageError(
    `no case matches "${pattern}"; ${suggest(
      pattern,
      cases.map((each) => each.test_id),
    )}`,
  );
}

const FACETS: Record<"category" | "tag" | "severity", (testCase: Case) => string[]> = {
  category: (testCase) => [testCase.category],
  tag: (testCase) => testCase.tags,
  severity: (testCase) => [testCase.severity],
};

/**
 * The cases that the ids or globs name, in their order, narrowed by category, tag and severity, less `exclude`.
 * A case outside the default set is chosen only by its id, a glob or a tag.
 */
export function selectCases(cases: Case[], selection: Selection): Case[] {
  let chosen = selection.cases?.length
    ? [...new Set(selection.cases.flatMap((pattern) => matching(cases, pattern)))]
    : cases.filter((each) => each.default_set || selection.tag?.length);
  for (const facet of ["category", "tag", "severity"] as const) {
    const wanted = selection[facet] ?? [];
    if (!wanted.length) continue;
    const known = [...new Set(cases.flatMap(FACETS[facet]))];
    const unknown = wanted.find((value) => !known.map(looseKey).includes(looseKey(value)));
    if (unknown) throw new UsageError(`no case has the ${facet} "${unknown}"; ${suggest(unknown, known)}`);
    chosen = chosen.filter((each) =>
      FACETS[facet](each).some((value) => wanted.map(looseKey).includes(looseKey(value))),
    );
  }
  const excluded = new Set(selection.exclude?.flatMap((pattern) => matching(cases, pattern)));
  chosen = chosen.filter((each) => !excluded.has(each));
  if (!chosen.length) throw new UsageError("no case fits the selection; `brainproof cases` lists them all");
  return chosen;
}
