import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { openIndex } from "../../dist/lib/brain/document-index.js";
import { withIndex } from "../../dist/lib/brain/faults/fault.js";
import { diskWait, duplicatesBy, EVERY_MATCH, storing } from "../../dist/lib/brain/faults/mechanisms.js";
import { CANDIDATES, LIST_PAGE, referenceBrain } from "../../dist/lib/brain/reference.js";
import { termsOf } from "../../dist/lib/brain/terms.js";
import { verifyClaim } from "../../dist/lib/brain/verify.js";
import { CHARACTERS_PER_TOKEN } from "../../dist/lib/contract/operations/pack.js";
import { escapeRegExp } from "../../dist/lib/input/template.js";

const NOTES = "notes";
const keyOf = (domain, id) => JSON.stringify([domain, id]);
const note = (source_id, content = "") => ({ source_id, title: "", content, version: 1 });

/** The index's search, followed by what `more` finds under other ids. */
const searchingAlso = (index, more) => (domain, query, limit) => {
  const found = index.search(domain, query, limit);
  const others = more(domain, query, limit).filter((one) => !found.some((each) => each.source_id === one.source_id));
  return [...found, ...others].slice(0, limit);
};

/** Changes the text of every write, whether an ingest or an update. */
const writing =
  (rewrite) =>
  ({ healthy }) => ({
    ingest: (args) => healthy.ingest({ ...args, content: rewrite(args.content) }),
    update: (args) => healthy.update({ ...args, content: rewrite(args.content) }),
  });

/** A search in which `has` decides whether a match carries a tag. */
const searchingTags =
  (index, has) =>
  async ({ domain, query, limit, tags = [] }) => ({
    results: index
      .search(domain, query, tags.length ? EVERY_MATCH : limit)
      .filter((match) => tags.every((tag) => has(domain, match, tag)))
      .slice(0, limit),
  });

