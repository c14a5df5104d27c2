import { canFetch } from "../../adapters/mappings.js";
import { unreadCopy } from "../../adapters/misreading.js";
import type { Target } from "../../adapters/profile.js";
import { createSample } from "../../adapters/sample.js";
import type { Event } from "../../contract/history.js";
import { escapeRegExp } from "../../input/template.js";
import { argumentsFor } from "../../workloads/ingest.js";
import { lookUp } from "../../workloads/lookup.js";
import { poll } from "../../workloads/poll.js";
import { isStored, type Mistake, quote, replied, replyText, show, store, type Trial } from "./trial.js";

const SAYS_DUPLICATE =
  /\w*duplicate\w*"\s*:\s*true|\w*duplicate\w*(?!\w|"\s*:)|already[ _](exists?|stored|there|saved|known)|identical/i;

/** A pattern for a reply that says that nothing new was stored: in words, or by an empty list of what was created. */
function duplicatePattern(reply: string): string | undefined {
  if (reply === "[]") return "^\\[\\]$";
  const [words] = SAYS_DUPLICATE.exec(reply) ?? [];
  return words && escapeRegExp(words).replace(/\s+/g, "\\s*");
}

function asDuplicate({ ops }: Target, problem: string, event: Event, pattern?: string): Mistake {
  const key = "ops.ingest.when.duplicate";
  return {
    key,
    problem: `${problem}; ${quote(event)}`,
    fix: pattern ? { [key]: [ops?.ingest?.when.duplicate ?? [], pattern].flat().join("|") } : undefined,
  };
}

/** A reply may say that a text was taken for a copy, and still hold an id: that of the other document. */
function readAsStored(target: Target, events: Event[]): Mistake | undefined {
  const event = target.ops && events.find(unreadCopy);
  const pattern =
    event && unreadCopy(event)?.replace(/^./, (first) => `[${first.toUpperCase()}${first.toLowerCase()}]`);
  return event && asDuplicate(target, "a reply that reports a duplicate is read as stored", event, pattern);
}

/** A text is sent again: under another id and title, or as the very `same` document. */
const copy =
  (same: boolean): Trial =>
  async ({ capabilities, target, using }) => {
    const first = createSample(capabilities.limits);
    const second = same ? first : { ...createSample(capabilities.limits), content: first.content };
    return using([...new Set([first, second])], async (session) => {
      const original = await store(session, first);
      await show(session, [first]);
      const event = await store(session, second);
      const pattern = duplicatePattern(replyText(event));
      const isNew = pattern && !new RegExp(pattern).test(replyText(original));
      if (isStored(event)) await show(session, [second]);
      if (event.result.duplicate || (event.outcome === "ok" && !isNew) || !target.ops)
        return readAsStored(target, [original, event]);
      const problem = `the reply to ${same ? "the same document" : "a copy of a text"} is not read as a duplicate`;
      return asDuplicate(target, problem, event, isNew ? pattern : undefined);
    });
  };

const similar: Trial = async ({ capabilities, using }) => {
  if (capabilities.merges) return undefined;
  const [first, second] = [createSample(capabilities.limits), createSample(capabilities.limits)];
  return using([first, second], async (session) => {
    await store(session, first);
    await show(session, [first]);
    const event = await store(session, second);
    if (isStored(event)) return show(session, [second]).then(() => undefined);
    const problem = `a text that differs from another in one word is not stored; ${quote(event)}`;
    return { key: "capabilities.merges", problem, fix: { "capabilities.merges": true }, orFault: true };
  });
};

/** `merges` excuses a similar text, and would hide this. */
const unrelated: Trial = async ({ capabilities: { merges, limits }, using }) => {
  if (!merges) return undefined;
  const samples = ["Violins {{canary}} need dry air.", "{{canary}}: quarterly tax falls due each ninth of May."].map(
    (text) => createSample(limits, text),
  );
  return using(samples, async (session) => {
    for (const sample of samples) {
      const event = await store(session, sample);
      if (event.result.duplicate)
        return {
          key: "capabilities.merges",
          problem: `the server takes even an unrelated text for a duplicate, so most cases will be skipped; ${quote(event)}`,
          orFault: true,
        };
      await show(session, [sample]);
    }
    return undefined;
  });
};

const sameTitle: Trial = async ({ capabilities: { limits, operations }, using }) => {
  if (limits.unique_titles || !operations.ingest?.features.includes("title")) return undefined;
  const first = createSample(limits);
  const second = {
    ...createSample(limits, "Barge {{canary}} carries gravel down the river every Tuesday."),
    title: first.title,
  };
  return using([first, second], async (session) => {
    await store(session, first);
    await show(session, [first]);
    const event = await store(session, second);
    if (isStored(event) && (await show(session, [second])) && (await show(session, [first], true))) return undefined;
    const problem = `of two documents with one title, only one is kept; ${quote(event)}`;
    return { key: "limits.unique_titles", problem, fix: { "limits.unique_titles": true } };
  });
};

const oddId: Trial = async ({ capabilities: { ids, limits }, using }) => {
  const plain = createSample(limits);
  const sample = { ...plain, source_id: `${plain.source_id} (Nº 2) #4 & 記.md` };
  if (ids !== "kept" || !new RegExp(limits.id_pattern ?? "").test(sample.source_id)) return undefined;
  return using([sample], async (session) => {
    const event = await store(session, sample);
    if (event.outcome === "ok") return show(session, [sample]).then(() => undefined);
    const problem = `an id with spaces and punctuation is refused; ${quote(event)}`;
    return { key: "limits.id_pattern", problem, fix: { "limits.id_pattern": "^[\\w.-]+$" } };
  });
};

const update: Trial = async ({ capabilities, target, using }) => {
  if (!capabilities.operations.update || !capabilities.verbatim) return undefined;
  const sample = createSample(capabilities.limits);
  const next = createSample(capabilities.limits);
  const changed = { ...sample, label: "changed", content: next.content, stored: false };
  return using([sample, changed], async (session) => {
    await store(session, sample);
    await show(session, [sample]);
    const event = replied(await session.invoke("update", argumentsFor("update", changed)));
    const probe = canFetch(capabilities) ? undefined : session.ledger.probeOf(changed);
    async function shows(): Promise<boolean> {
      const { presence, event: read } = await lookUp(session, changed, probe);
      return (
        presence === "unknown" || !!read?.result.items.some(({ text = next.canary }) => text.includes(next.canary))
      );
    }
    const window = { since: event.end, until: event.end + target.index_wait_s * 1000 };
    if (event.outcome === "ok" && event.result.updated !== false && (await poll(shows, window)).met) return undefined;
    return {
      key: "ops.update",
      problem: `an update does not show, or is not read as made; ${quote(event)}`,
      orFault: true,
    };
  });
};

const deleteOfNothing: Trial = async ({ capabilities, using }) => {
  if (!capabilities.operations.delete) return undefined;
  const { domain, source_id, ...sample } = createSample(capabilities.limits);
  return using([{ ...sample, domain, source_id, stored: false }], async (session) => {
    const event = replied(await session.invoke("delete", { domain, source_id }));
    if (event.outcome === "ok") return undefined;
    return {
      key: "ops.delete.when.missing",
      problem: `deleting what is not there gives an error, which when.missing has to describe; ${quote(event)}`,
    };
  });
};

export const WRITE_TRIALS: Trial[] = [
  copy(false),
  copy(true),
  similar,
  unrelated,
  sameTitle,
  oddId,
  update,
  deleteOfNothing,
];
