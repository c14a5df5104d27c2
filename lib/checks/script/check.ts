import type { z } from "zod";
import type { Document } from "../../contract/document.js";
import type { Event, History } from "../../contract/history.js";
import type { Item, Operation, Result } from "../../contract/operation.js";
import { excerpt } from "../../system/plain-text.js";
import type { ScriptCall } from "../corpus.js";
import type { Dimension } from "../rubric.js";

/** What a check is shown: one call of a script, and what became of it. */
export interface Observed {
  call: ScriptCall;
  event: Event;
  /** The script's whole history, for a check that compares calls. */
  history: History;
  /** The event's result. */
  result: Result;
  /** The results that are this repetition's own. Others share the domain, and count for nothing. */
  own: Item[];
  documents: Document[];
  documentOf(label: string): Document;
}

export interface Decision {
  passed: boolean;
  /** These two complete the sentence "expected …, found …". */
  expected: string;
  found: string;
  /** Tells two ways of failing apart, such as "absent" and "wrong". Shrinking keeps to one. */
  manner?: string;
}

/** Something that a script can expect of a reply. Case files, skipping and shrinking derive from this. */
export interface Check<Wanted = unknown> {
  /** What a case may write as its value. Default: anything. */
  schema?: z.ZodType<Wanted>;
  /** Whether that value holds documents' labels, or texts with placeholders. */
  names?: "documents" | "texts";
  /** It applies to the operations that have this field; `items` means those that list documents. Default: to all. */
  field?: string;
  /** A target is skipped unless it has these: arguments or fields of the operation, or `verbatim`. */
  needs?: string[];
  /** The step has to give this argument. */
  option?: string;
  /** The part of the score that it counts toward. Default: `retrieval_tool_use`. */
  dimension?: Dimension;
  /** It expects the documents that it names in the reply, so they are waited for until they can be found. */
  awaits?: boolean;
  /** What shrinking has to know. */
  shrink?: {
    /** Each entry of its list is an expectation of its own, and can be dropped. */
    divisible?: boolean;
    /** It cannot start to fail on a healthy brain because a document that it does not name is gone. */
    independent?: boolean;
    /** A slow index can fail it, and it does not itself wait. */
    needsIndex?: boolean;
    /** Its right result depends on the whole of a text, in a way that differs from brain to brain. */
    wholeText?: boolean;
  };
  decide(wanted: Wanted, observed: Observed): Decision;
}

export const defineCheck = <Wanted>(check: Check<Wanted>): Check<Wanted> => check;

export const appliesTo = ({ field }: Check, { lists, fields }: Operation): boolean =>
  field === undefined || (field === "items" ? lists === true : field in fields);

export const quoted = (text: string): string => JSON.stringify(excerpt(text, 120));

export const idsOfItems = (items: Item[]): string[] => items.map((item) => item.id);

export const listedIds = (ids: string[]): string =>
  ids.length
    ? `${ids.slice(0, 4).join(", ")}${ids.length > 4 ? ` and ${ids.length - 4} more` : ""}`
    : "none of our documents";

export function equals(name: string, wanted: unknown, value: unknown): Decision {
  const found = value === undefined ? `no ${name}` : `${name} ${value}`;
  return { passed: wanted === value, expected: `${name} ${wanted}`, found };
}
