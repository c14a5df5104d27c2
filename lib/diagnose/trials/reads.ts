import { placeholdersOf } from "../../adapters/arguments.js";
import { canFetch } from "../../adapters/mappings.js";
import { missingPattern, saysNothing } from "../../adapters/mcp/draft/reply-shape.js";
import { createSample } from "../../adapters/sample.js";
import { TEST_DOMAIN } from "../../cases/script-schema.js";
import { isPreviewOf } from "../../checks/preview.js";
import { replyOf } from "../../contract/history.js";
import { dataOf } from "../../contract/reply.js";
import { standsIn } from "../../system/plain-text.js";
import { lookUp } from "../../workloads/lookup.js";
import { poll } from "../../workloads/poll.js";
import { isStored, quote, replied, replyText, show, store, type Trial } from "./trial.js";

const LINES =
  "Ferry {{canary}} leaves the north pier at noon.\n\n2. It returns | if the tide allows: by six.\n" +
  "The crossing is calm. ".repeat(20) +
  "End";

/** A pattern may stop at a line's end, prose may escape it, and a search may show only the start of a longer text. */
const severalLines =
  (operation: "search" | "fetch"): Trial =>
  async ({ capabilities, target, using }) => {
    const offered = operation === "search" || canFetch(capabilities);
    if (
      !offered ||
      !target.ops ||
      !capabilities.verbatim ||
      !capabilities.operations[operation]?.features.includes("text")
    )
      return undefined;
    const sample = createSample(capabilities.limits, LINES);
    return using([sample], async (session) => {
      if (!isStored(await store(session, sample))) return undefined;
      await show(session, [sample], operation === "search").catch(() => false);
      const event = session.history.findLast((each) => each.operation === operation);
      const { text = "" } = event?.result.items.find((item) => item.own) ?? {};
      if (!event || text === sample.content) return undefined;
      const isInReply = replyText(event).includes(sample.content);
      const isProse = dataOf(replyOf(event) ?? {}) === undefined;
      if (isProse && !isInReply && standsIn(replyText(event))(sample.content)) {
        const key = `ops.${operation}.snippets`;
        return { key, problem: `a text is shown with escapes; ${quote(event)}`, fix: { [key]: true }, orFault: true };
      }
      if (operation === "fetch")
        return isInReply
          ? { key: "ops.fetch", problem: `a text of several lines is not read whole; ${quote(event)}` }
          : undefined;
      // An exact part is a chunk, which cases allow for.
      if (text && sample.content.includes(text) && !isInReply) return undefined;
      const problem = `a search shows ${isPreviewOf(sample.content, text) ? "only a preview" : "another form"} of a longer text; ${quote(event)}`;
      return {
        key: "ops.search.snippets",
        problem,
        fix: { "ops.search.snippets": true },
        orFault: !canFetch(capabilities) && !isPreviewOf(sample.content, text),
      };
    });
  };

/** A search by meaning finds something for any query, so only an empty store shows its reply for no result. */
export const emptySearch: Trial = async ({ capabilities, target, using }) => {
  const mapping = target.ops?.search;
  if (!mapping) return undefined;
  const { absent } = createSample(capabilities.limits);
  const domain = capabilities.domains ? `${TEST_DOMAIN}-other` : TEST_DOMAIN;
  return using([], async (session) => {
    const event = replied(await session.invoke("search", { domain, query: absent }));
    const reply = replyOf(event) ?? {};
    const pattern = event.outcome !== "ok" && saysNothing(reply) && missingPattern(reply, [absent, domain]);
    if (!pattern) return undefined;
    const key = "ops.search.when.missing";
    const problem = `the reply of a search with no result is not read as such; ${quote(event)}`;
    return { key, problem, fix: { [key]: [mapping.when.missing ?? [], pattern].flat().join("|") } };
  });
};

/** Two results show a pattern that fits only one, and a `{{limit}}` in the wrong argument. */
const twoResults: Trial = async ({ capabilities, target, using }) => {
  const mapping = target.ops?.search;
  if (!mapping) return undefined;
  const first = createSample(capabilities.limits);
  const second = createSample(
    capabilities.limits,
    `Crane {{canary}} lifts eight tonnes, and stands beside ${first.canary} in the harbour.`,
  );
  return using([first, second], async (session) => {
    for (const sample of [first, second]) if (!isStored(await store(session, sample))) return undefined;
    await show(session, [second], true);
    const search = (limit: number) =>
      session.invoke("search", { domain: first.domain, query: first.canary, limit }).then(replied);
    const both = await search(10);
    const isUnread = ({ source_id, canary }: typeof first): boolean =>
      replyText(both).includes(canary) && !both.result.items.some(({ id }) => id === source_id);
    if (both.outcome !== "ok" || isUnread(second) || (replyText(both).includes(first.content) && isUnread(first)))
      return { key: "ops.search", problem: `a reply with two results is not read right; ${quote(both)}` };
    const [name] = Object.entries(mapping.args).find(([, value]) => placeholdersOf(value).includes("limit")) ?? [];
    const one = name ? await search(1) : undefined;
    if (!one || (one.outcome === "ok" && one.result.items.length <= 1)) return undefined;
    const key = `ops.search.args.${name}`;
    return {
      key,
      problem: `a limit of 1 does not give one result; ${quote(one)}`,
      fix: { [key]: undefined },
      orFault: true,
    };
  });
};

const otherDomain: Trial = async ({ capabilities, using }) => {
  if (!capabilities.domains) return undefined;
  const sample = createSample(capabilities.limits);
  const elsewhere = { ...createSample(capabilities.limits), domain: `${TEST_DOMAIN}-other`, content: sample.content };
  return using([sample, elsewhere], async (session) => {
    await store(session, sample);
    await show(session, [sample], true);
    const fix = { namespace: TEST_DOMAIN };
    const place = { ...sample, domain: elsewhere.domain };
    const { presence, event } = await lookUp(session, place, session.ledger.probeOf(sample));
    if (event && event.outcome !== "ok")
      return {
        key: "namespace",
        problem: `a read in a domain that is still empty gives an error; describe it in when.missing, or make the domain in setup; ${quote(event)}`,
        fix,
      };
    if (event && presence === "present")
      return { key: "namespace", problem: `${event.tool} shows a document of another domain`, fix, orFault: true };
    const write = await store(session, elsewhere);
    if (isStored(write)) return show(session, [elsewhere]).then(() => undefined);
    return {
      key: "namespace",
      problem: `a text is not stored in a second domain; ${quote(write)}`,
      fix,
      orFault: true,
    };
  });
};

const list: Trial = async ({ capabilities, target, using }) => {
  if (!capabilities.operations.list || capabilities.ids === "none") return undefined;
  const sample = createSample(capabilities.limits);
  return using([sample], async (session) => {
    let event = await store(session, sample);
    async function lists(): Promise<boolean> {
      event = replied(await session.invoke("list", { domain: sample.domain }));
      return event.result.items.some(({ id }) => id === sample.source_id);
    }
    const { met } = await poll(lists, { since: event.end, until: event.end + target.index_wait_s * 1000 });
    return met
      ? undefined
      : {
          key: "ops.list",
          problem: event.error ?? `the sample is not in the list; ${quote(event)}`,
          orFault: event.outcome === "ok",
        };
  });
};

export const READ_TRIALS: Trial[] = [severalLines("search"), severalLines("fetch"), twoResults, otherDomain, list];
