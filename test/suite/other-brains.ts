/**
 * Brains that keep the contract and share no code with the reference brain. Each takes the other side of
 * every choice that the contract leaves open, so a case that passes on all of them assumes none.
 */

const lower = (text) => text.toLowerCase();
const wordsOf = (text) => lower(text).match(/-?\d+(?:\.\d+)?(?![\p{L}\d])|[\p{L}\p{M}\d]+/gu) ?? [];
const sentencesOf = (text) => text.split(/(?<=[.!?])\s+|\n/).filter((each) => each.trim());

/** The writes, fetches and deletes that all of them have, on a Map for each domain. */
function brainWith({ sameAs, rank, excerpt, judge, lagMs = 0 }) {
  const domains = new Map();
  const documentsOf = (domain) => domains.get(domain) ?? domains.set(domain, new Map()).get(domain);
  const matches = (domain, query) =>
    rank(
      [...documentsOf(domain).values()].filter(({ indexedAt }) => indexedAt <= Date.now()),
      query,
    );
  const derived = (content) => ({
    content,
    key: sameAs(content),
    lowered: lower(content),
    words: new Set(wordsOf(content)),
    indexedAt: Date.now() + lagMs,
  });
  return {
    // Its cursor is an offset, so a delete between two pages moves the rest.
    async list({ domain, cursor = "0" }) {
      const [ids, end] = [[...documentsOf(domain).keys()], Number(cursor) + 50];
      return { source_ids: ids.slice(Number(cursor), end), next: end < ids.length ? `${end}` : undefined };
    },
    async update({ domain, source_id, content }) {
      const stored = documentsOf(domain).get(source_id);
      return { updated: !!stored && !!Object.assign(stored, derived(content)) };
    },
    async ingest({ domain, source_id, content, title, version = 1, tags, metadata }) {
      const index = documentsOf(domain);
      const [stored, key] = [index.get(source_id), sameAs(content)];
      if (stored && version < stored.version) return { source_id, duplicate_detected: false };
      const original = !(version > stored?.version) && [...index.values()].find((each) => each.key === key);
      if (original) return { source_id, duplicate_detected: true, ...(!lagMs && { duplicate_of: original.source_id }) };
      index.set(source_id, { source_id, title, version, tags, metadata, ...derived(content) });
      return { source_id, duplicate_detected: false };
    },
    async fetch({ domain, source_id }) {
      const { title, content, version, tags, metadata } = documentsOf(domain).get(source_id) ?? {};
      return content === undefined
        ? { found: false }
        : {
            found: true,
            source_id,
            title,
            content,
            version,
            tags: tags?.toReversed(),
            metadata: { ...metadata, indexed: true },
          };
    },
    search: async ({ domain, query, limit, tags = [] }) => ({
      results: matches(domain, query)
        .filter((each) => tags.every((tag) => each.tags?.includes(tag)))
        .slice(0, limit)
        .map(({ source_id, title, version, content }, i) => ({
          ...{ source_id, title, version },
          content: excerpt(content, query),
          score: 1 / (i + 1),
        })),
    }),
    async pack({ domain, query, max_tokens }) {
      let left = max_tokens * 4;
      const items = matches(domain, query).flatMap(({ source_id, content }) =>
        sentencesOf(content)
          .filter((sentence) => wordsOf(query).some((word) => lower(sentence).includes(word)))
          .map((sentence) => ({ source_id, content: sentence })),
      );
      const fitting = items.filter(({ content }) => {
        left -= content.length;
        return left >= 0;
      });
      return { items: fitting };
    },
    async verify({ domain, claim, strictness }) {
      const wanted = wordsOf(claim);
      const found = [...documentsOf(domain).values()]
        .filter(
          ({ indexedAt, words }) =>
            indexedAt <= Date.now() && wanted.filter((word) => words.has(word)).length * 2 > wanted.length,
        )
        .flatMap(({ source_id, content }) =>
          sentencesOf(content).map((sentence) => ({ source_id, status: judge(wanted, wordsOf(sentence), strictness) })),
        );
      const answer_status =
        ["supported", "partially_supported", "contradicted"].find((each) =>
          found.some(({ status }) => status === each),
        ) ?? "not_found";
      const source_ids = [
        ...new Set(found.filter(({ status }) => status === answer_status).map((each) => each.source_id)),
      ];
      return { answer_status, confidence: source_ids.length ? "low" : "none", source_ids, unsupported_claims: [] };
    },
    async delete({ domain, source_id }) {
      documentsOf(domain).delete(source_id);
      return { deleted: true };
    },
  };
}

