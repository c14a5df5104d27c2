import { z } from "zod";
import { type Judgements, MEASURES, type Ranking } from "./metrics.js";

export interface Query {
  /** Unique in its dataset. */
  id: string;
  text: string;
  kind?: string;
  /** By the documents' labels. */
  judgements: Judgements;
  answer?: string;
  /** When it is asked. Only a model that answers is told. */
  date?: string;
}

/** What a bench asks of a corpus. None of it but a query's text reaches the brain. */
export interface QuerySet {
  queries: (Query & { baseline: Ranking })[];
  /** The labels of documents that have the same text. */
  copies: string[][];
  /** When a document was written, by its label. */
  dates: [label: string, date: string][];
  /** How many documents were cut to the longest text that the target takes. */
  cut: number;
}

/** What came back for one query. */
export interface Search {
  error?: string;
  ms: number;
  reply_chars: number;
  results: { document: string | null; text: string }[];
}

/** How a corpus went into the brain. */
export interface Load {
  sent: number;
  /** Not sent, because a user's server had them already. */
  held: number;
  first_held?: string;
  refused: number;
  first_refusal?: string;
  duplicates: number;
  /** The time in calls, for every document but the first, which may have to load a model. */
  ms: number;
  /** How many documents were looked for afterwards, and how many of those showed. */
  sampled: number;
  shown: number;
  /** Why the collection was not stored to its end. */
  stopped?: string;
}

const scoresSchema = z.record(z.enum(MEASURES), z.number());

export const queryResultSchema = z.object({
  id: z.string(),
  text: z.string(),
  kind: z.string().optional(),
  judgements: z.array(z.tuple([z.string(), z.number()])),
  error: z.string().optional().describe("Why the search failed. There are no scores then."),
  ranking: z.array(z.string().nullable()).describe("Best first; null is a result that could not be traced."),
  scores: scoresSchema.optional(),
  bm25: scoresSchema,
  ms: z.number(),
  reply_chars: z.number(),
  answer: z.object({ given: z.string(), expected: z.string(), correct: z.boolean(), f1: z.number() }).optional(),
});
export type QueryResult = z.infer<typeof queryResultSchema>;

const shownSchema = z.object({ document: z.string().nullable(), text: z.string() });

/** A query that went badly, with the start of each text. */
export const worstQuerySchema = z.object({
  id: z.string(),
  text: z.string(),
  kind: z.string().optional(),
  ndcg: z.number(),
  bm25_ndcg: z.number(),
  wanted: z.array(shownSchema),
  returned: z.array(shownSchema),
});
export type WorstQuery = z.infer<typeof worstQuerySchema>;

export const WORST_KEPT = 10;

/** The lowest scores first, and among them the queries that BM25 does best on. */
export const worstFirst = <T extends Pick<WorstQuery, "ndcg" | "bm25_ndcg">>(queries: T[]): T[] =>
  queries
    .filter(({ ndcg }) => ndcg < 1)
    .sort((a, b) => a.ndcg - b.ndcg || b.bm25_ndcg - a.bm25_ndcg)
    .slice(0, WORST_KEPT);

/** One repetition of a bench. */
export interface Measurement {
  documents: number;
  load: Load;
  /** From the last write until the sampled documents could be found; `null` if none could. */
  searchable_ms: number | null;
  queries: QueryResult[];
  worst: WorstQuery[];
}
