import { Bm25Index } from "../../checks/retrieval/bm25.js";
import type { CreateAdapter } from "../module/protocol.js";

/** The baseline of `bench` as a target, so that it takes the same way as any server. It only stores and searches. */
const create: CreateAdapter = () => {
  const index = new Bm25Index();
  const documents: { source_id: string; content: string }[] = [];
  return {
    ingest({ source_id, content }) {
      documents.push({ source_id, content });
      index.add(content);
      return { source_id, duplicate_detected: false };
    },
    search: ({ query, limit }) => ({
      results: index.search(query, limit).flatMap(({ document }) => documents[document] ?? []),
    }),
  };
};

export default create;
