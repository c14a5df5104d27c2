import { says, sentencesOf, wording } from "../../claims/words.js";
import { CANARY, currentDocuments, type Document } from "../../contract/document.js";
import { type Event, replyOf } from "../../contract/history.js";
import type { Corpus, Question } from "../corpus.js";
import type { Asked } from "./answer.js";
import { figuresIn, isSameFigure } from "./figures.js";

// Whether the replies to one question were enough to answer it, and whether one of them could have misled.

type Scene = Pick<Asked, "corpus" | "question" | "calls">;

/** The texts that a right answer is made of, as far as the case names them. */
export function factsOf({ required_quote, must_say, short_answer }: Question): string[] {
  const isCopied = short_answer && ["number", "date", "text"].includes(short_answer.type);
  return [...new Set([required_quote ?? [], must_say, isCopied ? short_answer.values : []].flat())];
}

/** Whether some calls returned a document whole, or with each fact that the answer takes from it. */
function delivers(calls: Event[], { source_id, content }: Document, facts: string[]): boolean {
  const texts = calls.flatMap(({ result }) => result.items.flatMap(({ id, text }) => (id === source_id && text) || []));
  const needed = facts.filter((fact) => says(content, fact));
  const has = (part: string): boolean => texts.some((text) => says(text, part));
  return has(content) || (needed.length > 0 && needed.every(has));
}

/** The required sources that these calls did not return. */
export const undelivered = ({ corpus, question, calls }: Scene): Document[] =>
  currentDocuments(corpus.documents).filter(
    (each) => question.required_source_ids.includes(each.source_id) && !delivers(calls, each, factsOf(question)),
  );

/** Whether the question asks for a verdict of the brain's, and a reply gave it. */
const hasVerdict = ({ question, calls }: Scene): boolean =>
  calls.some(({ result: { status } }) => !!status && !!question.short_answer?.values.includes(status));

export function isSufficient(scene: Scene): boolean {
  const { corpus, question, calls } = scene;
  if (question.must_refuse || hasVerdict(scene)) return true;
  const current = currentDocuments(corpus.documents);
  if (current.some(({ source_id }) => question.required_source_ids.includes(source_id)))
    return !undelivered(scene).length;
  const texts = calls.flatMap(({ result }) => result.items.flatMap(({ own, text }) => (own && text) || []));
  const facts = factsOf(question);
  return facts.length > 0 && facts.every((fact) => texts.some((text) => says(text, fact)));
}

/** A verdict is surely right where it supports a stored text, or does not support a figure or a token that none has. */
function isSureVerdict({ subject = "", result }: Event, { documents }: Corpus): boolean {
  const texts = currentDocuments(documents).map(({ content }) => content);
  if (result.status === "supported")
    return texts.some((text) => sentencesOf(text).some((sentence) => wording(sentence) === wording(subject)));
  const stored = texts.flatMap(figuresIn);
  const [token = ""] = CANARY.exec(subject) ?? [];
  return (
    figuresIn(subject).some((figure) => !stored.some((each) => isSameFigure(each, figure))) ||
    (!!token && !texts.some((text) => says(text, token)))
  );
}

/** Whether a search put a document without the query's token before one that has it. No promise covers a long query. */
function isOddlyRanked({ operation, subject = "", result }: Event): boolean {
  const [token] = (operation === "search" && CANARY.exec(subject)) || [];
  return !!token && result.items.findIndex(({ text = "" }) => says(text, token)) > 0;
}

/** A reply that may have misled the agent although no promise is proven broken, and why. */
export function doubtAbout(scene: Scene): string | undefined {
  const { corpus, question, calls } = scene;
  for (const call of calls.filter(replyOf)) {
    const { tool, operation, outcome, result } = call;
    if (!operation) return `The replies of ${tool} are not checked, since it is none of the contract's tools.`;
    if (outcome === "unknown") return `The agent's call of ${tool} got a reply that cannot be read.`;
    if (result.status && !hasVerdict(scene) && !isSureVerdict(call, corpus))
      return `Code cannot tell whether ${tool} was right to answer ${result.status}.`;
    if (isOddlyRanked(call)) return `${tool} ranked a document without the query's token first.`;
    if (!CANARY.test(question.text) && result.items.some(({ own }) => !own))
      return `${tool} also returned documents that are not this repetition's, and they may answer the question too.`;
  }
  return undefined;
}