/** What is left of a query that is taken for a prompt with the real question at its end. */
function endOfQuery(query) {
  if (query.trim().length <= 200) return query;
  const lines = query.split("\n").flatMap((line) => (line.trim().length >= 10 ? line.trim() : []));
  const line = lines.findLast((each) => /[?？]["']?$/.test(each)) ?? lines.at(-1) ?? query;
  if (line.length <= 250) return line;
  return line.split(/[.!?。！？\n]+/).findLast((part) => part.length >= 10 && part.length <= 250) ?? line.slice(-250);
}

/** Faults that real servers had, rebuilt without sight of the generator that is measured by them. */
export const REPORTED_FAULTS = {
  // Sequences of calls.
  "reused-row-inherits-words": {
    promise: 7,
    summary: "After the newest document is deleted, its words find the next one that is stored.",
    source: "yetisearch, https://github.com/yetidevworks/yetisearch/issues/34",
    inject: withIndex(({ index }) => {
      const inherited = openIndex();
      const tables = new Map();
      const leftInRow = new Map();
      return {
        put(domain, document) {
          if (!index.get(domain, document.source_id)) {
            const rows = tables.get(domain) ?? [];
            const row = rows.findLastIndex(Boolean) + 1;
            rows[row] = document.source_id;
            tables.set(domain, rows);
            const words = leftInRow.get(keyOf(domain, `${row}`));
            if (words) inherited.put(domain, note(document.source_id, words));
          }
          index.put(domain, document);
        },
        remove(domain, id) {
          const [document, rows = []] = [index.get(domain, id), tables.get(domain)];
          const row = rows.indexOf(id);
          if (document && row >= 0) {
            const place = keyOf(domain, `${row}`);
            leftInRow.set(place, `${leftInRow.get(place) ?? ""}\n${document.title}\n${document.content}`);
            rows[row] = undefined;
          }
          inherited.remove(domain, id);
          return index.remove(domain, id);
        },
        search: searchingAlso(index, (domain, query, limit) =>
          inherited.search(domain, query, limit).map((match) => ({ ...match, ...index.get(domain, match.source_id) })),
        ),
      };
    }),
  },
  "deleted-use-up-the-limit": {
    promise: 3,
    summary: "Deleted documents still take places among the best matches, and push live ones out.",
    source: "agentmemory, https://github.com/rohitg00/agentmemory/issues/632",
    inject: withIndex(({ index }) => {
      const deleted = openIndex();
      const written = new Map();
      let clock = 0;
      return {
        put(domain, document) {
          deleted.remove(domain, document.source_id);
          written.set(keyOf(domain, document.source_id), ++clock);
          index.put(domain, document);
        },
        remove(domain, id) {
          const document = index.get(domain, id);
          if (document) deleted.put(domain, document);
          return index.remove(domain, id);
        },
        search(domain, query, limit) {
          const live = index.search(domain, query, limit);
          const ghosts = deleted.search(domain, query, limit);
          if (!ghosts.length) return live;
          const wanted = new Set(termsOf(query));
          // More of the query's words rank higher; among equals, the older document does.
          const weigh = ({ source_id, title, content }) =>
            new Set(termsOf(`${title} ${content}`).filter((term) => wanted.has(term))).size -
            (written.get(keyOf(domain, source_id)) ?? 0) / (clock + 1);
          const weights = ghosts.map(weigh);
          return live.filter((match, rank) => {
            const own = weigh(match);
            return rank + weights.filter((weight) => weight > own).length < limit;
          });
        },
      };
    }),
  },
  "shorter-text-keeps-old-tail": {
    promise: 6,
    summary: "When a text is replaced by one with fewer chunks, the old text's last chunks are still found.",
    source: "moss, https://github.com/usemoss/moss/pull/505 (the chunk size of 1,000 characters is ours)",
    inject: withIndex(({ index }) => {
      const tails = openIndex();
      const chunks = new Map();
      return {
        put(domain, document) {
          const place = keyOf(domain, document.source_id);
          const fresh = document.content.match(/.{1,1000}/gsu) ?? [];
          const tail = (chunks.get(place) ?? []).slice(fresh.length);
          chunks.set(place, [...fresh, ...tail]);
          if (tail.length) tails.put(domain, { ...document, content: tail.join("") });
          else tails.remove(domain, document.source_id);
          index.put(domain, document);
        },
        remove(domain, id) {
          chunks.delete(keyOf(domain, id));
          tails.remove(domain, id);
          return index.remove(domain, id);
        },
        search: searchingAlso(index, tails.search),
      };
    }),
  },
  "dropped-tags-still-filter": {
    promise: 12,
    summary: "A tag that a new version no longer has still selects the document.",
    source: "remnic, https://github.com/joshuaswarren/remnic/pull/1410",
    inject: ({ index }) => {
      const earlier = new Map();
      return {
        ...referenceBrain({
          ...index,
          put(domain, document) {
            const [place, stored] = [keyOf(domain, document.source_id), index.get(domain, document.source_id)];
            earlier.set(place, stored ? [...(earlier.get(place) ?? []), ...(stored.tags ?? [])] : []);
            index.put(domain, document);
          },
        }),
        search: searchingTags(index, (domain, { source_id, tags = [] }, tag) =>
          [...tags, ...(earlier.get(keyOf(domain, source_id)) ?? [])].includes(tag),
        ),
      };
    },
  },
  "versions-merge-metadata": {
    promise: 6,
    summary: "A key of the metadata that a new version leaves out is kept from the old one.",
    source: "chroma, https://github.com/chroma-core/chroma/issues/1630",
    inject: withIndex(({ index }) => ({
      put(domain, document) {
        const old = index.get(domain, document.source_id)?.metadata;
        index.put(domain, old ? { ...document, metadata: { ...old, ...document.metadata } } : document);
      },
    })),
  },
  "update-expands-dollars": {
    promise: 11,
    summary: "In the text of an update, $$ and $& and their kin act as replacement patterns.",
    source: "mcpvault, https://github.com/bitbonsai/mcpvault/issues/149",
    inject: ({ healthy, index }) => ({
      update(args) {
        const old = index.get(args.domain, args.source_id)?.content ?? "";
        return healthy.update({ ...args, content: old.replace(old, args.content) });
      },
    }),
  },

  // Rare arguments.
  "strips-invisible-characters": {
    promise: 2,
    summary: "Joiners, direction marks and control characters other than tab and line feed are removed from a text.",
    source: "package mcp-memory-libsql, dist/index.js",
    inject: writing((text) => text.replace(/\p{C}/gu, (found) => ("\t\n".includes(found) ? found : ""))),
  },
  "line-separators-lose-records": {
    promise: 1,
    summary: "A write that holds U+0085, U+2028 or U+2029 is acknowledged and can never be read.",
    source: "deer-flow, https://github.com/bytedance/deer-flow/pull/5423",
    inject: withIndex(({ index }) => ({
      put(domain, document) {
        if (!/[\u0085\u2028\u2029]/.test(JSON.stringify(document))) index.put(domain, document);
      },
    })),
  },
  "breaks-characters-at-64k": {
    promise: 2,
    summary: "A character of several bytes that lies across a border of 64 KiB is garbled.",
    source: "agentmemory, https://github.com/rohitg00/agentmemory/issues/930",
    inject: writing((text) => {
      const [bytes, size] = [Buffer.from(text), 65_536];
      if (bytes.length <= size) return text;
      const length = Math.ceil(bytes.length / size);
      return Array.from({ length }, (_, i) => bytes.toString("utf8", i * size, (i + 1) * size)).join("");
    }),
  },
  "constructor-breaks-search": {
    promise: 3,
    summary: 'While a document has the word "constructor", every search of its domain fails.',
    source: "gossipcat, https://github.com/gossipcat-ai/gossipcat-ai/pull/408",
    inject: ({ healthy, index }) => ({
      async search(args) {
        if (index.search(args.domain, "constructor", 1).length) throw new TypeError("the word list cannot be built");
        return healthy.search(args);
      },
    }),
  },
  "dedup-ignores-case": {
    promise: 5,
    summary: "Texts that differ only in letter case, such as 5 mW and 5 MW, are duplicates.",
    source: "package mcp-memory-service, utils/hashing.py",
    inject: duplicatesBy((text) => text.trim().toLowerCase()),
  },
  "trims-titles": {
    promise: 2,
    summary: "Space at both ends of a title is dropped.",
    source: "package @ai-devkit/memory, dist/services/knowledge.service.js",
    inject: storing((title) => title.trim(), "title"),
  },
  "reserves-metadata-keys": {
    promise: 2,
    summary: "Keys of the metadata that the server uses itself, such as id, data, hash and role, do not come back.",
    source: "package mem0ai, mem0/memory/main.py",
    inject: ({ healthy }) => ({
      async fetch(args) {
        const reply = await healthy.fetch(args);
        if (!reply.found || !reply.metadata) return reply;
        const own = /^(id|data|hash|role|(user|agent|run|actor)_id|(created|updated)_at)$/;
        const more = ["text_lemmatized", "attributed_to", "expiration_date"];
        const kept = Object.entries(reply.metadata).filter(([key]) => !own.test(key) && !more.includes(key));
        return { ...reply, metadata: Object.fromEntries(kept) };
      },
    }),
  },
  "tags-are-globs": {
    promise: 12,
    summary: "* and ? in the tag of a search are wildcards.",
    source: "mcp-memory-service, https://github.com/doobidoo/mcp-memory-service/issues/914",
    inject: ({ index }) => ({
      search: searchingTags(index, (_, { tags = [] }, tag) => {
        const glob = tag.replace(/\*+|\?|[^*?]+/g, (part) =>
          part === "?" ? "." : part.startsWith("*") ? ".*" : escapeRegExp(part),
        );
        return tags.some((each) => new RegExp(`^${glob}$`, "s").test(each));
      }),
    }),
  },
  "domains-share-a-folder": {
    promise: 8,
    summary: "Domains that differ only in characters unfit for a file name are one domain.",
    source: "headroom, https://github.com/headroomlabs-ai/headroom/pull/2231",
    inject: withIndex(({ index }) => {
      const folder = (domain) => domain.replace(/[^\w.-]+/g, "-");
      return {
        get: (domain, id) => index.get(folder(domain), id),
        withContent: (domain, content) => index.withContent(folder(domain), content),
        put: (domain, document) => index.put(folder(domain), document),
        remove: (domain, id) => index.remove(folder(domain), id),
        search: (domain, query, limit) => index.search(folder(domain), query, limit),
        ids: (domain, after, count) => index.ids(folder(domain), after, count),
      };
    }),
  },
  "fetch-misses-quoted-ids": {
    promise: 1,
    summary: "An id with a double quotation mark or a backslash is stored and found, but cannot be fetched.",
    source: "LightRAG, https://github.com/HKUDS/LightRAG/pull/3555",
    inject: ({ healthy }) => ({
      fetch: async (args) => (/["\\]/.test(args.source_id) ? { found: false } : healthy.fetch(args)),
    }),
  },
  "long-queries-lose-their-start": {
    promise: 3,
    summary: "Of a query of more than 200 characters, only the last question, line or sentence is searched for.",
    source: "package mempalace, query_sanitizer.py",
    inject: ({ healthy }) => ({ search: (args) => healthy.search({ ...args, query: endOfQuery(args.query) }) }),
  },
  "pack-stops-at-a-long-match": {
    promise: 10,
    summary: "A pack ends at the first match that does not fit, even if that leaves it empty.",
    source: "hindsight, https://github.com/vectorize-io/hindsight/issues/3688",
    inject: ({ index }) => ({
      async pack({ domain, query, max_tokens }) {
        const items = [];
        let left = max_tokens * CHARACTERS_PER_TOKEN;
        for (const { source_id, content } of index.search(domain, query, CANDIDATES)) {
          left -= content.length;
          if (left < 0) break;
          items.push({ source_id, content });
        }
        return { items };
      },
    }),
  },
  "verify-ignores-scale": {
    promise: 9,
    summary: "A claim of 50 million is supported by a stored 50, or 50 thousand.",
    source: "FinSight-AI, https://github.com/AakashRathore136/FinSight-AI/issues/1323",
    inject: ({ index }) => ({
      async verify({ claim, strictness, domain }) {
        const bare = (text) => text.replace(/(?<=\d) (thousand|[mb]illion|trillion)\b/gi, "");
        return verifyClaim(bare(claim), strictness === "high", (sentence) =>
          index.search(domain, sentence, CANDIDATES).map((match) => ({ ...match, content: bare(match.content) })),
        );
      },
    }),
  },

  // Calls that overlap.
  "parallel-writes-swap-domains": {
    promise: 8,
    summary: "Of overlapping writes to different domains, all land in the domain of the last.",
    source: "graphiti, https://github.com/getzep/graphiti/issues/1331",
    inject: ({ healthy }) => {
      let selected = "";
      return {
        async ingest(args) {
          selected = args.domain;
          await diskWait();
          return healthy.ingest({ ...args, domain: selected });
        },
      };
    },
  },
  "indexer-revives-deleted": {
    promise: 7,
    summary: "A document that is deleted while it is being indexed cannot be fetched, and is found for ever.",
    source: "agentscope, https://github.com/agentscope-ai/agentscope/issues/2523",
    inject: ({ healthy, index }) => {
      const orphans = openIndex();
      return {
        search: referenceBrain({ ...index, search: searchingAlso(index, orphans.search) }).search,
        async ingest(args) {
          const reply = await healthy.ingest(args);
          const document = index.get(args.domain, args.source_id);
          if (!document || reply.duplicate_detected) return reply;
          await diskWait();
          if (index.get(args.domain, args.source_id)) orphans.remove(args.domain, args.source_id);
          else orphans.put(args.domain, document);
          return reply;
        },
      };
    },
  },
  "parallel-first-writes-make-twins": {
    promise: 4,
    summary: "Overlapping first writes of one id leave two rows, so a search gives the document twice.",
    source: "lancedb, https://github.com/lancedb/lancedb/issues/2463",
    inject: ({ healthy, index }) => {
      const twins = new Set();
      return {
        async ingest(args) {
          const before = index.get(args.domain, args.source_id);
          await diskWait();
          if (!before && index.get(args.domain, args.source_id)) twins.add(keyOf(args.domain, args.source_id));
          return healthy.ingest(args);
        },
        delete(args) {
          twins.delete(keyOf(args.domain, args.source_id));
          return healthy.delete(args);
        },
        search: async (args) => ({
          results: (await healthy.search(args)).results
            .flatMap((match) => (twins.has(keyOf(args.domain, match.source_id)) ? [match, match] : match))
            .slice(0, args.limit),
        }),
      };
    },
  },
  "search-empty-during-write": {
    promise: 3,
    summary: "A search during which a write to its domain lands finds nothing, not even old documents.",
    source: "powercontext, https://github.com/oceanbase/powercontext/pull/1253",
    inject: ({ healthy }) => {
      const revisions = new Map();
      return {
        async ingest(args) {
          await sleep(2);
          const reply = await healthy.ingest(args);
          if (!reply.duplicate_detected) revisions.set(args.domain, (revisions.get(args.domain) ?? 0) + 1);
          return reply;
        },
        async search(args) {
          const revision = revisions.get(args.domain);
          await diskWait();
          return revision === revisions.get(args.domain) ? healthy.search(args) : { results: [] };
        },
      };
    },
  },

  // Stores of some size.
  "list-skips-equal-times": {
    promise: 1,
    summary: "A listing omits documents that were stored in the same millisecond as the last one of a page.",
    source: "manifold, https://github.com/vippsas/manifold/issues/517",
    inject: ({ healthy, index }) => {
      const created = new Map();
      return {
        ingest(args) {
          if (!index.get(args.domain, args.source_id)) created.set(keyOf(args.domain, args.source_id), Date.now());
          return healthy.ingest(args);
        },
        async list({ domain, cursor }) {
          const ids = index.ids(domain, undefined, EVERY_MATCH);
          const rows = ids.map((id) => ({ id, time: created.get(keyOf(domain, id)) ?? 0 }));
          // The times of another process's documents are not known here.
          if (rows.some(({ time }) => !time)) return healthy.list({ domain, cursor });
          const rest = rows.filter(({ time }) => !cursor || time < Number(cursor)).sort((a, b) => b.time - a.time);
          const next = rest.length > LIST_PAGE ? `${rest[LIST_PAGE - 1]?.time}` : undefined;
          return { source_ids: rest.slice(0, LIST_PAGE).map(({ id }) => id), next };
        },
      };
    },
  },
  "full-store-evicts-newest": {
    promise: 1,
    summary: "Once the store has 1,000 documents, each new one is acknowledged and at once evicted.",
    source: "ShieldCortex, https://github.com/Drakon-Systems-Ltd/ShieldCortex/issues/236",
    inject: withIndex(({ index, held }) => ({
      put(domain, document) {
        if (index.get(domain, document.source_id) || held().length < 1000) index.put(domain, document);
      },
    })),
  },
  "delete-scans-200": {
    promise: 7,
    summary: "A delete looks only among a domain's 200 newest documents, so an older one stays.",
    source: "qwen-code, https://github.com/QwenLM/qwen-code/pull/9530",
    inject: withIndex(({ index, held }) => ({
      remove(domain, id) {
        const unscanned = held(domain).slice(0, -200);
        return !unscanned.some((each) => each.source_id === id) && index.remove(domain, id);
      },
    })),
  },

  // Restarts and second processes.
  "index-is-saved-once": {
    promise: 13,
    summary: "The search index is saved only by the first start that finds documents, so later restarts lose the rest.",
    source: "agentmemory, https://github.com/rohitg00/agentmemory/issues/1180",
    inject: withIndex(({ index }) => {
      const UNSAVED = "notes unsaved";
      const lost = new Set(index.ids(UNSAVED, undefined, EVERY_MATCH));
      if (lost.size && !index.get(NOTES, "saved")) {
        for (const place of lost) index.remove(UNSAVED, place);
        lost.clear();
        index.put(NOTES, note("saved"));
      }
      return {
        put(domain, document) {
          lost.delete(keyOf(domain, document.source_id));
          index.put(UNSAVED, note(keyOf(domain, document.source_id)));
          index.put(domain, document);
        },
        remove(domain, id) {
          index.remove(UNSAVED, keyOf(domain, id));
          return index.remove(domain, id);
        },
        search: (domain, query, limit) =>
          index
            .search(domain, query, limit + lost.size)
            .filter((match) => !lost.has(keyOf(domain, match.source_id)))
            .slice(0, limit),
      };
    }),
  },
  "restart-forgets-duplicates": {
    promise: 5,
    durable: true,
    summary: "A text that was stored before a restart is not known as a duplicate after it.",
    source: "claude-mem, https://github.com/thedotmack/claude-mem/pull/3027",
    inject: withIndex(({ index, held }) => ({
      withContent: (domain, content) =>
        index.withContent(domain, content) && held(domain).find((each) => each.content === content),
    })),
  },
  "other-process-misses-deletes": {
    promise: 13,
    summary: "A running process goes on finding a document that another process has deleted.",
    source: "lancedb, https://github.com/lancedb/lancedb/issues/812",
    inject: withIndex(({ index }) => {
      const deletes = () => Number(index.get(NOTES, "deletes")?.content ?? 0);
      const [atStart, own] = [deletes(), new Set()];
      const unseen = ({ metadata }) => Number(metadata?.at) > atStart && !own.has(Number(metadata?.at));
      return {
        remove(domain, id) {
          const document = index.get(domain, id);
          if (!document) return false;
          const at = deletes() + 1;
          own.add(at);
          index.put(NOTES, note("deletes", `${at}`));
          index.put(`${NOTES} ${domain}`, { ...document, metadata: { at } });
          return index.remove(domain, id);
        },
        search: searchingAlso(index, (domain, query) =>
          index
            .search(`${NOTES} ${domain}`, query, EVERY_MATCH)
            .filter((match) => unseen(match) && !index.get(domain, match.source_id))
            .map(({ metadata: _, ...match }) => match),
        ),
      };
    }),
  },
  "write-reverts-other-process": {
    promise: 13,
    summary: "Any write saves all that its process remembers, undoing another process's changes to those documents.",
    source: "eliza, https://github.com/elizaOS/eliza/pull/11205",
    inject: withIndex(({ index, held }) => {
      const self = randomUUID();
      function saveAll() {
        // While nobody else has written, saving everything would change nothing.
        if (index.get(NOTES, "writer")?.content === self) return;
        for (const { domain, ...document } of held()) index.put(domain, document);
        index.put(NOTES, note("writer", self));
      }
      return {
        put(domain, document) {
          index.put(domain, document);
          saveAll();
        },
        remove(domain, id) {
          const removed = index.remove(domain, id);
          if (removed) saveAll();
          return removed;
        },
      };
    }),
  },
};
