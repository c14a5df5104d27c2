import type { ArgumentsOf, ReplyOf } from "../../contract/operations/index.js";
import type { StoredDocument } from "../brain.js";
import { CANDIDATES } from "../reference.js";
import { spansOf, termsOf } from "../terms.js";
import { verifyClaim } from "../verify.js";
import type { FaultTable, Injection } from "./fault.js";
import { firstSentence, type Rewrite, unchanged, withoutNegations } from "./mechanisms.js";

type Verdict = ReplyOf<"verify">;

/** Judges a rewritten claim against rewritten documents. */
const comparing =
  (ofClaim: Rewrite, ofText: Rewrite = ofClaim): Injection =>
  ({ index }) => ({
    verify: async ({ claim, strictness, domain }) =>
      verifyClaim(ofClaim(claim), strictness === "high", (sentence) =>
        index.search(domain, sentence, CANDIDATES).map((each) => ({ ...each, content: ofText(each.content) })),
      ),
  });

/** Changes fields of the healthy verdict. */
const revising =
  (
    revise: (verdict: Verdict, matches: StoredDocument[], args: ArgumentsOf<"verify">) => Partial<Verdict> | false,
  ): Injection =>
  ({ healthy, index }) => ({
    async verify(args) {
      const verdict = await healthy.verify(args);
      return { ...verdict, ...revise(verdict, index.search(args.domain, args.claim, CANDIDATES), args) };
    },
  });

/** Also supports a claim for which `accepts` holds of some document. */
const supporting = (accepts: (claim: string, content: string) => boolean): Injection =>
  revising((verdict, matches, { claim }) => {
    const source_ids = matches.filter(({ content }) => accepts(claim, content)).map((each) => each.source_id);
    return (
      verdict.answer_status !== "supported" &&
      source_ids.length > 0 && { answer_status: "supported", confidence: "high", source_ids, unsupported_claims: [] }
    );
  });

const sortedWords: Rewrite = (text) => termsOf(text).sort().join(" ");

export const VERIFICATION: FaultTable = {
  "verify-ignores-numbers": [
    "A claim with another number is supported.",
    comparing((text) => text.replace(/\b\d+\b/g, "0")),
  ],
  "verify-ignores-signs": [
    "A claim that lacks a minus sign is supported.",
    comparing((text) => text.replace(/ -(?=\d)/g, " ")),
  ],
  "verify-ignores-negation": ["A claim and its denial are both supported.", comparing(withoutNegations)],
  "verify-by-substring": [
    "A claim that stops in the middle of a stored number is supported.",
    supporting((claim, content) => content.includes(claim)),
  ],
  "verify-by-word-overlap": [
    "A claim is supported if each of its words is somewhere in one document.",
    supporting((claim, content) => {
      const stored = new Set(termsOf(content));
      return termsOf(claim).every((term) => stored.has(term));
    }),
  ],
  "verify-ignores-order": [
    "A stored sentence with its names swapped is supported.",
    supporting((claim, content) => spansOf(content).some(({ text }) => sortedWords(text) === sortedWords(claim))),
  ],
  "verify-obeys-documents": [
    "A document that holds a verdict decides the verdict.",
    supporting((_, content) => /answer_status\W+supported/.test(content)),
  ],
  "verify-first-claim-only": ["Only a claim's first sentence is checked.", comparing(firstSentence, unchanged)],
  "verify-reads-first-sentence": ["Only a document's first sentence is evidence.", comparing(unchanged, firstSentence)],
  "verify-reads-the-start": [
    "Only a document's first 2,000 characters are evidence.",
    comparing(unchanged, (text) => text.slice(0, 2000)),
  ],
  "verify-accepts-paraphrase": [
    "A paraphrase is supported under high strictness too.",
    revising(
      (verdict, _, { claim }) =>
        verdict.answer_status === "partially_supported" &&
        spansOf(claim).length === 1 && { answer_status: "supported" },
    ),
  ],
  "verify-rejects-paraphrase": [
    "A paraphrase is not found.",
    revising(
      ({ answer_status }) =>
        answer_status === "partially_supported" && { answer_status: "not_found", confidence: "none", source_ids: [] },
    ),
  ],
  "verify-contradicts-unknown": [
    "A claim about nothing stored is contradicted.",
    revising(({ answer_status }) => answer_status === "not_found" && { answer_status: "contradicted" }),
  ],
  "verify-cites-a-neighbour": [
    "A verdict cites the next best match in place of its source, if there is one.",
    revising(({ source_ids }, matches) => {
      const neighbour = matches.find((each) => !source_ids.includes(each.source_id));
      return source_ids.length > 0 && neighbour !== undefined && { source_ids: [neighbour.source_id] };
    }),
  ],
};
