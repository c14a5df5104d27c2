import { setTimeout as sleep } from "node:timers/promises";
import { TEST_DOMAIN } from "../../../cases/script-schema.js";
import type { Tool } from "../../../contract/adapter.js";
import { type Completed, replyOf } from "../../../contract/history.js";
import { type Reply, textOf } from "../../../contract/reply.js";
import { messageOf } from "../../../input/errors.js";
import { excerpt } from "../../../system/plain-text.js";
import { placeholdersOf } from "../../arguments.js";
import { decode } from "../../decode.js";
import { unusedIdLike } from "../../ledger.js";
import type { Mapping } from "../../mapping-schema.js";
import { isDisposable, type Target } from "../../profile.js";
import { openSamples, PARAPHRASE, type Sample } from "../../sample.js";
import { type ToolServer, toolAdapter } from "../../tool-adapter.js";
import type { Candidate } from "./candidate.js";
import { candidatesFor } from "./candidates.js";
import { type Drafted, isAboutSame } from "./clues.js";
import { type Choices, drafted, draftTarget, type Exploration, guessOperations, UNSEEN, writersOf } from "./guess.js";
import { variantsOf } from "./repairs.js";
import { findSample, missingPattern, possibleIds, type Sighting } from "./reply-shape.js";
import { callWith, type Stored, storeSample, type Unmapped } from "./store-sample.js";

const MAX_READ_TOOLS = 6;

/** A read that showed the sample. */
interface Found extends Sighting {
  candidate: Candidate;
  sample: Sample;
  reply: Reply;
}

const BEST = 4;
const meritOf = (found?: Found): number => (found ? 1 + Number(found.text === "whole") * 2 + Number(found.isJson) : 0);
const better = (one: Found | undefined, other: Found | undefined): Found | undefined =>
  meritOf(other) > meritOf(one) ? other : one;

const read = (target: Target, operation: Drafted, mapping: Mapping, reply: Reply): Completed =>
  decode(target, operation, mapping, { kind: "tool", tool: mapping.tool, args: {}, reply, at: "", ms: 0 });

/** Tries each tool that may be this read, in each of its variants, and returns the one that shows the sample best. */
async function tryReads(
  server: Unmapped,
  { hints }: Stored,
  operation: "search" | "fetch",
  sample: Sample,
  ids: string[],
): Promise<Found | undefined> {
  const sought = {
    sample,
    ids,
    variable: [sample.title, sample.source_id, TEST_DOMAIN],
    lists: operation === "search",
  };
  let best: Found | undefined;
  for (const first of candidatesFor(operation, server.tools, hints).slice(0, MAX_READ_TOOLS)) {
    for (const candidate of variantsOf(first, hints).flatMap((each) =>
      candidatesFor(operation, server.tools, each, first.tool),
    )) {
      const reply = await callWith(server, candidate, { query: sample.canary, id: ids[0] }).catch(() => undefined);
      const sighting = reply && !reply.isError && findSample(reply, sought);
      if (!sighting) continue;
      // A shape counts only if it reads the very reply that it was learnt from.
      const { items } = read(server.target, operation, drafted(candidate, sighting.shape, true).mapping, reply).result;
      const isRead = items.some(
        ({ id, text = "" }) =>
          (text.includes(sample.canary) || text === sample.title) && (!sighting.id || id === sighting.id),
      );
      if (isRead) best = better(best, { ...sighting, candidate, sample, reply });
      if (meritOf(best) === BEST) return best;
    }
  }
  return best;
}

/** Adds `when.missing` if `reply`, which is about something that is not there, would be misread. `other` must not match. */
function learnMissing(
  target: Target,
  operation: Drafted,
  mapping: Mapping,
  reply: Reply,
  variable: string[],
  other?: Reply,
): void {
  const { outcome, result } = read(target, operation, mapping, reply);
  const isRead = outcome === "ok" && (operation !== "fetch" || !result.items.length);
  const isOtherTrouble = outcome === "unavailable" || /validation error|invalid arguments/i.test(textOf(reply));
  const missing = isRead || isOtherTrouble ? undefined : missingPattern(reply, [...variable, TEST_DOMAIN]);
  if (missing && !(other && new RegExp(missing).test(textOf(other)))) mapping.when.missing = missing;
}

