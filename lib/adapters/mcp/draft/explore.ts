import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../input/errors.js";
import { coerceToSchema } from "../../../system/json-schema.js";
import { excerpt } from "../../../system/plain-text.js";
import { type ArgumentValues, fillArguments, placeholdersOf } from "../../arguments.js";
import type { Mapping, Target } from "../../profile.js";
import { sampleDocument } from "../../sample.js";
import { type Connection, type Reply, type Tool, textOf } from "../connection.js";
import { dataOf, decode, looksLikeError } from "../decode.js";
import { type Candidate, candidatesFor, type Drafted } from "./candidates.js";
import { assignedId, missingPattern, type Shape, shapeOf } from "./reply-shape.js";

export interface DraftedOperation {
  mapping: Mapping;
  guessed: string[];
  /** Whether it was seen to work on the sample. */
  tried: boolean;
}

export interface Exploration {
  ops: Partial<Record<Drafted, DraftedOperation>>;
  ids?: "none";
  /** What the user should know: a refusal, a sample that is left behind. */
  remarks: string[];
}

const drafted = ({ tool, args, guessed }: Candidate, shape: Shape, tried: boolean): DraftedOperation => ({
  mapping: { tool, args, ...shape, when: {} },
  guessed,
  tried,
});

const UNSEEN: Record<Drafted, Shape> = {
  ingest: { fields: {} },
  search: { items: "results", fields: { id: "id", text: "content" } },
  fetch: { fields: { text: "content" } },
  delete: { fields: {} },
};

/** The likeliest tool for each operation, with no call made. */
export function guessOperations(tools: Tool[]): Exploration {
  const ops = (Object.keys(UNSEEN) as Drafted[]).flatMap((operation) =>
    candidatesFor(operation, tools)
      .slice(0, 1)
      .map((candidate) => [operation, drafted(candidate, UNSEEN[operation], false)]),
  );
  return { ops: Object.fromEntries(ops), remarks: [] };
}

/** Learns a server's replies by storing one sample, looking for it and deleting it. */
export async function explore(target: Target, connection: Connection, tools: Tool[]): Promise<Exploration> {
  const { document, canary, absent } = sampleDocument();
  const exploration = guessOperations(tools);
  const { ops, remarks } = exploration;
  let id = document.source_id;

  async function call({ tool, args }: Pick<Candidate, "tool" | "args">, values: ArgumentValues = {}): Promise<Reply> {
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

  /** Adds `when.missing` if the reply about something that is not there would be read as an error. */
  async function learnMissing(operation: Drafted, mapping: Mapping): Promise<void> {
    const reply = await call(mapping, { id: absent, query: absent });
    const readable = await Promise.resolve()
      .then(() => decode(target, operation, mapping, reply))
      .then(
        ({ refused, items }) => !refused && (operation !== "fetch" || !items.length),
        () => false,
      );
    const missing = readable ? undefined : missingPattern(reply, absent);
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
        return learnMissing(operation, ops[operation].mapping);
      }
      if (Date.now() >= until) return;
    }
  }

  for (const candidate of candidatesFor("ingest", tools)) {
    const reply = await call(candidate);
    if (reply.isError || looksLikeError(textOf(reply), dataOf(reply))) {
      remarks.push(`${candidate.tool} refused the sample: ${excerpt(textOf(reply))}`);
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
    const { items } = decode(target, "search", ops.search.mapping, await call(ops.search.mapping));
    const listed = items.find((item) => item.text?.includes(canary))?.id;
    if (listed !== id) exploration.ids = "none";
    id = listed || id;
  }
  // Whatever goes wrong from here on, the sample is still to be deleted and a draft to be written.
  const remark = (error: unknown): void => void remarks.push(messageOf(error));
  await learnSearch().catch(remark);
  const knowsId = id !== document.source_id || placeholdersOf(ops.ingest.mapping.args).includes("source_id");
  await learnRead("fetch", 0).catch(remark);
  if (!ops.fetch?.tried) delete ops.fetch;
  if (ops.delete && knowsId) {
    ops.delete.tried = !((await call(ops.delete.mapping).catch(remark)) ?? { isError: true }).isError;
    if (ops.delete.tried) await learnMissing("delete", ops.delete.mapping).catch(remark);
  }
  if (!ops.delete?.tried)
    remarks.push(`The sample ${document.source_id} could not be deleted, and is still in the server.`);
  return exploration;
}
