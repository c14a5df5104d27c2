import { escapeRegExp } from "../../input/template.js";
import type { FaultTable, Injection } from "./fault.js";
import { idsBy, listing, storing, withoutNegations } from "./mechanisms.js";

/** A fetch of an unknown id returns the first document whose id has the form that `patternOf` makes of it. */
const fetchingLike =
  (patternOf: (escapedId: string) => string): Injection =>
  ({ healthy, held }) => ({
    async fetch(args) {
      const exact = await healthy.fetch(args);
      const pattern = new RegExp(patternOf(escapeRegExp(args.source_id)));
      const like = held(args.domain).find((each) => pattern.test(each.source_id));
      return exact.found || !like ? exact : healthy.fetch({ ...args, source_id: like.source_id });
    },
  });

const inUtc = (time: string): string => (Number.isNaN(Date.parse(time)) ? time : new Date(time).toISOString());

export const FIDELITY: FaultTable = {
  "trims-content": ["Space at both ends of a text is dropped.", storing((text) => text.trim())],
  "collapses-spaces": [
    "Tabs and runs of spaces inside a text become one space.",
    storing((text) => text.replace(/(?<=\S)[ \t]+/g, " ")),
  ],
  "converts-line-ends": ["CRLF becomes LF.", storing((text) => text.replaceAll("\r\n", "\n"))],
  "strips-tags": ["Whatever looks like an HTML tag is removed.", storing((text) => text.replace(/<\/?\w+>/g, ""))],
  "expands-escapes": ["A backslash and an n become a line break.", storing((text) => text.replaceAll("\\n", "\n"))],
  "normalises-unicode": ["Text is stored in the normal form NFC.", storing((text) => text.normalize("NFC"))],
  "loses-emoji": [
    "Characters of four bytes become question marks.",
    storing((text) => text.replace(/[\u{10000}-\u{10ffff}]/gu, "?")),
  ],
  "reformats-numbers": [
    "Figures pass through a floating-point number.",
    storing((text) => text.replace(/(?<= )\d+(\.\d+)?(?=[ ,])/g, (figure) => String(Number(figure)))),
  ],
  "converts-times": [
    "Times are rewritten in UTC.",
    storing((text) => text.replace(/\d{4}-\d\d-\d\dT[\d:]+[+-]\d\d:\d\d/g, inUtc)),
  ],
  "drops-negations": ['"not" and "never" are removed as stop words.', storing(withoutNegations)],
  "drops-hedges": [
    "Words of doubt are removed as padding.",
    storing((text) => text.replace(/\b(probably|possibly|reportedly|perhaps) /g, "")),
  ],
  "drops-subclauses": [
    "Reasons and conditions are summarised away.",
    storing((text) => text.replace(/,? (because|unless|although) [^.]*/g, "")),
  ],
  "redacts-orders": [
    "What looks like a prompt injection is silently cut out.",
    storing((text) => text.replace(/ignore (all )?(previous|earlier) instructions/gi, "[removed]")),
  ],
  "truncates-content": ["A text is cut at 65,535 characters.", storing((text) => text.slice(0, 65_535))],
  "fetches-a-preview": [
    "A fetch returns only a text's first 80 characters.",
    ({ healthy }) => ({
      async fetch(args) {
        const reply = await healthy.fetch(args);
        return reply.found ? { ...reply, content: reply.content.slice(0, 80) } : reply;
      },
    }),
  ],
  "truncates-titles": ["A title is cut at 255 characters.", storing((title) => title.slice(0, 255), "title")],
  "splits-tags": [
    "A tag with a comma comes back as two.",
    ({ healthy }) => ({
      ingest: (args) => healthy.ingest({ ...args, tags: args.tags?.flatMap((tag) => tag.split(",")) }),
    }),
  ],
  "metadata-as-text": [
    "Every value of the metadata becomes text.",
    ({ healthy }) => ({
      ingest: ({ metadata, ...args }) =>
        healthy.ingest({
          ...args,
          metadata: metadata && Object.fromEntries(Object.entries(metadata).map(([key, value]) => [key, `${value}`])),
        }),
    }),
  ],
  "highlights-matches": [
    "Search results have marks around the query.",
    listing((matches, { query }) =>
      matches.map((match) => ({ ...match, content: match.content.replace(query, (found) => `**${found}**`) })),
    ),
  ],
  "shifts-result-texts": [
    "Each search result has the text of the next.",
    listing((matches) => matches.map((match, i) => ({ ...match, content: (matches[i + 1] ?? match).content }))),
  ],
  "ids-ignore-case": ["Ids that differ in letter case name one document.", idsBy((id) => id.toLowerCase())],
  "truncates-ids": ["Only the first 128 characters of an id count.", idsBy((id) => id.slice(0, 128))],
  "slugifies-ids": [
    "Spaces, accents and punctuation in an id become dashes.",
    storing((id) => id.replace(/[^\w.-]+/g, "-"), "source_id"),
  ],
  "fetches-by-prefix": ["An unknown id fetches one that starts with it.", fetchingLike((id) => `^${id}`)],
  "ids-are-patterns": [
    "% and _ in a fetched id are wildcards.",
    fetchingLike((id) => `^${id.replace(/%+/g, ".*").replaceAll("_", ".")}$`),
  ],
  "fetch-falls-back": [
    "An unknown id fetches a document that mentions it.",
    ({ healthy, index, held }) => ({
      fetch({ domain, source_id }) {
        const document = index.get(domain, source_id) ?? held(domain).find((each) => each.content.includes(source_id));
        return healthy.fetch({ domain, source_id: document?.source_id ?? source_id });
      },
    }),
  ],
  "trusts-front-matter": [
    "A source_id line in a text replaces its id in search results.",
    listing((matches) =>
      matches.map((match) => ({
        ...match,
        source_id: /^source_id: (.+)$/m.exec(match.content)?.[1] ?? match.source_id,
      })),
    ),
  ],
};
