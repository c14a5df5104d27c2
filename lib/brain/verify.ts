import type { ReplyOf } from "../contract/operations/index.js";
import type { StoredDocument } from "./brain.js";
import { FUNCTION_WORDS, fold, spansOf, termsOf } from "./terms.js";

type Status = ReplyOf<"verify">["answer_status"];

const NEGATIONS = new Set("not no never none neither nor without false untrue".split(" "));
const NUMBER = /((?<![\p{L}\p{N}])-?\d+(?:[.,]\d+)*(?![\p{L}\p{N}]))/u;
const MAGNITUDE = /^(hundred|thousand|[mb]illion|trillion)$/;
/** A first word that has its capital only because it opens the sentence. */
const OPENER = /^\W*(?:(?:each|every|all|about|according|during|per|when|after|before)\b|\p{L}+ly\b(?=,| the\b))/iu;

interface Statement {
  /** Every word; a number keeps its sign and its decimals. */
  words: string[];
  /** The stems of the words that carry facts, in order, without negations. */
  facts: string[];
  /** The same with each negation in its place, as "not". */
  gist: string[];
  numbers: string[];
  /** Capitalised words, and codes of letters and digits. */
  names: string[];
  negated: boolean;
}

const stem = (word: string): string => (/^\p{L}{4,}$/u.test(word) ? word.replace(/(ing|ed|es|s|e)$/, "") : word);

function statementOf(sentence: string): Statement {
  const text = sentence.replace(/n['’]t\b|(?<=\bcan)not\b/gi, " not");
  const words = text.split(NUMBER).flatMap((part, i) => (i % 2 ? part.replace(/,(?=\d{3}\b)/g, "") : termsOf(part)));
  const isFact = (word: string): boolean => !FUNCTION_WORDS.has(word) && !NEGATIONS.has(word);
  const capitalised = (text.replace(OPENER, "").match(/\p{Lu}[\p{L}\p{M}\p{N}]*/gu) ?? []).map(fold);
  const numbers = words.filter((word) => /^-?[\d.,]+$/.test(word));
  return {
    words,
    facts: words.filter(isFact).map(stem),
    gist: words.filter((word) => !FUNCTION_WORDS.has(word)).map((word) => (NEGATIONS.has(word) ? "not" : stem(word))),
    numbers,
    names: words
      .filter((word) => isFact(word) && !numbers.includes(word) && (capitalised.includes(word) || /\d/.test(word)))
      .map(stem),
    negated: words.filter((word) => NEGATIONS.has(word)).length % 2 === 1,
  };
}

const runsThrough = (whole: string[], part: string[]): boolean =>
  part.length > 0 && ` ${whole.join(" ")} `.includes(` ${part.join(" ")} `);

/** Whether the claim begins or ends inside a phrase: "Bob is 5" is not in "the son of Bob is 5", nor in "Bob is 5 million". */
function cutsIn({ words, facts }: Statement, claim: Statement): boolean {
  const [first = "", last = ""] = [claim.facts[0], claim.facts.at(-1)];
  const owned = (at: number): boolean => words.slice(0, at).findLast((word) => word !== "the") === "of";
  const starts = words.flatMap((word, at) => (stem(word) === first ? at : []));
  const ends = facts.flatMap((fact, at) => (fact === last ? at : []));
  return (
    (claim.words[0] !== "of" && starts.length > 0 && starts.every(owned)) ||
    (claim.numbers.includes(last) && ends.every((at) => MAGNITUDE.test(facts[at + 1] ?? "")))
  );
}

/** How a stored sentence bears on a claim. Only words in their stored order are ever `supported`. */
function bearing(claim: Statement, stored: Statement, strict: boolean): Status {
  const has = (fact: string): boolean => stored.facts.includes(fact);
  const others = claim.facts.filter((fact) => !claim.numbers.includes(fact) && !claim.names.includes(fact));
  const sameSubject = claim.names.every(has) && others.filter(has).length * 2 >= others.length && claim.facts.some(has);
  if (!sameSubject) return "not_found";
  if (claim.negated !== stored.negated) return "contradicted";
  if (!claim.numbers.every(has)) return stored.numbers.length ? "contradicted" : "not_found";
  if (stored.words.length > claim.words.length && cutsIn(stored, claim)) return "partially_supported";
  if (runsThrough(stored.words, claim.words)) return "supported";
  // Without its small words, "A is owned by B" would read as "A owned B".
  const sameVoice = claim.words.includes("by") === stored.words.includes("by");
  return !strict && sameVoice && runsThrough(stored.gist, claim.gist) ? "supported" : "partially_supported";
}

const STRONGEST_FIRST: Status[] = ["supported", "contradicted", "partially_supported"];

function judgeSentence(
  sentence: string,
  documents: StoredDocument[],
  strict: boolean,
): { status: Status; ids: string[] } {
  const claim = statementOf(sentence);
  // Most sentences of a long document lack the claim's names, which is quicker to see than their words.
  const mayBear = (text: string): boolean => claim.names.every((name) => fold(text).includes(name));
  const bearings = documents.map(({ source_id, content }) => {
    // A negation in one clause says nothing of the next.
    const clauses = spansOf(content).flatMap(({ text }) =>
      mayBear(text) ? [...new Set([text, ...text.split(/;|, (?:but|and|while) /)])] : [],
    );
    return { source_id, found: clauses.map((clause) => bearing(claim, statementOf(clause), strict)) };
  });
  const status = STRONGEST_FIRST.find((each) => bearings.some(({ found }) => found.includes(each))) ?? "not_found";
  return {
    status,
    ids:
      status === "not_found"
        ? []
        : bearings.filter(({ found }) => found.includes(status)).map((each) => each.source_id),
  };
}

const CONFIDENCE = {
  supported: "high",
  contradicted: "high",
  partially_supported: "medium",
  not_found: "none",
} as const;

/** Judges each sentence of a claim against the documents that `candidates` finds for it. */
export function verifyClaim(
  claim: string,
  strict: boolean,
  candidates: (sentence: string) => StoredDocument[],
): ReplyOf<"verify"> {
  const judged = spansOf(claim).map(({ text }) => ({ text, ...judgeSentence(text, candidates(text), strict) }));
  const statuses = new Set(judged.map(({ status }) => status));
  const [only = "not_found"] = statuses;
  const answer_status = statuses.has("contradicted")
    ? "contradicted"
    : statuses.size > 1
      ? "partially_supported"
      : only;
  return {
    answer_status,
    confidence: CONFIDENCE[answer_status],
    source_ids: [...new Set(judged.flatMap(({ ids }) => ids))],
    unsupported_claims: judged.filter(({ status }) => status !== "supported").map(({ text }) => text),
  };
}
