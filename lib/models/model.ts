import type { LanguageModelV3FunctionTool, LanguageModelV3Message } from "@ai-sdk/provider";

export type Message = LanguageModelV3Message;
export const ROLES = ["generator", "agent", "judge"] as const;
export type Role = (typeof ROLES)[number];

export interface Usage {
  /** All of the input, cached or not. */
  input: number;
  output: number;
  /** The parts of `input` that were read from and written to the provider's cache. Left out when 0. */
  cache_read?: number;
  cache_write?: number;
}

export interface ToolRequest {
  id: string;
  name: string;
  /** The arguments as the model wrote them, which need not be JSON. */
  input: string;
}

export interface Completion {
  text: string;
  tool_requests: ToolRequest[];
  /** `length`: the reply was cut off, and must not be parsed. */
  finish: "stop" | "length" | "tool-calls" | "content-filter" | "error" | "other";
  /** `null` when the provider reported none. */
  usage: Usage | null;
  /** The reply as the next request has to repeat it. */
  message: Message;
}

export interface ModelRequest {
  messages: Message[];
  tools?: LanguageModelV3FunctionTool[];
  signal?: AbortSignal;
}

export interface Model {
  /** `PROVIDER:ID` */
  name: string;
  /** One request, retried while the provider's failure is a passing one. */
  complete(request: ModelRequest): Promise<Completion>;
}

/** A model gave no reply. With `lasting`, no later call would fare better: a refused key, a spent quota. */
export class ModelError extends Error {
  override readonly name = "ModelError";

  constructor(
    message: string,
    readonly lasting: boolean,
  ) {
    super(message);
  }
}

export interface ModelCall {
  kind: "model";
  role: Role;
  model: string;
  /** Which question the agent was answering, from 0. */
  index?: number;
  /** The system and user text added since the conversation's last call. Tool replies stand in the trace themselves. */
  prompt: string;
  reply?: string;
  tool_requests?: ToolRequest[];
  finish?: Completion["finish"];
  usage?: Usage | null;
  error?: string;
  at: string;
  ms: number;
}

export const userMessage = (text: string): Message => ({ role: "user", content: [{ type: "text", text }] });
