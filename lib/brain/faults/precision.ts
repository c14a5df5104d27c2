import type { FaultTable, Injection } from "./fault.js";
import { EVERY_MATCH, indexing, listing } from "./mechanisms.js";

const OPEN_QUOTE = /^[^"]*"[^"]*$/;

/** One tool refuses a query or a claim in which `syntax` finds something. */
const refusing =
  (tool: "search" | "pack" | "verify", syntax: RegExp, message: string): Injection =>
  ({ healthy }) => ({
    async [tool](args: { query?: string; claim?: string }) {
      if (syntax.test(args.query ?? args.claim ?? "")) throw new Error(message);
      return healthy[tool](args as never);
    },
  });

const limiting =
  (change: (limit: number) => number): Injection =>
  ({ healthy }) => ({ search: (args) => healthy.search({ ...args, limit: change(args.limit) }) });

const byAge =
  (direction: 1 | -1): Injection =>
  (parts) =>
    listing((matches, { domain }) => {
      const ages = new Map(parts.held(domain).map((each, i) => [each.source_id, i]));
      const ageOf = (id: string): number => direction * (ages.get(id) ?? 0);
      return matches.sort((a, b) => ageOf(a.source_id) - ageOf(b.source_id));
    })(parts);

/** Adds the documents that `more` picks from the domain's to a search's matches. */
const adding =
  (more: (document: { content: string }, query: string, matches: number) => boolean): Injection =>
  (parts) =>
    listing((matches, { domain, query, tags = [] }) => {
      const listed = new Set(matches.map((match) => match.source_id));
      const others = parts
        .held(domain)
        .filter((each) => tags.every((tag) => each.tags?.includes(tag)))
        .filter((each) => !listed.has(each.source_id) && more(each, query, matches.length));
      return [...matches, ...others.reverse().map(({ domain: _, ...document }) => ({ ...document, score: 0 }))];
    })(parts);

export const PRECISION: FaultTable = {
  "ranks-oldest-first": ["Matches come in the order in which they were stored.", byAge(1)],
  "ranks-newest-first": ["The newest match comes first, however weak.", byAge(-1)],
  "ignores-numbers": ["Words of digits alone are not indexed.", indexing((text) => text.replace(/\b\d+\b/g, ""))],
  "repeats-chunks": [
    "A document comes once for each 1,000 characters that match.",
    listing((matches, { query }) =>
      matches.flatMap((match) => {
        const chunks = (match.content.match(/.{1,1000}/gs) ?? []).filter((chunk) => chunk.includes(query));
        return chunks.length > 1 ? chunks.map((content) => ({ ...match, content })) : match;
      }),
    ),
  ],
  "ignores-limit": ["A search gives every match.", limiting(() => EVERY_MATCH)],
  "exceeds-limit-by-one": ["A search gives one result more than its limit.", limiting((limit) => limit + 1)],
  "pads-results": [
    "A short list of results is filled up with recent documents.",
    adding((_, __, matches) => matches > 0),
  ],
  "guesses-on-no-match": ["With no match, a search gives recent documents.", adding((_, __, matches) => matches === 0)],
  "query-is-a-pattern": [
    "| and .* in a query act as in a regular expression.",
    adding(({ content }, query) =>
      query.split("|").some((branch) => branch.split(".*").every((part) => content.includes(part))),
    ),
  ],
  "parses-quotes": [
    "A query with an open quotation mark is refused.",
    refusing("search", OPEN_QUOTE, "unterminated string"),
  ],
  "pack-parses-quotes": [
    "A pack's query with an open quotation mark is refused.",
    refusing("pack", OPEN_QUOTE, "unterminated string"),
  ],
  "verify-parses-quotes": [
    "A claim with an open quotation mark is refused.",
    refusing("verify", OPEN_QUOTE, "unterminated string"),
  ],
  "parses-colons": ["A colon in a query is read as naming a column.", refusing("search", /\w:/, "no such column")],
  "parses-exclusions": [
    "A word after a minus sign or NOT excludes the documents that have it.",
    listing((matches, { query }) => {
      const [, excluded] = / (?:-|NOT )(\S+)/.exec(query) ?? [];
      return matches.filter(({ content }) => !excluded || !content.includes(excluded));
    }),
  ],
};
