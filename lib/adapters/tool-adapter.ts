import { type Adapter, type Capabilities, outcomeOf, type Tool, UnreadableReply } from "../contract/adapter.js";
import { type Arguments, type Completed, notOk, timedCall } from "../contract/history.js";
import type { OperationName } from "../contract/operations/index.js";
import { argumentNames, byOperation, isWrite, OPERATIONS, takesStoredId } from "../contract/operations/index.js";
import { type Reply, textOf } from "../contract/reply.js";
import { UsageError } from "../input/errors.js";
import { coerceToSchema } from "../system/json-schema.js";
import { excerpt } from "../system/plain-text.js";
import { fillArguments } from "./arguments.js";
import { decode } from "./decode.js";
import { capabilitiesOf, type Mappings, mappingsOf } from "./mappings.js";
import { readAllPages } from "./paging.js";
import { lineOf, type Target } from "./profile.js";
import { profileMistakes } from "./profile-mistakes.js";

export interface CallOptions {
  /** Whether the call may be sent again when its outcome is unknown. */
  repeatable: boolean;
  signal?: AbortSignal;
}

/** Something that has tools: an MCP server, or a brain's methods. It throws a `ConnectionError` if it gets no reply. */
export interface ToolServer extends Pick<Adapter, "restarts" | "close"> {
  listTools(): Promise<Tool[]>;
  call(tool: Tool, args: Arguments, options: CallOptions): Promise<Reply>;
}

/** Another server may have no defaults, so a profile's call is given the contract's. */
const DEFAULTS = byOperation((name) =>
  Object.fromEntries(
    argumentNames(name).map((key) => [key, OPERATIONS[name].args.shape[key].safeParse(undefined).data]),
  ),
);

/** The adapter that turns operations into tool calls, as the profile or else the brain contract maps them. */
export function toolAdapter(target: Target, server: ToolServer): Adapter {
  let listing: Promise<{ capabilities: Capabilities; mappings: Mappings }> | undefined;

  function listed(): NonNullable<typeof listing> {
    listing ??= server.listTools().then((tools) => {
      const mistakes = profileMistakes(target, tools);
      if (mistakes.length) throw new UsageError(mistakes.join("\n"));
      return { capabilities: capabilitiesOf(target, tools), mappings: mappingsOf(target, tools) };
    });
    listing.catch(() => (listing = undefined));
    return listing;
  }

  async function callTool(...[name, args, operation, signal]: Parameters<Adapter["callTool"]>): Promise<Completed> {
    const { capabilities, mappings } = await listed();
    const tool = capabilities.tools.find((each) => each.name === name) ?? { name, inputSchema: {} };
    // Ids are held as text, and a server that numbers its documents wants its numbers back.
    const numbered = operation && takesStoredId(operation) && capabilities.ids !== "kept";
    const sent = numbered ? await coerceToSchema(args, tool.inputSchema) : args;
    // A write is never sent twice, and never abandoned halfway: clean-up has to come after it.
    const options = isWrite(operation) ? { repeatable: false } : { repeatable: true, signal };
    const { call, error } = await timedCall(name, sent, () => server.call(tool, sent, options));
    if (!call.reply) return outcomeOf(error, [call]);
    const mapping = operation && mappings[operation];
    if (mapping) return decode(target, operation, mapping, call);
    return call.reply.isError
      ? notOk("refused", excerpt(textOf(call.reply), 300), [call])
      : { outcome: "ok", result: { items: [] }, calls: [call] };
  }

  async function invoke(operation: OperationName, args: Arguments, signal?: AbortSignal): Promise<Completed> {
    const mapping = (await listed()).mappings[operation];
    if (!mapping) throw new UnreadableReply(`${lineOf(target, "ops")}: the target has no ${operation} operation`);
    const values: Arguments = { id: args.source_id, namespace: args.domain, ...(target.ops && DEFAULTS[operation]) };
    for (const [key, value] of Object.entries(args)) values[key] = value ?? values[key];
    values.limit &&= Math.min(Number(values.limit), target.limits.max_results ?? Number.POSITIVE_INFINITY);
    const call = (cursor?: unknown): Promise<Completed> =>
      callTool(mapping.tool, fillArguments(mapping.args, { ...values, cursor }), operation, signal);
    return mapping.next ? readAllPages(call, mapping.next, lineOf(target, `ops.${operation}.next`)) : call();
  }

  return {
    capabilities: async () => (await listed()).capabilities,
    invoke: (...args) => invoke(...args).catch(outcomeOf),
    callTool: (...args) => callTool(...args).catch(outcomeOf),
    restarts: () => server.restarts(),
    close: () => server.close(),
  };
}