const byScore = (documents, scoreOf) =>
  documents
    .map((document) => ({ document, score: scoreOf(document) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ document }) => document);

/** Supports only the very same words, and never says `contradicted`. */
const literalJudge = (claim, stored) => (claim.join() === stored.join() ? "supported" : "partially_supported");

/** Reads a sentence as a bag of words, unless strictness is high. */
function bagJudge(claim, stored, strictness) {
  const firm = (words) =>
    words
      .filter((word) => /\d|^not$/.test(word))
      .sort()
      .join();
  if (firm(claim) !== firm(stored)) return "contradicted";
  return strictness === "high" ? literalJudge(claim, stored) : "supported";
}

/** Up to 20 characters on each side of the match, trimmed. */
function snippet(content, query) {
  const at = Math.max(0, lower(content).indexOf(lower(query)));
  return content.slice(Math.max(0, at - 20), at + query.length + 20).trim();
}

const firstSentenceWith = (content, query) =>
  (sentencesOf(content).find((each) => lower(each).includes(wordsOf(query)[0])) ?? content).trim();

/** A toy embedding: a thesaurus stands in for a model. */
const THESAURUS = {
  physician: "doctor",
  heals: "treats",
  ill: "sick",
  kids: "children",
  garage: "mechanic",
  fixes: "repairs",
  automobiles: "cars",
};

function nearness(query, thesaurus) {
  const wanted = wordsOf(query).map((word) => thesaurus[word] ?? word);
  // Every document is some distance away, so there is always a result.
  return ({ lowered, words }) =>
    wanted.reduce(
      (sum, word) => sum + (words.has(word) || (word.length > 8 && lowered.includes(word)) ? word.length ** 2 : 0),
      1 / words.size,
    );
}

/** Always returns its nearest neighbours, and whole documents. */
export const semanticBrain = (thesaurus = THESAURUS) =>
  brainWith({
    sameAs: (content) => content.normalize("NFKC"),
    rank: (documents, query) => byScore(documents, nearness(query, thesaurus)),
    excerpt: (content) => content,
    judge: bagJudge,
  });

/** Each with the part of a profile that describes it. */
export const OTHER_BRAINS = {
  "the whole query as a substring, newest first, snippets": [
    () =>
      brainWith({
        sameAs: (content) => lower(content).replace(/\s+/g, " ").trim(),
        rank: (documents, query) => documents.filter(({ lowered }) => lowered.includes(lower(query))).reverse(),
        excerpt: snippet,
        judge: literalJudge,
      }),
    {},
  ],
  "every word required, shortest first, sentences, a slow index": [
    () =>
      brainWith({
        sameAs: lower,
        rank(documents, query) {
          const wanted = wordsOf(query);
          const has = ({ words, lowered }, word) =>
            /\p{sc=Han}/u.test(word) ? lowered.includes(word) : words.has(word);
          return byScore(documents, (each) => wanted.every((word) => has(each, word)) / each.content.length);
        },
        excerpt: firstSentenceWith,
        judge: bagJudge,
        lagMs: 40,
      }),
    { index_wait_s: 30 },
  ],
  "any word as a substring, by frequency": [
    () =>
      brainWith({
        sameAs: (content) => content,
        rank(documents, query) {
          const wanted = wordsOf(query);
          return byScore(documents, ({ lowered }) =>
            wanted.reduce((sum, word) => sum + (lowered.split(word).length - 1) * word.length, 0),
          );
        },
        excerpt: firstSentenceWith,
        judge: literalJudge,
      }),
    {},
  ],
  "nearest neighbours": [() => semanticBrain(), { capabilities: { semantic: true, verbatim: true } }],
};
