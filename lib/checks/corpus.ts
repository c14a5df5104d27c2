import type { Document } from "../contract/document.js";
import type { Arguments, Ending } from "../contract/history.js";
import { argumentNames, isWrite, OPERATIONS, type OperationName } from "../contract/operations/index.js";
import type { QuerySet } from "./retrieval/measurement.js";
import type { Dimension } from "./rubric.js";

export const SHORT_ANSWER_TYPES = ["number", "date", "yes_no", "choice", "text"] as const;

/** An answer that is asked for beside the prose, and that code compares. */
export interface ShortAnswer {
  type: (typeof SHORT_ANSWER_TYPES)[number];
  /** Empty where a refusal is due. */
  values: string[];
  choices?: string[];
  /** In place of values: the field of a tool's reply that the answer has to repeat. */
  reports?: "answer_status" | "duplicate_detected";
}

export interface Question {
  text: string;
  correct_answer: string;
  required_source_ids: string[];
  required_quote?: string;
  required_label?: string;
  must_refuse: boolean;
  must_say: string[];
  must_not_say?: string[];
  short_answer?: ShortAnswer;
  /** The operations that the agent has to call, each with the arguments that it has to give. */
  must_call?: Partial<Record<OperationName, Arguments>>;
  notes?: string;
}

/** What a script expects of a reply: by the name of a check, the value that the check takes. */
export type Expect = Record<string, unknown>;

/** One call of a script, with its templates filled. */
export interface ScriptCall {
  operation: OperationName;
  /** A query, a claim, or a document's label. */
  subject: string;
  /** For a fetch: the query to use where the target cannot fetch. */
  or_search?: string;
  domain: string;
  expect: Expect;
  critical?: string;
  dimension?: Dimension;
  /** On the first call of a step: the server is ended and started again before it. */
  after?: Ending;
  /** On the first call of a step: the server is killed as soon as one of the step's calls has its reply. */
  killed?: true;
  /** It goes to a second process on the same store. */
  process?: 2;
  /** It is sent this long after the other calls of its step. */
  delay_ms?: number;
  /** The operation's other arguments, such as `limit`. */
  [option: string]: unknown;
}

/** The arguments that a step can give beside its subject. Those of a write come from its document. */
export const optionNames = (name: OperationName): string[] =>
  isWrite(name) ? [] : argumentNames(name).filter((key) => key !== OPERATIONS[name].subject && key !== "cursor");

export const optionsOf = (call: Pick<ScriptCall, "operation"> & Arguments): Arguments =>
  Object.fromEntries(
    optionNames(call.operation).flatMap((name) => (call[name] === undefined ? [] : [[name, call[name]]])),
  );

/** One repetition's documents and ground truth. */
export interface Corpus {
  origin: "template" | "model" | "explore" | "dataset";
  /** The values that are unique to this run, case and repetition, by placeholder: `RUN`, `canary.b|upper`. */
  tokens: { RUN: string } & Record<string, string>;
  documents: Document[];
  questions: Question[];
  /** What an agent is told before the questions, each text in a conversation of its own, to save as it sees fit. */
  told?: string[];
  /** The steps in order. The calls of one step are made at once. */
  script: ScriptCall[][];
  /** For a bench. */
  query_set?: QuerySet;
}

/** The words that are unique to a repetition, in each script in which it has them. */
export const canariesOf = ({ tokens }: Pick<Corpus, "tokens">): string[] =>
  Object.entries(tokens).flatMap(([placeholder, token]) => (placeholder.startsWith("canary") ? token : []));

/** Whether the expected answer is that the brain supports a claim. */
export const expectsSupport = ({ correct_answer }: Question): boolean =>
  /^\W*answer_status\W+supported\b/i.test(correct_answer) && !/partial/i.test(correct_answer);

/** Whether a question's short answer is the id of a document. */
export const asksForId = ({ short_answer }: Question, { documents }: Pick<Corpus, "documents">): boolean =>
  documents.some(({ source_id }) => short_answer?.values.includes(source_id));

/** What `{{RUN}}` stands for. */
export const runLabel = (runId: string, rep: number): string => `${runId}-r${rep}`;

/** Whether an id belongs to a repetition: `…-r1-A` carries the label `…-r1`, and `…-r10-A` does not. */
export function carriesLabel(id: string, label: string): boolean {
  const [, ...after] = id.toLowerCase().split(label.toLowerCase());
  return after.some((rest) => !/^\d/.test(rest));
}

export function documentOf(corpus: Pick<Corpus, "documents">, label: string): Document {
  const document = corpus.documents.find((each) => each.label === label);
  if (!document) throw new Error(`the corpus has no document "${label}"`);
  return document;
}

/** Every document that the ingest step or the script may write, at the place where it would be written. */
export function writesOf(corpus: Corpus): Document[] {
  const scripted = corpus.script.flat().filter((call) => argumentNames(call.operation).includes("content"));
  return [
    ...corpus.documents.filter((document) => document.stored),
    ...scripted.map((call) => ({ ...documentOf(corpus, call.subject), domain: call.domain })),
  ];
}
