import type { ArgumentsOf, OperationName, ReplyOf } from "../contract/operations/index.js";

export interface StoredDocument {
  source_id: string;
  title: string;
  content: string;
  version: number;
  tags?: string[];
  metadata?: Record<string, unknown>;
}

type Replies = Omit<{ [K in OperationName]: ReplyOf<K> }, "search"> & {
  search: { results: (StoredDocument & { score: number })[] };
};

/** The operations of the reference brain, apart from MCP. What a method throws is the tool's error. */
export type Brain = { [K in OperationName]: (args: ArgumentsOf<K>) => Promise<Replies[K]> };
