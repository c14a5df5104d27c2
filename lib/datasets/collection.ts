import { z } from "zod";
import type { Query } from "../checks/retrieval/measurement.js";
import { UsageError } from "../input/errors.js";
import { LIMITS } from "../input/limits.js";
import { excerpt } from "../system/plain-text.js";

export interface SourceDocument {
  id: string;
  text: string;
  date?: string;
}

/** Documents that are stored together, and the queries that are asked of them. */
export interface Collection {
  documents: SourceDocument[];
  queries: Query[];
}

/** Counts something about a dataset that its user should know. `what` names the things, such as "judgements that …". */
export type Remark = (what: string, example: string) => void;

export interface Dataset {
  format: "beir" | "locomo" | "longmemeval" | "own";
  /** Whether the order of the documents means something, as that of a conversation does. */
  ordered: boolean;
  /** Reads the files from their start. */
  collections(remark: Remark): AsyncIterable<Collection>;
}

/** Ids and answers are text, and files often have them as numbers. */
export const textual = z.union([z.string(), z.number()]).transform((value) => `${value}`.trim());

export const idSchema = textual.pipe(z.string().min(1).max(500));

export const titled = (title: string | null | undefined, text: string): string =>
  [title?.trim(), text.trim()].filter(Boolean).join("\n");

function pastLimit(at: string, limit: number, what: string): never {
  throw new UsageError(`${at}: the limit is ${limit} ${what}`);
}

/** Gathers a collection, and refuses what is past a limit as soon as it is read. `at` is always `file:line`. */
export class CollectionBuilder {
  private readonly documents = new Map<string, SourceDocument & { at: string }>();
  private readonly queries = new Map<string, Query & { at: string }>();
  private characters = 0;

  constructor(private readonly remark: Remark) {}

  textOf(id: string): string | undefined {
    return this.documents.get(id)?.text;
  }

  addDocument(at: string, document: SourceDocument): void {
    const { id, text } = document;
    const earlier = this.documents.get(id);
    if (earlier && earlier.text !== text)
      throw new UsageError(`${at}: the document id "${excerpt(id, 60)}" is also at ${earlier.at}, with another text`);
    if (earlier || !text) {
      this.remark(`documents that ${text ? "are repeated, stored once" : "have no text, left out"}`, `${id} at ${at}`);
      return;
    }
    this.documents.set(id, { ...document, at });
    this.characters += text.length;
    if (this.documents.size > LIMITS.collectionDocuments) pastLimit(at, LIMITS.collectionDocuments, "documents");
    if (this.characters > LIMITS.collectionCharacters)
      pastLimit(at, LIMITS.collectionCharacters, "characters in all documents");
  }

  addQuery(at: string, query: Query): void {
    const { id, text, judgements } = query;
    const earlier = this.queries.get(id);
    if (earlier) throw new UsageError(`${at}: the question id "${excerpt(id, 60)}" is also at ${earlier.at}`);
    if (!text.trim()) throw new UsageError(`${at}: the question has no text`);
    if (!judgements.length) this.remark("questions that name no relevant document, left out", `${id} at ${at}`);
    else this.queries.set(id, { ...query, judgements: [...new Map(judgements)], at });
    if (this.queries.size > LIMITS.datasetQueries) pastLimit(at, LIMITS.datasetQueries, "questions");
  }

  /** A judgement that points at no document stays, as it does for trec_eval, so that published figures compare. */
  finish(): Collection {
    for (const { id, judgements } of this.queries.values()) {
      for (const [document] of judgements.filter(([each]) => !this.documents.has(each)))
        this.remark("judgements that point at no document, counted as not found", `"${document}" for question ${id}`);
    }
    return {
      documents: [...this.documents.values()].map(({ at, ...document }) => document),
      queries: [...this.queries.values()].map(({ at, ...query }) => query),
    };
  }
}
