import { TEST_DOMAIN } from "../../../cases/script-schema.js";
import { type Adapter, answered, type Limits, type Tool } from "../../../contract/adapter.js";
import { type Arguments, replyOf } from "../../../contract/history.js";
import type { OperationName } from "../../../contract/operations/index.js";
import { dataOf, type Reply, textOf } from "../../../contract/reply.js";
import { coerceToSchema } from "../../../system/json-schema.js";
import { fillArguments, placeholdersOf } from "../../arguments.js";
import { ownWords } from "../../availability.js";
import { looksLikeError } from "../../decode.js";
import { declaredLimits } from "../../limits.js";
import { isDisposable, type Profile, type Target } from "../../profile.js";
import { createSample, type Sample } from "../../sample.js";
import { type Candidate, type Hints, isNamespace } from "./candidate.js";
import { candidatesFor, onlyReads } from "./candidates.js";
import { wordsOf } from "./clues.js";
import { drafted, UNSEEN } from "./guess.js";
import { limitsIn, repairsOf } from "./repairs.js";
import { leavesOf } from "./reply-shape.js";

const MAX_TRIES = 16;

/** A server whose tools are not mapped yet. */
export interface Unmapped {
  target: Target;
  adapter: Adapter;
  tools: Tool[];
}

export const isRefusal = (reply: Reply): boolean => !!reply.isError || looksLikeError(textOf(reply), dataOf(reply));

/** Calls a tool with a template's arguments. Throws if the server gives no answer. */
export async function callWith(
  { adapter, tools }: Unmapped,
  { tool, args }: Pick<Candidate, "tool" | "args">,
  values: Arguments,
  operation?: OperationName,
): Promise<Reply> {
  const schema = tools.find(({ name }) => name === tool)?.inputSchema ?? {};
  const filled = fillArguments(args, { namespace: TEST_DOMAIN, limit: 10, ...values });
  return replyOf(answered(await adapter.callTool(tool, await coerceToSchema(filled, schema), operation))) ?? {};
}

/** The tools that are about a kind of namespace, such as `list_vaults` and `create_vault` for `vault`. */
function toolsAbout(tools: Tool[], { slots }: Candidate, verb: string): Tool[] {
  const nouns = slots.flatMap(({ name, required }) =>
    required && isNamespace(name) ? wordsOf(name).split(" ", 1) : [],
  );
  return tools.filter(({ name }) => [verb, nouns[0]].every((word) => wordsOf(name).split(" ").includes(`${word}`)));
}

async function listNamespaces(server: Unmapped, candidate: Candidate): Promise<string[]> {
  const tool = toolsAbout(server.tools, candidate, "list").find(
    (each) => onlyReads(each) && ![each.inputSchema.required ?? []].flat().length,
  );
  const reply = tool && (await callWith(server, { tool: tool.name, args: {} }, {}));
  if (!reply || isRefusal(reply)) return [];
  const data = dataOf(reply);
  if (data === undefined) return [...textOf(reply).matchAll(/^\W*([\w-]+)\W*(\(.*)?$/gm)].map(([, name = ""]) => name);
  return leavesOf(data).flatMap(({ path, value }) => (/^(\d+|id|name)$/.test(path.at(-1) ?? "") ? `${value}` : []));
}

/** On a server of our own, a namespace that has to exist is made. */
async function makeNamespace(server: Unmapped, candidate: Candidate): Promise<Profile["setup"]> {
  const [tool] = isDisposable(server.target) ? toolsAbout(server.tools, candidate, "create") : [];
  const [name, ...others] = [tool?.inputSchema.required ?? []].flat();
  if (!tool || !name || others.length) return undefined;
  const call = { tool: tool.name, args: { [`${name}`]: "{{namespace}}" } };
  const reply = await callWith(server, call, {}, "ingest");
  const isThere = !isRefusal(reply) || /exists/i.test(textOf(reply));
  return isThere ? [{ ...call, accept: "[Ee]xists" }] : undefined;
}

/** A write that the server took. */
export interface Stored {
  candidate: Candidate;
  hints: Hints;
  /** One for each argument that may take the content. They share an id and a title. */
  samples: Sample[];
  reply: Reply;
  /** Those that an error has stated. */
  limits: Limits;
  setup: Profile["setup"];
}

/** Stores a sample with one tool, and after a refusal tries what the error suggests. Returns the first refusal if nothing works. */
export async function storeSample(
  server: Unmapped,
  tool: string,
  first: Hints,
  mayReplace: boolean,
): Promise<Stored | string> {
  const [queue, tried, errors]: [Hints[], Set<string>, string[]] = [[first], new Set(), []];
  const limits: Limits = {};
  let [listed, setup]: [string[] | undefined, Profile["setup"]] = [undefined, undefined];
  for (let hints = queue.shift(); hints && tried.size < MAX_TRIES; hints = queue.shift()) {
    const [candidate] = candidatesFor("ingest", server.tools, hints, tool);
    const key = JSON.stringify([candidate?.args, limits, setup]);
    if (!candidate || (candidate.mayReplace && !mayReplace) || tried.has(key)) continue;
    tried.add(key);

    const fit = {
      ...declaredLimits({ ingest: drafted(candidate, UNSEEN.ingest, false).mapping }, server.tools),
      ...limits,
    };
    const roles = placeholdersOf(candidate.args)
      .filter((name) => name.startsWith("text"))
      .sort();
    const { source_id, title, version } = createSample(fit);
    const samples = roles.map((label) => {
      const { maxLength = fit.max_content } = candidate.slots.find(({ role }) => role === label)?.schema ?? {};
      return { ...createSample({ ...fit, max_content: maxLength as number | undefined }), source_id, title, label };
    });
    const texts = Object.fromEntries(samples.map(({ label, content }) => [label, content]));
    const reply = await callWith(server, candidate, { source_id, title, version, ...texts }, "ingest");
    if (!isRefusal(reply)) return { candidate, hints, samples, reply, limits, setup };

    const error = ownWords({ kind: "tool", tool, args: { source_id, title, ...texts }, reply, at: "", ms: 0 });
    if (errors.includes(error)) continue;
    errors.push(error);
    Object.assign(limits, limitsIn(error));
    if (/not found|not exist|no such|unknown/i.test(error)) setup ??= await makeNamespace(server, candidate);
    listed ??= await listNamespaces(server, candidate);
    const repairs = repairsOf(candidate, hints, error, listed);
    // An error about another argument shows that the last change was right, so its repairs go first.
    const isProgress = !Object.keys(hints.learnt).some((name) => wordsOf(error).includes(wordsOf(name)));
    queue[isProgress ? "unshift" : "push"](hints, ...repairs);
  }
  return errors[0] ?? "";
}
