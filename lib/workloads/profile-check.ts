import { canFetch } from "../adapters/mappings.js";
import { unreadCopy } from "../adapters/misreading.js";
import { lineOf } from "../adapters/profile.js";
import { contrast } from "../checks/check-result.js";
import { UnreadableReply } from "../contract/adapter.js";
import type { Document } from "../contract/document.js";
import { type Event, type History, replyOf } from "../contract/history.js";
import { textOf } from "../contract/reply.js";
import { excerpt, withoutEscapes } from "../system/plain-text.js";
import { HEALTH, healthSample } from "./health.js";
import { argumentsFor } from "./ingest.js";
import { lookUp } from "./lookup.js";
import { poll } from "./poll.js";
import type { Connected } from "./workload.js";

// What goes wrong even with a plain document may be the profile's doing, so it proves nothing about the brain.

function suspect({ session }: Connected, key: string, problem: string, event: Event): UnreadableReply {
  const reply = `${event.tool} replied: ${excerpt(textOf(replyOf(event) ?? {}), 200) || "(nothing)"}`;
  return new UnreadableReply(`${lineOf(session.target, key)}: ${problem}; run \`brainproof doctor\`; ${reply}`);
}

/** Throws if a write was read as stored although the server said that it took it for a copy. */
export function checkAcknowledgements(context: Connected, history: History): void {
  const event = history.find(unreadCopy);
  if (event)
    throw suspect(context, "ops.ingest", "the server seems to report a duplicate; say how, with when.duplicate", event);
}

const holdsAfter = async (
  { session, signal }: Connected,
  { end }: Event,
  test: () => Promise<boolean>,
): Promise<boolean> => (await poll(test, { since: end, until: end + session.target.index_wait_s * 1000, signal })).met;

/** The read that shows a document, if one does. */
async function readOf(
  { session, capabilities }: Connected,
  document: Document,
  searches = false,
): Promise<Event | undefined> {
  const probe = searches || !canFetch(capabilities) ? session.ledger.probeOf(document) : undefined;
  const { presence, event } = await lookUp(session, document, probe, HEALTH);
  return presence === "present" ? event : undefined;
}

const textIn = (event: Event | undefined, { source_id }: Document): string | undefined =>
  event?.result.items.find(({ id }) => id === source_id)?.text;

/** A search may give a part of a text. */
const isTextOf = (content: string, text: string, { operation }: Event): boolean =>
  operation === "search" ? content.includes(text) : content === text;

function showsOtherText({ session, capabilities }: Connected, event: Event): boolean {
  const { operation, result } = event;
  const isCompared =
    (operation === "search" || operation === "fetch") && capabilities.operations[operation]?.features.includes("text");
  if (!isCompared || !capabilities.verbatim) return false;
  return result.items.some(
    ({ own, id, text }) =>
      own && text !== undefined && !session.ledger.textsOf(id).some((content) => isTextOf(content, text, event)),
  );
}

/** Prose that prints a text as a string literal does not show how the text is stored. */
const showsEscapes = ({ session, capabilities }: Connected, { operation, result }: Event): boolean =>
  !!operation &&
  !!capabilities.operations[operation]?.prose &&
  result.items.some(({ id, text = "" }) => {
    const written = session.ledger.textsOf(id);
    return !written.includes(text) && written.includes(withoutEscapes(text));
  });

async function checkUpdate(context: Connected, sample: Document): Promise<void> {
  const changed = { ...sample, content: healthSample(context, "changed").content };
  const event = await context.session.ask("update", argumentsFor("update", changed), HEALTH);
  async function shows(): Promise<boolean> {
    const read = await readOf(context, changed);
    return !!read && textIn(read, changed) !== sample.content;
  }
  if (!(await holdsAfter(context, event, shows)))
    throw suspect(context, "ops.update", "it does not update even a plain document", event);
}

async function checkDelete(context: Connected, sample: Document): Promise<void> {
  const event = await context.session.ask("delete", argumentsFor("delete", sample), HEALTH);
  if (!(await holdsAfter(context, event, async () => !(await readOf(context, sample)))))
    throw suspect(context, "ops.delete", "it does not delete even a plain document", event);
}

/** Does with a plain document what led to `symptom`: reading a text, an update, a delete. Throws if that fails too. */
export async function checkMappings(context: Connected, symptom: Event): Promise<void> {
  const { session, capabilities } = context;
  const made = session.history.slice(0, session.history.indexOf(symptom) + 1).map(({ operation }) => operation);
  const [updates, deletes] = [made.includes("update"), made.includes("delete")];
  const reads = [symptom, ...session.history.filter(({ by }) => by === "health")];
  const altered = reads.find((event) => showsOtherText(context, event));
  if (altered && showsEscapes(context, altered)) {
    const key = `ops.${altered.operation}`;
    throw suspect(context, key, `the reply shows a text with escapes; set ${key}.snippets to true`, altered);
  }
  if (!capabilities.operations.ingest || !(altered || updates || deletes)) return;

  const sample = healthSample(context, "mapped");
  const write = await session.ask("ingest", argumentsFor("ingest", sample), HEALTH);
  if (write.outcome !== "ok" || write.result.duplicate) return;
  let read: Event | undefined;
  await holdsAfter(context, write, async () => {
    read = await readOf(context, sample, altered?.operation === "search");
    return read !== undefined;
  });
  if (!read) return;

  const text = textIn(read, sample);
  if (altered && text !== undefined && !isTextOf(sample.content, text, read)) {
    const { expected, found } = contrast(sample.content, text);
    throw suspect(context, `ops.${read.operation}`, `even the plain text ${expected} is read as ${found}`, read);
  }
  if (updates) await checkUpdate(context, sample);
  if (deletes) await checkDelete(context, sample);
}
