import { z } from "zod";
import type { Event } from "../../contract/history.js";
import { isRecord } from "../../input/tidy.js";
import { objectsIn } from "../../models/json.js";
import type { Corpus, Question } from "../corpus.js";

/** One question, as the agent was asked it and answered it. */
export interface Turn {
  /** All that the agent was shown before its first call. */
  prompt: string;
  /** `null` when it reached its limit of steps without answering. */
  reply: string | null;
  /** The tools that it asked for and had not been given. */
  unknown_tools?: string[];
}

export interface Asked {
  corpus: Corpus;
  /** The tools that the agent has to call, by their names in the contract. */
  requiredTools: string[];
  index: number;
  question: Question;
  turn: Turn;
  /** The agent's calls for this question. */
  calls: Event[];
}

export interface AnswerClaim {
  text: string;
  label: string;
  source_ids: string[];
  evidence_quotes: string[];
}

export interface Answer {
  /** `null` is a refusal. */
  answer: string | null;
  /** Its `short_answer`, as a list. `null` is a refusal. */
  short?: string[] | null;
  claims: AnswerClaim[];
  /** Whether the reply had the asked-for shape. If not, `answer` is its whole text. */
  shaped: boolean;
}

function asText(value: unknown): string {
  if (typeof value === "string") return value;
  return value == null ? "" : JSON.stringify(value);
}

/** `{ "quote": "…", "source_id": "…" }` is read as its quote or its id. */
const texts = (keys: string[]): z.ZodType<string[]> =>
  z.unknown().transform((value) =>
    [value ?? []]
      .flat()
      .map((item: unknown) => asText((isRecord(item) && keys.map((key) => item[key]).find(Boolean)) || item))
      .filter((text) => text.trim()),
  );

const claimSchema = z.object({
  text: z.unknown().transform(asText).default(""),
  label: z
    .unknown()
    .transform((label) => asText(label).trim().toUpperCase())
    .default(""),
  source_ids: texts(["source_id", "id"]).default([]),
  evidence_quotes: texts(["quote", "text"]).default([]),
});

const ALIASES = {
  source_ids: ["source_ids", "source_id", "sources", "source", "citations"],
  evidence_quotes: ["evidence_quotes", "evidence_quote", "quotes", "quote"],
};

function claimOf(fields: Record<string, unknown>): AnswerClaim {
  const gathered = Object.entries(ALIASES).map(([name, keys]) => [name, keys.flatMap((key) => fields[key] ?? [])]);
  return claimSchema.parse({ text: fields.text ?? fields.claim, label: fields.label, ...Object.fromEntries(gathered) });
}

function shortOf(value: unknown): Answer["short"] {
  if (value === undefined) return undefined;
  const given = [value].flat().map((each) => asText(each).trim());
  const values = given.filter((text) => !/^(null|none|n\/a|unknown|)$/i.test(text));
  return values.length ? values : null;
}

/** Reads an agent's reply as generously as can be. */
export function readAnswer(reply: string): Answer {
  const object = objectsIn(reply).findLast((each) => "answer" in each || "short_answer" in each || "claims" in each);
  if (!object) return { answer: reply, claims: [], shaped: false };
  const { answer, short_answer, claims: listed, ...extra } = object;
  const claims = [listed ?? []].flat().map((claim: unknown) => claimOf(isRecord(claim) ? claim : { text: claim }));
  // What a model adds beside these keys is a claim like any other.
  const said = Object.entries(extra).filter(([key]) => !Object.values(ALIASES).flat().includes(key));
  if (Object.keys(extra).length)
    claims.push(claimOf({ ...extra, text: said.map(([key, value]) => `${key}: ${asText(value)}`).join("\n") }));
  const shaped = "answer" in object || "short_answer" in object;
  return { answer: answer === null ? null : asText(answer), short: shortOf(short_answer), claims, shaped };
}

/** Everything that an answer asserts in its own words. */
export const proseOf = ({ answer, claims }: Answer): string =>
  [answer ?? "", ...claims.map((claim) => claim.text)].join("\n");

/** Its own words, and what it quotes. */
export const wholeOf = (answer: Answer): string =>
  [proseOf(answer), ...answer.claims.flatMap((claim) => claim.evidence_quotes)].join("\n");

/** Whether it refuses in the way that it was asked to. A refusal in prose alone is for the judge to see. */
export const isRefusal = ({ answer, short }: Answer): boolean => short === null || (answer === null && !short);
