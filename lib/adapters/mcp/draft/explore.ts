import { setTimeout as sleep } from "node:timers/promises";
import type { Tool } from "../../../contract/adapter.js";
import { type Arguments, type Completed, replyOf } from "../../../contract/history.js";
import { dataOf, type Reply, textOf } from "../../../contract/reply.js";
import { messageOf } from "../../../input/errors.js";
import { coerceToSchema } from "../../../system/json-schema.js";
import { excerpt } from "../../../system/plain-text.js";
import { fillArguments } from "../../arguments.js";
import { decode, looksLikeError } from "../../decode.js";
import { unusedIdLike } from "../../ledger.js";
import type { Mapping } from "../../mapping-schema.js";
import type { Target } from "../../profile.js";
import { createSample } from "../../sample.js";
import { type ToolServer, toolAdapter } from "../../tool-adapter.js";
import { type Candidate, candidatesFor, type Drafted, isAboutSame } from "./candidates.js";
import { drafted, type Exploration, guessOperations, UNSEEN, writersOf } from "./guess.js";
import { assignedId, missingPattern, shapeOf } from "./reply-shape.js";

/** Learns a server's replies by storing one sample, looking for it and deleting it. */
export async function explore(
  target: Target,
  connection: ToolServer,
  tools: Tool[],
  named?: string,
): Promise<Exploration> {
  const { document, canary, absent, open } = createSample();
  const exploration = guessOperations(target, tools, named);
  const { ops, remarks } = exploration;
  let id = document.source_id;

  async function call({ tool, args }: Pick<Candidate, "tool" | "args">, values: Arguments = {}): Promise<Reply> {
    const { source_id, content, title, version, domain } = document;
    const filled = fillArguments(args, {
      source_id,
      content,
      title,
      version,
      id,
      query: canary,
      limit: 10,
      namespace: domain,
      ...values,
    });
    const inputSchema = tools.find(({ name }) => name === tool)?.inputSchema ?? {};
    return connection.call({ name: tool, inputSchema }, await coerceToSchema(filled, inputSchema), {
      repeatable: false,
    });
  }

  const read = (operation: Drafted, mapping: Mapping, reply: Reply): Completed =>
    decode(target, operation, mapping, { kind: "tool", tool: mapping.tool, args: {}, reply, at: "", ms: 0 });

  /** Adds `when.missing` if `reply`, which is about a `subject` that is not there, would be read as an error. */
  function learnMissing(operation: Drafted, mapping: Mapping, reply: Reply, subject: string): void {
    const { outcome, result } = read(operation, mapping, reply);
    const readable = outcome === "ok" && (operation !== "fetch" || !result.items.length);
    const missing = readable ? undefined : missingPattern(reply, subject);
    if (missing) mapping.when.missing = missing;
  }

  async function learnRead(operation: "search" | "fetch", waitMs: number): Promise<void> {
    for (const until = Date.now() + waitMs; ops[operation]; await sleep(250)) {
      for (const candidate of candidatesFor(operation, tools)) {
        const shape = shapeOf(await call(candidate), document, id, canary);
        if (!shape) continue;
        const lone =
          operation === "search" && !shape.items && !shape.columns && !shape.regex && shape.fields.text !== ".";
        ops[operation] = drafted(candidate, lone ? { items: ".", ...shape } : shape, true);
        const unused = (operation === "fetch" && unusedIdLike(id)) || absent;
        return learnMissing(
          operation,
          ops[operation].mapping,
          await call(candidate, { id: unused, query: absent }),
          unused,
        );
      }
      if (Date.now() >= until) return;
    }
  }

  for (const candidate of writersOf(target, tools, named, [])) {
    const reply = await call(candidate);
    if (reply.isError || looksLikeError(textOf(reply), dataOf(reply))) {
      remarks.push(`${candidate.tool} refused the sample (--write-tool names another): ${excerpt(textOf(reply))}`);
      continue;
    }
    const assigned = assignedId(reply, id);
    id = assigned?.id ?? id;
    ops.ingest = drafted(candidate, assigned?.shape ?? UNSEEN.ingest, true);
    break;
  }
  if (!ops.ingest?.tried) return exploration;

  async function learnSearch(): Promise<void> {
    await learnRead("search", target.index_wait_s * 1000);
    if (!ops.search?.tried) return;
    const { items } = read("search", ops.search.mapping, await call(ops.search.mapping)).result;
    const listed = items.find((item) => item.text?.includes(canary))?.id;
    if (listed !== id) exploration.ids = "none";
    id = listed || id;
  }
  // Whatever goes wrong from here on, the sample is still to be deleted and a draft to be written.
  const remark = (error: unknown): void => void remarks.push(messageOf(error));
  await learnSearch().catch(remark);

  await learnRead("fetch", 0).catch(remark);
  if (!ops.fetch?.tried) delete ops.fetch;

  /** Deletes the sample as a run would: only once a read shows it to be ours. */
  async function learnDelete(): Promise<void> {
    const seen = Object.entries(ops).filter(([, each]) => each.tried);
    // An id of the server's could also name a tag, a link or a folder, so the tool must be about the same things.
    const candidate = candidatesFor("delete", tools).find(
      ({ tool }) => id === document.source_id || isAboutSame(tool, `${ops.ingest?.mapping.tool}`),
    );
    if (!candidate) {
      delete ops.delete;
      throw new Error("no tool seems to delete one document");
    }
    ops.delete = drafted(candidate, UNSEEN.delete, false);
    const mappings = Object.fromEntries(
      [...seen, ["delete", ops.delete] as const].map(([name, each]) => [name, each.mapping]),
    );
    const draft = { ...target, ops: mappings, ids: exploration.ids };
    const session = await open(toolAdapter(draft, connection), draft, { ...document, server_id: id });
    const removal = await session.remove(document);
    if (removal.status === "left") throw new Error(removal.reason);
    ops.delete.tried = session.history.some(({ operation }) => operation === "delete");
    if (!ops.delete.tried) throw new Error("no read finds it");
    // Asked again, the session sends a delete only for an id of our own that names nothing of the user's.
    const again = replyOf(await session.invoke("delete", { domain: document.domain, source_id: document.source_id }));
    if (again) learnMissing("delete", ops.delete.mapping, again, document.source_id);
  }
  await learnDelete().catch((error: unknown) =>
    remarks.push(`The sample ${document.source_id} may still be in the server: ${messageOf(error)}.`),
  );
  return exploration;
}
