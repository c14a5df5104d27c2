/**
 * Six brains that keep all 13 promises and differ where the contract is silent, so any alarm about them is false.
 * They were written without sight of the checker, and share no code with the reference brain.
 */
import { randomUUID } from "node:crypto";
import { setImmediate as turn } from "node:timers/promises";

let state = 1;
/** Seeded, from 0 up to 1. */
function random() {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}

const UNSPACED = ["Han", "Hira", "Kana", "Hang", "Thai", "Laoo", "Khmr", "Mymr"].map((name) => `\\p{sc=${name}}`);
const GLYPH = `[[${UNSPACED.join("")}ー]&&[\\p{L}\\p{M}]]`;
const LETTER = `[[\\p{L}\\p{Nd}]--${GLYPH}]`;
const SPACED = `${LETTER}[${LETTER}\\p{M}]*`;
const RUN = new RegExp(`^${GLYPH}`, "v");
const WORD = new RegExp(`${GLYPH}+|${SPACED}`, "gv");
const TERM = new RegExp(`${GLYPH}|${SPACED}`, "gv");
// A verifier must see signs, decimal points and the ends of clauses, which an index drops.
const TOKEN = new RegExp(`(?:[\\-−.](?=\\d))?${SPACED}(?:[.,](?=\\d)${SPACED})*|\\S|\\n`, "gv");
const NEGATION = /^(not|no|never|none|nobody|neither|nor|cannot|without|false|untrue|t|不|没|не|nicht|pas)$/;
const IS_WORD = /[\p{L}\p{N}]/u;

const same = (value) => value;
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const entry = (map, key, make) => map.get(key) ?? map.set(key, make()).get(key);
const refuse = (why) => {
  throw new Error(why);
};
// By way of capitals, so that ß meets SS and ς meets σ.
const foldAny = (text) => text.normalize("NFD").toLowerCase().toUpperCase().toLowerCase().replaceAll("ς", "σ");
const fold = (text) =>
  /[^ -~]/.test(text) ? foldAny(text).replaceAll("i\u0307", "i").normalize() : text.toLowerCase();
const split = (text, pattern) => (text.normalize().match(pattern) ?? []).map(fold);

/** Sentences, and parts of very long ones. Joined they give the text back, and no word is cut. */
const piecesOf = (text) =>
  text
    .split(/(?<=[.!?।؟]\s|[。！？\n])/)
    .flatMap((piece) => (piece.length > 600 ? piece.match(/.{1,300}\S*\s*/gsu) : piece));
const chunksOf = (text) =>
  piecesOf(text).flatMap((_, i, all) => (i % 2 || (i && i === all.length - 1) ? [] : all.slice(i, i + 3).join("")));

function passage(doc, text, stem) {
  const [terms, counts] = [split(text, TERM).map(stem), new Map()];
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return { doc, text, counts, size: terms.length };
}
/** Scripts without spaces are indexed by the character, so a word in one of them is looked for in the text. */
function countIn(part, { word, run }) {
  if (!run) return part.counts.get(word) ?? 0;
  part.folded ??= fold(part.text);
  return part.folded.split(word).length - 1;
}

/** Characters around the weightiest word that the text has. */
function around(text, words, room, stem) {
  const found = [...text.matchAll(WORD)].map(({ 0: raw, index }) => ({ raw, index, term: stem(fold(raw)) }));
  const places = words.flatMap(({ word, run, raw }) => {
    const at = found.find(({ term }) => (run ? term.includes(word) : term === word));
    return at ? at.index + (run ? Math.max(0, at.raw.indexOf(raw)) : 0) - Math.max(0, room - raw.length) / 3 : [];
  });
  const start = Math.max(0, Math.min(Math.ceil(places[0] ?? 0), text.length - room));
  return text.slice(start, start + room).replace(/^\p{Cs}|\p{Cs}$/gu, "");
}

const SYNONYMS = ["physician doctor", "heals treats", "ill sick", "kids children", "garage mechanic", "fixes repairs"];
const THESAURUS = new Map([...SYNONYMS, "automobiles cars"].map((pair) => pair.split(" ")));

