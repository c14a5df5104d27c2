import { SEVERITIES } from "../../config/run-settings.js";

/** Words that ask for an outcome or a severity. They are not looked for in titles, where "low" would find "follows". */
export const KEYWORDS: [word: string, facet: string][] = Object.entries({
  pass: ["passed", "passing"],
  fail: ["failed", "failing", "failure", "failures"],
  error: ["errors"],
  skipped: ["skip"],
  pending: [],
  flaky: [],
  ...Object.fromEntries(SEVERITIES.map((severity) => [severity, []])),
}).flatMap(([facet, others]) => [facet, ...others].map((word): [string, string] => [word, facet]));

const FACETS = new Map(KEYWORDS);

/** What the filter knows of a row. */
export interface Filterable {
  /** In lower case. */
  words: string;
  facets: string[];
}

/** Whether a row has every word of the filter. The pages' script applies the same rule as one types. */
export const fitsFilter = ({ words, facets }: Filterable, filter: string): boolean =>
  filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => {
      const facet = FACETS.get(word);
      return facet ? facets.includes(facet) : words.includes(word);
    });
