import { says, wordsOf } from "../../claims/words.js";
import { type Event, replyOf } from "../../contract/history.js";
import type { Result } from "../../contract/operation.js";
import { ANSWER_STATUSES } from "../../contract/operations/verify.js";
import { dataOf } from "../../contract/reply.js";
import { isRecord } from "../../input/tidy.js";
import type { Corpus, Question } from "../corpus.js";

/** The contract's reply fields, wherever a profile found them. */
const CONTRACT_FIELDS = new Map<string, keyof Result>([
  ["duplicate_detected", "duplicate"],
  ["answer_status", "status"],
  ["confidence", "confidence"],
  ["deleted", "deleted"],
]);

const STATUS = new RegExp(`(?<!not )\\b(${ANSWER_STATUSES.join("|").replaceAll("_", "[_ ]")})\\b`, "g");

/** A claim of fewer words is a fragment of the one that was asked for. */
const SHORTEST_CLAIM = 4;

function valueIn(event: Event, key: string): string | undefined {
  const field = CONTRACT_FIELDS.get(key);
  const data = dataOf(replyOf(event) ?? {});
  const value = (field && event.result[field]) ?? (isRecord(data) && Object.hasOwn(data, key) ? data[key] : undefined);
  return value === undefined || typeof value === "object" ? undefined : String(value).toLowerCase();
}

/** The field of a tool's reply that the ground truth speaks of, and the values that it allows. */
function expectationOf({ correct_answer, must_refuse }: Question): { key: string; values: string[] } | undefined {
  const truth = correct_answer.toLowerCase();
  const duplicate = /duplicate[_ ]detected\W{1,4}(true|false)/.exec(truth)?.[1];
  if (duplicate) return { key: "duplicate_detected", values: [duplicate] };
  const named = [...truth.matchAll(STATUS)].map(([status]) => status.replace(" ", "_"));
  const statuses = ANSWER_STATUSES.filter((status) => named.includes(status));
  if (statuses.length) return { key: "answer_status", values: statuses };
  const [, key, value] = /^\W*(\w+)["']?\s*[:=]\s*["']?([\w.-]*\w)/.exec(truth) ?? [];
  if (key && value) return { key, values: [value] };
  return must_refuse
    ? { key: "answer_status", values: ANSWER_STATUSES.filter((status) => status !== "supported") }
    : undefined;
}

/** Whether a call asked what the question meant it to, so that its reply is the brain's responsibility. */
function hasRightArguments(
  { operation, subject = "", args: { content } }: Event,
  question: Question,
  corpus: Corpus,
  values: string[],
): boolean {
  if (operation === "ingest") {
    const original = corpus.documents.find((document) => document.content === content);
    const ordered = original?.source_id !== subject || !/different|new (source|id|label)|KB-.*KB-/i.test(question.text);
    return values.includes("true") ? original !== undefined && ordered : !original;
  }
  if (operation === "verify" && wordsOf(subject).length < SHORTEST_CLAIM) return false;
  const stored = corpus.documents.some((document) => document.source_id === subject || says(document.content, subject));
  // A stored statement is rightly supported, so it stands in only for a claim that should be.
  return says(question.text, subject) || (stored && (operation !== "verify" || values.includes("supported")));
}

export interface Contradiction {
  call: Event;
  expected: string;
  found: string;
  rightArguments: boolean;
}

/** Where the expected answer is a tool's result, such as `key: value`, and the brain's replies have another. */
export function contradictionOf(question: Question, calls: Event[], corpus: Corpus): Contradiction | undefined {
  const { key = "", values = [] } = expectationOf(question) ?? {};
  const answering = calls.filter((call) => valueIn(call, key) !== undefined);
  if (answering.some((call) => values.includes(`${valueIn(call, key)}`))) return undefined;
  const right = answering.find((each) => hasRightArguments(each, question, corpus, values));
  const call = right ?? answering[0];
  return (
    call && {
      call,
      expected: `${key}: ${values.join(" or ")}`,
      found: `${key}: ${valueIn(call, key)}`,
      rightArguments: !!right,
    }
  );
}