/** Hashed trigrams; a thesaurus stands in for a model. */
function embed(text) {
  const vector = new Float32Array(256);
  for (const term of new Set(split(text, TERM))) {
    const word = ` ${THESAURUS.get(term) ?? term} `;
    const hash = (i) => word.charCodeAt(i - 2) * 961 + word.charCodeAt(i - 1) * 31 + word.charCodeAt(i);
    for (let i = 2; i < word.length; i++) vector[Math.imul(hash(i), 2654435761) >>> 24]++;
  }
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

function newIndex({ stem, partsOf, rank, semantic }) {
  const [docs, postings] = [new Map(), new Map()];
  let [parts, size, sorted] = [0, 0];
  const holders = (term) => postings.get(term) ?? new Set();
  const rarest = (terms) => terms.map(holders).reduce((a, b) => (b.size < a.size ? b : a));
  function put(id, stored) {
    const old = docs.get(id);
    for (const part of old?.parts ?? []) {
      [parts, size] = [parts - 1, size - part.size];
      for (const term of part.counts.keys())
        if (holders(term).delete(part) && !holders(term).size) postings.delete(term);
    }
    if (!old || !stored) sorted = undefined;
    if (!stored) return docs.delete(id);
    const { source_id, title, content, version, tags, metadata, serial } = stored;
    const doc = { source_id, title, content, version, tags, metadata, serial, vector: semantic && embed(content) };
    doc.parts = partsOf(doc).map((text) => passage(doc, text, stem));
    for (const part of doc.parts) {
      [parts, size] = [parts + 1, size + part.size];
      for (const term of part.counts.keys()) entry(postings, term, () => new Set()).add(part);
    }
    docs.set(id, doc);
  }
  function match(query, { pattern = WORD, nearest = semantic } = {}) {
    // Sums are kept on the documents and marked with their query, which is several times faster than a Map.
    const [hits, asked] = [[], Symbol()];
    function hitOf(doc) {
      if (doc.hit?.asked === asked) return doc.hit;
      doc.hit = { asked, doc, count: 0, weight: 0, bm25: 0, cosine: 0, score: 0, part: null, last: null };
      hits.push(doc.hit);
      return doc.hit;
    }
    const raws = new Map(
      query
        .normalize()
        .match(pattern)
        ?.map((raw) => [stem(fold(raw)), raw]),
    );
    const words = [...raws].map(([word, raw]) => {
      const each = { word, raw, run: RUN.test(raw), idf: 0 };
      const found = each.run ? [...rarest(split(raw, TERM))].filter((part) => countIn(part, each)) : [...holders(word)];
      each.idf = Math.log(1 + parts / (found.length || 1));
      for (const part of found) {
        const [hit, n] = [hitOf(part.doc), countIn(part, each)];
        if (part.hit !== hit) [part.hit, part.bm25] = [hit, 0];
        part.bm25 += (each.idf * n * 2.2) / (n + 0.3 + (0.9 * part.size * parts) / size);
        if (part.bm25 > hit.bm25) [hit.bm25, hit.part] = [part.bm25, part];
        if (hit.last !== each) [hit.last, hit.count, hit.weight] = [each, hit.count + 1, hit.weight + each.idf];
      }
      return each;
    });
    if (nearest) {
      const axes = [...embed(query)].flatMap((value, i) => (value ? { value, i } : []));
      for (const doc of docs.values()) hitOf(doc).cosine = sum(axes, ({ value, i }) => value * doc.vector[i]);
    }
    for (const hit of hits) hit.score = rank(hit, hit.count === words.length);
    return { words: words.sort((a, b) => b.idf - a.idf), hits: hits.sort((a, b) => b.score - a.score) };
  }
  function mayQuote(text) {
    const terms = split(text, TERM).map(stem);
    return terms.length ? [...new Set([...rarest(terms)].map(({ doc }) => doc))] : [...docs.values()];
  }
  return { docs, put, match, mayQuote, sorted: () => (sorted ??= [...docs.keys()].sort()) };
}

/** Whether a document says this, and does not deny it or say it of someone else ("the son of Ann owns it"). */
function quotes(doc, claim) {
  const wanted = split(claim.trim(), TOKEN);
  const closed = wanted.length > 1 && /^[.!。！।]$/.test(wanted.at(-1)) && wanted.pop();
  doc.tokens ??= split(doc.content, TOKEN);
  return doc.tokens.some((first, at, tokens) => {
    if (first !== wanted[0] || wanted.some((token, i) => tokens[at + i] !== token)) return false;
    const [lead, next = ""] = [tokens.slice(Math.max(0, at - 3), at), tokens[at + wanted.length]];
    const clause = lead.slice(lead.findLastIndex((token) => !IS_WORD.test(token)) + 1);
    const bound = [...clause, next].some((token) => NEGATION.test(token)) || /^(of|if|unless)$/.test(clause.at(-1));
    return !bound && !(closed && IS_WORD.test(next));
  });
}

function statement(text) {
  const tokens = text.normalize().match(TOKEN) ?? [];
  const raws = tokens.filter((token) => IS_WORD.test(token));
  const words = raws.map(fold);
  const names = raws.filter((raw, i) => (i && /^\p{Lu}./u.test(raw)) || /\p{L}\d|\d\p{L}|.{13}/u.test(raw)).map(fold);
  // A capital at the start proves little, so it counts only where nothing else names the subject.
  if (!names.length && /^\p{Lu}/u.test(raws[0] ?? "") && !/^(the|an?)$/.test(words[0])) names.push(words[0]);
  const numbers = words.filter((word) => /^\P{L}+$/u.test(word)).sort();
  const facts = `${numbers} ${words.filter((word) => NEGATION.test(word)).length}`;
  const gist = tokens.filter((token) => !/^([Tt]he|an?|[.,\n])$/.test(token)).map(fold);
  return { names, facts, set: new Set(words), gist: gist.join(" ") };
}

function compare(claim, stored, lenient) {
  if (lenient && claim.gist && claim.gist === stored.gist) return "supported";
  const shared = sum([...claim.set], (word) => +stored.set.has(word));
  const kept = stored.names.every((name) => claim.set.has(name)) && shared * 2 > stored.set.size;
  if (kept && claim.facts === stored.facts) return "partially_supported";
  if (!claim.names.every((name) => stored.set.has(name)) || shared * 2 <= claim.set.size) return "not_found";
  return claim.facts === stored.facts ? "partially_supported" : "contradicted";
}

function judge(index, text, lenient) {
  const quoting = index.mayQuote(text).filter((doc) => quotes(doc, text));
  if (quoting.length) return { text, status: "supported", docs: quoting };
  const [claim, { hits }] = [statement(text), index.match(text, { pattern: TERM, nearest: false })];
  const near = hits.sort((a, b) => b.weight - a.weight).slice(0, 25);
  const verdicts = near.map(({ doc }) => {
    doc.statements ??= doc.content.split(/(?<=[.!?।؟]\s|[。！？])|(?!\t)\p{Cc}/u).map(statement);
    return { doc, all: doc.statements.map((stored) => compare(claim, stored, lenient)) };
  });
  for (const status of ["supported", "partially_supported", "contradicted"]) {
    const docs = verdicts.filter(({ all }) => all.includes(status)).map(({ doc }) => doc);
    if (docs.length) return { text, status, docs };
  }
  return { text, status: "not_found", docs: [] };
}

/** Each decides on a reply and a change without making it, so that a design can put time between the two. */
const writes = ({ key, assigns, conflicts, keepsOmitted, tidyTags, ownCopy, deleteNothing, updateNothing }) => ({
  ingest({ docs, copies }, { source_id, content, title, version, tags, metadata }) {
    const id = assigns ? randomUUID() : source_id;
    const [old, [twin] = []] = [docs.get(id), copies.get(key(content))];
    const given = assigns ? undefined : (version ?? old?.version ?? 1);
    const fresh = { source_id: id, duplicate_detected: false };
    const copy = (of) => ({ source_id: assigns ? of : id, duplicate_detected: true, duplicate_of: of });
    const unchanged = old && key(old.content) === key(content);
    if (twin && !(given > old?.version)) return { reply: copy(unchanged ? id : twin) };
    if (given < old?.version) return { reply: fresh };
    // To acknowledge a write and drop it would break promise 1, so the only other choice is to refuse.
    if (old && given === old.version && conflicts(version)) refuse("this version exists with another text");
    const kept = keepsOmitted ? old : undefined;
    const extras = structuredClone({ tags: tags ? tidyTags(tags) : kept?.tags, metadata: metadata ?? kept?.metadata });
    const doc = { source_id: id, title, content, version: given, ...extras };
    return { reply: ownCopy && unchanged ? copy(id) : fresh, id, doc };
  },
  update: ({ docs }, { source_id: id, content }) =>
    docs.has(id) ? { reply: { updated: true }, id, doc: { ...docs.get(id), content } } : { reply: updateNothing() },
  delete: ({ docs }, { source_id: id }) =>
    docs.has(id) ? { reply: { deleted: true }, id } : { reply: deleteNothing() },
});

function reads({ stem, everyWord, excerpt, packs, lenient, conflict, page, offsets, queued, assigns }) {
  const piecesIn = (doc) => (doc.pieces ??= piecesOf(doc.content).map((text) => passage(doc, text, stem)));
  const relevant = (parts, words) =>
    parts
      .map((part) => ({ part, weight: sum(words, (each) => (countIn(part, each) ? each.idf : 0)) }))
      .filter(({ weight }) => weight)
      .sort((a, b) => b.weight - a.weight)
      .map(({ part }) => part);
  const best = (doc, words) => relevant(piecesIn(doc), words)[0]?.text ?? doc.content;
  const excerpts = {
    whole: ({ doc }) => doc.content,
    chunk: ({ part }) => part.text,
    sentence: ({ doc }, words) => best(doc, words).trim(),
    window: ({ doc }, words) => around(doc.content.length > 2000 ? best(doc, words) : doc.content, words, 240, stem),
  };
  return {
    fetch({ docs, index }, { source_id: id }) {
      const { source_id, title, content, version, tags, metadata } = (queued ? index.docs : docs).get(id) ?? {};
      if (!source_id) return { found: false };
      return { found: true, source_id, title, content, version, ...structuredClone({ tags, metadata }) };
    },
    search({ index }, { query, limit, tags = [] }) {
      const { words, hits } = index.match(query);
      const fits = ({ doc, count }) =>
        (!everyWord || count === words.length) && tags.every((tag) => doc.tags?.includes(tag));
      const result = ({ doc: { source_id, title, version }, score }, content) => ({
        source_id,
        title,
        version,
        content,
        score: assigns ? null : score,
      });
      return {
        results: hits
          .filter(fits)
          .slice(0, limit)
          .map((hit) => result(hit, excerpts[excerpt](hit, words))),
      };
    },
    pack({ index }, { query, max_tokens }) {
      const { words, hits } = index.match(query);
      const cost = (text) => Math.ceil(text.length / 4);
      const sharing = hits.filter(({ count }) => count).slice(0, max_tokens);
      const matching = (sharing.length ? sharing : hits.slice(0, 3)).map(({ doc }) => doc);
      const whole = packs === "documents" && sum(matching, ({ content }) => cost(content)) <= max_tokens;
      const evidence = (doc) => (whole ? doc.parts : relevant(packs === "chunks" ? doc.parts : piecesIn(doc), words));
      // Every document gets its best passage in before any gets a second.
      const turns = matching.flatMap((doc) => evidence(doc).map((part, round) => ({ part, round })));
      let left = max_tokens;
      const items = turns
        .sort((a, b) => a.round - b.round)
        .flatMap(({ part, round }, i) => {
          const shorter = cost(part.text) > left && packs === "chunks" && !round ? best(part.doc, words) : part.text;
          const content = cost(shorter) > left && !i ? around(shorter, words, left * 4, stem) : shorter;
          if (!content || cost(content) > left) return [];
          left -= cost(content);
          return { source_id: part.doc.source_id, content };
        });
      return { items };
    },
    verify({ index }, { claim, strictness }) {
      const sentences = claim.split(/(?<=[.!?।]\s|[。！？])/).filter((text) => text.trim());
      const quoted = sentences.length > 1 && index.mayQuote(claim).filter((doc) => quotes(doc, claim));
      const each = (text) => judge(index, text, lenient && strictness !== "high");
      const verdicts = quoted.length ? [{ status: "supported", docs: quoted }] : sentences.map(each);
      const statuses = new Set(verdicts.map(({ status }) => status));
      const mixed = statuses.size > 1 ? "partially_supported" : ([...statuses][0] ?? "not_found");
      const answer_status = statuses.has("contradicted") ? conflict : mixed;
      const cited = answer_status === "not_found" ? [] : verdicts.flatMap(({ docs }) => docs);
      return {
        answer_status,
        confidence: { supported: lenient ? "medium" : "high", not_found: "none" }[answer_status] ?? "low",
        source_ids: [...new Set(cited.map(({ source_id }) => source_id))],
        unsupported_claims: verdicts.filter(({ status }) => status !== "supported").map(({ text }) => text.trim()),
      };
    },
    list({ index }, { cursor }) {
      const ids = offsets ? [...index.docs.keys()] : index.sorted();
      const last = cursor?.slice("after ".length);
      const start = !cursor ? 0 : offsets ? Number(cursor) : ids.findLastIndex((id) => id <= last) + 1;
      const source_ids = ids.slice(start, start + page);
      const next = offsets ? `${start + page}` : `after ${source_ids.at(-1)}`;
      return { source_ids, next: start + page < ids.length ? next : offsets ? null : undefined };
    },
  };
}

const USUAL = {
  ...{ stem: same, key: same, tidyTags: same, partsOf: ({ content }) => [content], conflicts: () => false },
  ...{ excerpt: "whole", packs: "sentences", conflict: "contradicted", guard: () => {} },
  ...{ deleteNothing: () => ({ deleted: false }), updateNothing: () => ({ updated: false }) },
};

function brain(profile, choices) {
  const design = { ...USUAL, ...choices };
  const { key, lag, queued, assigns, guard } = design;
  const plans = writes(design);
  function commit(space, { reply, id, doc }) {
    if (id === undefined) return reply;
    const { docs, copies, index, jobs } = space;
    // A set, because an update or a higher version can give two documents one text.
    const old = docs.has(id) ? key(docs.get(id).content) : undefined;
    if (copies.get(old)?.delete(id) && !copies.get(old).size) copies.delete(old);
    if (doc) entry(copies, key(doc.content), () => new Set()).add(id);
    const stored = doc && { ...doc, serial: ++space.serial };
    stored ? docs.set(id, stored) : docs.delete(id);
    if (!lag) index.put(id, stored);
    else jobs.push({ id, stored, due: Math.max(performance.now() + lag(), (queued && jobs.at(-1)?.due) || 0) });
    return reply;
  }
  // Each call does the work that is due. A timer could be late on a busy machine, and break index_wait_s.
  function catchUp(space) {
    const now = performance.now();
    for (const { id, stored, due } of space.jobs)
      if (due <= now) space.index.put(id, queued ? stored : space.docs.get(id));
    space.jobs = space.jobs.filter(({ due }) => due > now);
    return space;
  }
  async function dawdle(value) {
    for (let turns = random() * 3; turns > 0; turns--) await turn();
    return value;
  }
  function open() {
    const store = new Map();
    const empty = () => ({ docs: new Map(), copies: new Map(), index: newIndex(design), jobs: [], serial: 0 });
    const method = (name, act) => async (args) => {
      guard(name, args);
      if (assigns) await dawdle();
      const space = catchUp(entry(store, args.domain, empty));
      if (!plans[name]) return assigns ? dawdle(act(space, args)) : act(space, args);
      if (!assigns) return commit(space, act(space, args));
      const done = Promise.resolve(space.lock).then(async () => commit(space, await dawdle(act(space, args))));
      space.lock = done.catch(() => {});
      return dawdle(await done);
    };
    const acts = Object.entries({ ...plans, ...reads(design) });
    return () => Object.fromEntries(acts.map(([name, act]) => [name, method(name, act)]));
  }
  return { profile, open };
}

const LIMITS = {
  max_content: 20_000,
  max_title: 120,
  max_query: 400,
  max_results: 25,
  id_pattern: "^[\\w.:-]{1,160}$",
};
const ID = new RegExp(LIMITS.id_pattern);

function withinLimits(operation, { source_id, content = "", title = "", query = "", limit = 0 }) {
  if (random() < 1 / 300) refuse("rate limit exceeded, retry after 1 ms");
  for (const [name, text] of Object.entries({ content, title, query })) {
    const most = LIMITS[`max_${name}`];
    if (text.length > most && [...text].length > most) refuse(`${name} must have at most ${most} characters`);
  }
  if (limit > LIMITS.max_results) refuse(`limit must be at most ${LIMITS.max_results}`);
  if (operation === "ingest" && !ID.test(source_id)) refuse(`source_id must match ${LIMITS.id_pattern}`);
}

const belowOne = (value) => value / (1 + value);
const missing = () => refuse("no such document");

const lagging = {
  ...{ lag: () => random() * 10, excerpt: "window", page: 100, keepsOmitted: true },
  stem: (word) =>
    word
      .normalize("NFD")
      .replace(/(?<=[a-z])\p{M}+/gu, "")
      .normalize(),
  rank: ({ bm25 }, hasAll) => +hasAll + belowOne(bm25),
};
const queued = {
  ...{ lag: () => 2 + random() * 3, queued: true, packs: "documents", page: 500, conflict: "partially_supported" },
  key: (content) => content.replaceAll("\r\n", "\n").trim(),
  rank: ({ weight, doc }) => weight + belowOne(doc.serial) / 1000,
  deleteNothing: () => ({ deleted: true }),
};
const semantic = {
  ...{ semantic: true, packs: "documents", page: 64, offsets: true, lenient: true, ownCopy: true },
  key: (content) => content.normalize(),
  rank: ({ weight, cosine }) => weight + cosine / 2,
};
const limited = {
  ...{ guard: withinLimits, everyWord: true, excerpt: "sentence", page: 20, conflict: "not_found" },
  ...{ conflicts: (version) => version !== undefined, updateNothing: missing },
  rank: ({ weight, doc }) => weight + 1 / (2 + doc.content.length),
};
const chunking = {
  ...{ partsOf: ({ content }) => chunksOf(content), excerpt: "chunk", packs: "chunks", page: 37, lenient: true },
  key: (content) => content.replace(/\s+/g, " ").trim(),
  stem: (word) => word.replace(/(?<=^[a-z]{3,8}[^s])s$/, ""),
  tidyTags: (tags) => [...new Set(tags)].sort(),
  rank: ({ weight, bm25 }) => weight + belowOne(bm25) / 2,
  updateNothing: missing,
};
const assigned = { assigns: true, page: 200, rank: ({ count, weight }) => count + belowOne(weight) };

// `verbatim` is the default, but a test that spreads these over a parsed profile would lose it.
export const HEALTHY_BRAINS = {
  lagging: brain({ index_wait_s: 0.02 }, lagging),
  queued: brain({ index_wait_s: 0.01 }, queued),
  semantic: brain({ capabilities: { semantic: true, verbatim: true } }, semantic),
  limited: brain({ limits: LIMITS }, limited),
  chunking: brain({}, chunking),
  assigned: brain({ ids: "assigned", capabilities: { version: false, verbatim: true } }, assigned),
};
