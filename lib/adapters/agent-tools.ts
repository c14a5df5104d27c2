import { CONTRACT_TOOLS, isWrite, OPERATIONS, type Operation } from "../config/operations.js";
import { isRecord } from "../input/tidy.js";
import { fitsSchema } from "../system/json-schema.js";
import { type Arguments, placeholdersOf, valuesIn, withNamespace } from "./arguments.js";
import type { Mappings } from "./contract.js";
import { ProfileMismatch, type Tool } from "./mcp/connection.js";
import type { Session } from "./session.js";
import type { ToolCall } from "./trace.js";

/** What an agent may do to a brain. */
export interface Permit {
  /** The write operations that the case names. */
  writes: Operation[];
  /** The case's domains; the first is the default. */
  domains: string[];
  /** Whether a source id that is not yet one of the repetition's may become one. */
  mayCreate(sourceId: string): boolean;
  /** Which document a text is, for a server whose ingest takes no id. */
  sourceIdOfText?(content: string): string | undefined;
}

const operationsOf = (mappings: Mappings, tool: string): Operation[] =>
  OPERATIONS.filter((operation) => mappings[operation]?.tool === tool);

/** The server's own tools that read, and those that write only where they are permitted. */
export function agentTools(
  { target, tools, mappings }: Pick<Session, "target" | "tools" | "mappings">,
  writes: Operation[],
): Tool[] {
  return tools.filter(({ name, annotations }) => {
    const operations = operationsOf(mappings, name);
    if (operations.length) return operations.some((each) => !isWrite(each) || writes.includes(each));
    if (target.tools.write.includes(name)) return false;
    return target.tools.read.includes(name) || (!target.ops && annotations?.readOnlyHint === true);
  });
}

/** Tells the agent what the case's `brain_*` names stand for on this server. */
export function explainTools(mappings: Mappings, offered: Tool[], nameOf: (tool: string) => string): string[] {
  return OPERATIONS.flatMap((operation) => {
    const mapping = mappings[operation];
    if (!mapping || !offered.some(({ name }) => name === mapping.tool)) return [];
    if (nameOf(mapping.tool) === CONTRACT_TOOLS[operation]) return [];
    return `${CONTRACT_TOOLS[operation]} means ${nameOf(mapping.tool)}, with arguments like ${JSON.stringify(mapping.args)}.`;
  });
}

/** One tool can serve several operations; its constant arguments (`action: "search"`) tell which. */
function operationFor(mappings: Mappings, tool: string, args: Arguments): Operation | "ambiguous" | undefined {
  const operations = operationsOf(mappings, tool);
  if (operations.length < 2) return operations[0];
  const constantsMatch = (operation: Operation): boolean =>
    Object.entries(mappings[operation]?.args ?? {}).every(
      ([key, value]) => placeholdersOf(value).length > 0 || JSON.stringify(value) === JSON.stringify(args[key]),
    );
  return operations.find(constantsMatch) ?? (operations.some(isWrite) ? "ambiguous" : operations[0]);
}

/** The arguments that carry the namespace: the operation's own, or for another tool those of the same name. */
function namespaceTemplate(mappings: Mappings, tool: Tool, operation: Operation | undefined): Arguments {
  if (operation) return mappings[operation]?.args ?? {};
  const properties = isRecord(tool.inputSchema.properties) ? tool.inputSchema.properties : {};
  const all = Object.values(mappings).flatMap((mapping) => Object.entries(mapping.args));
  return Object.fromEntries(
    all.filter(([key, value]) => key in properties && placeholdersOf(value).join() === "namespace"),
  );
}

function objection(session: Session, permit: Permit, operation: Operation, args: Arguments): string | undefined {
  if (!permit.writes.includes(operation)) return `this test does not allow ${operation}`;
  const template = session.mappings[operation]?.args ?? {};
  const extra = Object.keys(args).find((key) => !(key in template));
  if (operation === "delete" && extra) return `the argument ${extra} is not allowed in this test`;
  const ids = ["source_id", "id"].flatMap((name) => valuesIn(template, args, name));
  if (!ids.length && placeholdersOf(template).some((name) => name.endsWith("id")))
    return "the document's id is missing";
  const allowed = (id: unknown): boolean =>
    typeof id !== "object" && (!!session.sourceIdOf(`${id}`) || permit.mayCreate(`${id}`));
  const foreign = ids.find((id) => !allowed(id));
  return foreign === undefined ? undefined : `${JSON.stringify(foreign)} is not one of this test's documents`;
}

/** Makes an agent's call inside the test's domain. A write that is not to the repetition's own documents is not made. */
export async function relay(
  session: Session,
  permit: Permit,
  { tool, args: given, index }: { tool: Tool; args: Arguments; index?: number },
): Promise<ToolCall | { objection: string }> {
  const operation = operationFor(session.mappings, tool.name, given);
  if (operation === "ambiguous") return { objection: "these arguments are not allowed in this test" };
  const template = namespaceTemplate(session.mappings, tool, operation);
  const [asked] = valuesIn(template, given, "namespace");
  const domain =
    permit.domains.find((each) => [each, session.namespace(each)].includes(`${asked}`)) ?? permit.domains[0] ?? "";
  const args = withNamespace(template, given, session.namespace(domain)) as Arguments;
  const texts = (name: string): string[] => valuesIn(template, args, name).map(String);

  const reason = operation && isWrite(operation) && objection(session, permit, operation, args);
  if (reason) return { objection: reason };
  let subjects = ["query", "claim", "source_id", "id"].flatMap(texts);
  if (operation === "ingest") {
    const contents = texts("content");
    if (!subjects.length)
      subjects = [permit.sourceIdOfText?.(contents[0] ?? "") ?? `unnamed-${session.writes.length + 1}`];
    for (const [i, source_id] of subjects.entries())
      await session.announce({ domain, source_id, content: contents[i] });
  }
  const subject = subjects[0] && (session.sourceIdOf(subjects[0]) ?? subjects[0]);
  const call = await session.send(tool.name, args, {
    by: "agent",
    invalid: !(await fitsSchema(args, tool.inputSchema)) || undefined,
    index,
    operation,
    subject,
    content: texts("content")[0],
  });
  // The agent chose the arguments, so a reply in another shape is not the profile's mistake. It stays unread.
  if (operation) {
    await session.read(call, operation, domain).catch((error: unknown) => {
      if (!(error instanceof ProfileMismatch)) throw error;
    });
  }
  return call;
}
