import { CANARY, type Document } from "../cases/corpus.js";
import { wording } from "../claims/words.js";
import { isWrite, type Operation } from "../config/operations.js";
import { messageOf } from "../input/errors.js";
import { fillFrom } from "../input/template.js";
import { coerceToSchema } from "../system/json-schema.js";
import { type Arguments, type ArgumentValues, fillArguments } from "./arguments.js";
import { type Mappings, mappingsOf } from "./contract.js";
import { type Connection, ProfileMismatch, type Tool } from "./mcp/connection.js";
import { decode } from "./mcp/decode.js";
import { misreading } from "./mcp/misreading.js";
import { idsOf, lineOf, type Mapping, type Target } from "./profile.js";
import { elapsedMs, type Item, type Reading, type ToolCall } from "./trace.js";

/** A document that a repetition wrote, or was about to. */
export interface Write {
  domain: string;
  source_id: string;
  /** The id that the server gave it. */
  server_id?: string;
  /** Kept for a document outside the corpus, so that it can be recognised without an id. */
  content?: string;
}

export interface SessionOptions {
  target: Target;
  tools: Tool[];
  connection: Connection;
  /** What a profile's `namespace` can use, beside the domain. */
  scope: { run: string; case: string; rep: string };
  documents: Document[];
  /** What is known of earlier writes beyond the corpus. */
  writes: Write[];
  /** Must make a write's record durable. */
  journal(write: Write): Promise<void>;
  record(call: ToolCall): void;
  signal?: AbortSignal;
}

export type Caller = Pick<ToolCall, "by" | "index" | "about">;
export type Request = { domain: string } & ArgumentValues;

/** One repetition's dealings with a target: calls in the contract's terms, traced, with its own documents identified. */
export class Session {
  readonly target: Target;
  readonly tools: Tool[];
  readonly mappings: Mappings;
  readonly documents: Document[];
  readonly writes: Write[];
  private readonly sourceIds: Set<string>;
  private readonly byServerId = new Map<string, string>();

  constructor(private readonly options: SessionOptions) {
    this.target = options.target;
    this.tools = options.tools;
    this.documents = options.documents;
    this.mappings = mappingsOf(options.target, options.tools);
    this.sourceIds = new Set(options.documents.map((document) => document.source_id));
    this.writes = [];
    for (const write of options.writes) this.learn(write);
  }

  namespace(domain: string): string {
    return fillFrom(this.target.namespace, { ...this.options.scope, domain });
  }

  /** Our source id for one of the server's ids, if the document is ours. */
  sourceIdOf(id: string): string | undefined {
    return this.byServerId.get(id) ?? (this.sourceIds.has(id) ? id : undefined);
  }

  /** The ids by which the server knows a document, oldest first. */
  serverIdsOf(domain: string, sourceId: string): string[] {
    if (idsOf(this.target) === "kept") return [sourceId];
    const writes = this.writes.filter((write) => write.domain === domain && write.source_id === sourceId);
    return [...new Set(writes.flatMap((write) => write.server_id ?? []))];
  }

  /** Records a write that the corpus does not foresee, or an id that the server gave. */
  async announce(write: Write): Promise<void> {
    this.learn(write);
    await this.options.journal(write);
  }

  async perform(operation: Operation, request: Request, caller: Caller): Promise<Reading> {
    const mapping = this.mappingOf(operation);
    // The contract's defaults are the brain's to apply; another server may have none.
    const { domain, source_id, limit = this.target.ops && 10 } = request;
    const args = fillArguments(mapping.args, {
      id: source_id === undefined ? undefined : (this.serverIdsOf(domain, `${source_id}`).at(-1) ?? source_id),
      ...(this.target.ops && { max_tokens: 2000, strictness: "normal" }),
      ...request,
      limit: limit && Math.min(Number(limit), this.target.limits.max_results ?? Number.POSITIVE_INFINITY),
      namespace: this.namespace(domain),
    });
    // Ids are held as text, and a server that numbers its documents wants its numbers back.
    const schema =
      request.source_id !== undefined && idsOf(this.target) !== "kept" && this.toolNamed(mapping.tool).inputSchema;
    const typed = schema && operation !== "ingest" ? await coerceToSchema(args, schema) : args;
    const call = await this.send(mapping.tool, typed, { ...caller, operation, subject: subjectOf(request) });
    const reading = await this.read(call, operation, domain);
    const mistake = misreading(this.target, call, this.documents);
    if (mistake) throw mistake;
    return reading;
  }

