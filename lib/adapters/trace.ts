import type { Operation } from "../config/operations.js";
import type { Arguments } from "./arguments.js";
import type { Reply } from "./mcp/connection.js";

/** One document, or a part of one, in a reply. */
export interface Item {
  /** Our source id where the document is one of the repetition's; else the server's id, if it gave one. */
  id: string;
  own: boolean;
  /** The server's id, where it is not ours. */
  server_id?: string;
  text?: string;
  title?: string;
  version?: number;
}

/** A reply in the contract's terms, whatever the server's own. */
export interface Reading {
  /** The server's words, when it refused the call. */
  refused?: string;
  items: Item[];
  /** The id under which an ingest stored its document. */
  id?: string;
  duplicate?: boolean;
  duplicate_of?: string;
  deleted?: boolean;
  status?: string;
  confidence?: string;
  unsupported?: string[];
}

export interface ToolCall {
  kind: "tool";
  /** `harness` stores, confirms and cleans up; `control` repeats a lookup that the agent should have made. */
  by: "harness" | "script" | "agent" | "control";
  tool: string;
  operation?: Operation;
  args: Arguments;
  /** Which question the agent was answering, or which step of the script this is, from 0. */
  index?: number;
  /** The call's query, claim or source id. */
  subject?: string;
  /** For a control query, the source that it looks for. */
  about?: string;
  /** The text that an agent's ingest sent. */
  content?: string;
  /** An agent's arguments break the tool's schema. */
  invalid?: boolean;
  reply?: Reply;
  reading?: Reading;
  /** Why there is no reply, or no reading of it. */
  error?: string;
  at: string;
  ms: number;
}

export const elapsedMs = (start: number): number => Math.round((performance.now() - start) * 100) / 100;