/** Finds the reads, the argument that takes the content, and the id. Returns the sample and its id. */
async function learnReads(
  server: Unmapped,
  stored: Stored,
  exploration: Exploration,
): Promise<[Sample, string | undefined]> {
  const { target, tools } = server;
  const { candidate, samples, reply, hints } = stored;
  const { ops, settings, reasons } = exploration;
  const [first] = samples as [Sample];
  const options = possibleIds(
    reply,
    placeholdersOf(candidate.args).includes("source_id") ? first.source_id : undefined,
  );
  const ids = options.map(({ id }) => id);

  let search: Found | undefined;
  const until = candidatesFor("search", tools, hints).length ? Date.now() + target.index_wait_s * 1000 : 0;
  for (let asked = 0; !search && asked < until; await sleep(search ? 0 : 250)) {
    asked = Date.now();
    for (const sample of samples) search = better(search, await tryReads(server, stored, "search", sample, ids));
  }
  let [fetch, id]: [Found | undefined, string | undefined] = [undefined, search?.id ?? ids[0]];
  for (const each of search?.id ? [search.id] : ids) {
    for (const sample of search ? [search.sample] : samples)
      fetch = better(fetch, await tryReads(server, stored, "fetch", sample, [each]));
    if (fetch) id = each;
    if (fetch) break;
  }

  const sample = search?.sample ?? fetch?.sample ?? first;
  const option = options.find((each) => each.id === id);
  ops.ingest = { ...drafted(candidate, option?.shape ?? UNSEEN.ingest, true, sample.label), seen: textOf(reply) };
  if (!option) {
    settings.ids = "none";
    reasons.ids = "A write is told no id that a read shows, so documents are recognised by their text.";
  }
  if ((fetch ?? search)?.text === "rewritten") {
    settings.capabilities.verbatim = false;
    reasons["capabilities.verbatim"] = "The sample came back in other words.";
  } else if (search?.text === "rewritten") search.shape.snippets = true;

  delete ops.fetch;
  for (const [operation, found] of [
    ["search", search],
    ["fetch", fetch],
  ] as const) {
    if (!found) continue;
    const draft = drafted(found.candidate, found.shape, true);
    const { mapping } = draft;
    ops[operation] = { ...draft, seen: textOf(found.reply) };
    const unused = unusedIdLike(id) ?? sample.absent;
    const nothing = await callWith(server, mapping, { id: unused, query: sample.absent });
    learnMissing(target, operation, mapping, nothing, [operation === "fetch" ? unused : sample.absent], found.reply);
    if (operation === "fetch") continue;
    const meant = await callWith(server, mapping, { query: PARAPHRASE });
    if (!textOf(meant).includes(sample.canary) && !read(target, operation, mapping, nothing).result.items.length)
      continue;
    // A search by similar spelling does this too, so only the server's author can promise `semantic`.
    settings.capabilities.keywords = false;
    reasons["capabilities.keywords"] =
      "A search found a text with none of the query's words. If it matches by meaning, set semantic to true.";
  }
  return [sample, id];
}

/** Deletes the sample as a run would: only once a read shows it to be ours. */
async function learnDelete(
  server: Unmapped,
  connection: ToolServer,
  stored: Stored,
  exploration: Exploration,
  [sample, id]: [Sample, string | undefined],
): Promise<void> {
  const { ops } = exploration;
  const { domain, source_id } = sample;
  // An id of the server's could also name a tag, a link or a folder, so the tool must be about the same things.
  const candidate = candidatesFor("delete", server.tools, stored.hints).find(
    ({ tool }) => id === source_id || isAboutSame(tool, stored.candidate.tool),
  );
  delete ops.delete;
  if (!candidate) throw new Error("no tool seems to delete one document");
  const operation = drafted(candidate, UNSEEN.delete, true);
  ops.delete = operation;
  const draft = draftTarget(server.target, exploration);
  operation.tried = false;
  const documents = [sample, ...stored.samples.filter((each) => each !== sample)];
  const session = await openSamples(toolAdapter(draft, connection), draft, documents, [{ ...sample, server_id: id }]);
  const removal = await session.remove(sample);
  if (removal.status === "left") throw new Error(removal.reason);
  const reply = replyOf(session.history.find((event) => event.operation === "delete"));
  if (!reply) throw new Error("no read finds it");
  Object.assign(operation, { tried: true, seen: textOf(reply) });
  for (const until = Date.now() + draft.index_wait_s * 1000; await session.isShown(sample); await sleep(250))
    if (Date.now() > until) throw new Error(`it still shows after ${candidate.tool}`);
  exploration.cleansUp = true;
  // Asked again, the session sends a delete only for an id of our own that names nothing of the user's.
  const again = replyOf(await session.invoke("delete", { domain, source_id }));
  if (again) learnMissing(server.target, "delete", operation.mapping, again, [source_id], reply);
}

/** Learns a server's replies by storing one sample, looking for it and deleting it. */
export async function explore(
  target: Target,
  connection: ToolServer,
  tools: Tool[],
  choices: Choices,
): Promise<Exploration> {
  const server: Unmapped = { target, tools, adapter: toolAdapter(target, connection) };
  const exploration = guessOperations(target, tools, choices);
  const { remarks, settings, reasons } = exploration;
  const mayReplace = isDisposable(target) || !!choices.writeTool;

  for (const { tool } of writersOf(target, tools, choices, [])) {
    const stored = await storeSample(server, tool, { given: choices.given, learnt: {} }, mayReplace);
    if (typeof stored === "string") {
      remarks.push(
        `${tool} refused the sample (--arg gives a value, --write-tool another tool): ${excerpt(stored, 300)}`,
      );
      continue;
    }
    Object.assign(settings, { limits: stored.limits, setup: stored.setup });
    for (const key of Object.keys(stored.limits)) reasons[`limits.${key}`] = "From the server's error.";
    // Whatever goes wrong from here on, a draft is still to be written.
    await learnReads(server, stored, exploration)
      .then((known) => learnDelete(server, connection, stored, exploration, known))
      .catch((error: unknown) => {
        const what = isDisposable(target) ? "was not deleted" : "may still be in the server";
        remarks.push(`The sample ${stored.samples[0]?.source_id} ${what}: ${messageOf(error)}.`);
      });
    break;
  }
  return exploration;
}