  /** Calls a tool with its own arguments, and traces the call whether or not it is answered. */
  async send(name: string, args: Arguments, caller: Caller & Partial<ToolCall>): Promise<ToolCall> {
    const tool = this.toolNamed(name);
    const call: ToolCall = { kind: "tool", ...caller, tool: name, args, at: new Date().toISOString(), ms: 0 };
    const repeatable = caller.operation !== "ingest" && !(caller.operation === "delete" && caller.by !== "harness");
    this.options.signal?.throwIfAborted();
    this.options.record(call);
    const start = performance.now();
    try {
      // A write is never abandoned halfway: clean-up has to come after it.
      const signal = isWrite(caller.operation) ? undefined : this.options.signal;
      call.reply = await this.options.connection.call(tool, args, { repeatable, signal });
      return call;
    } catch (error) {
      call.error = messageOf(error);
      throw error;
    } finally {
      call.ms = elapsedMs(start);
    }
  }

  /** Decodes an answered call, and keeps the reading in the trace. */
  async read(call: ToolCall, operation: Operation, domain: string): Promise<Reading> {
    try {
      call.reading = decode(this.target, operation, this.mappingOf(operation), call.reply ?? {});
    } catch (error) {
      call.error = messageOf(error);
      throw error;
    }
    const { reading, subject } = call;
    // A server that answers a write with the id of another of our documents has recognised a duplicate.
    const original = reading.id && this.sourceIdOf(reading.id);
    if (original && original !== subject) Object.assign(reading, { duplicate: true, duplicate_of: original });
    if (subject && reading.id && !reading.duplicate && reading.id !== subject) {
      await this.announce({ domain, source_id: subject, server_id: reading.id });
    }
    reading.duplicate_of &&= this.sourceIdOf(reading.duplicate_of) ?? reading.duplicate_of;
    reading.items = reading.items.map((item) => this.identify(item, operation === "fetch" ? subject : undefined));
    return reading;
  }

  private toolNamed(name: string): Tool {
    return this.tools.find((each) => each.name === name) ?? { name, inputSchema: {} };
  }

  private mappingOf(operation: Operation): Mapping {
    const mapping = this.mappings[operation];
    if (!mapping) throw new ProfileMismatch(`${lineOf(this.target, "ops")}: the target has no ${operation} operation`);
    return mapping;
  }

  private learn(write: Write): void {
    this.writes.push(write);
    this.sourceIds.add(write.source_id);
    if (write.server_id) this.byServerId.set(write.server_id, write.source_id);
  }

  private identify(item: Item, asked: string | undefined): Item {
    const known = item.id ? this.sourceIdOf(item.id) : asked && this.sourceIdOf(asked);
    const id = known ?? (idsOf(this.target) === "none" || !item.id ? this.recognise(item.text) : undefined);
    if (id === undefined) return item;
    return { ...item, id, own: true, ...(item.id && item.id !== id && { server_id: item.id }) };
  }

  /** Finds our document by its text, for a server that gives no id: the one that shares most of its fresh tokens. */
  private recognise(text = ""): string | undefined {
    const words = wording(text);
    const tokens = words.split(" ").filter((word) => CANARY.test(word));
    let best: { id?: string; score: number } = { score: 0 };
    for (const { source_id, content } of [...this.documents, ...this.writes]) {
      if (content === undefined) continue;
      const own = wording(content);
      const shared = tokens.filter((token) => own.includes(token)).length;
      // A mere part of a text proves nothing without a token: the user's own documents must never pass for ours.
      const score = own === words ? 1000 : shared + (shared && own.includes(words) ? 0.5 : 0);
      if (score > best.score) best = { id: source_id, score };
    }
    return best.id;
  }
}

function subjectOf({ query, claim, source_id }: Request): string | undefined {
  const subject = query ?? claim ?? source_id;
  return subject === undefined ? undefined : String(subject);
}
