// A memory that keeps its documents in a Map. Put calls to your library or your REST service in its place.

/** @type {import("brainproof").CreateAdapter} */
export default async () => {
  const domains = new Map();
  /** @param {string} domain */
  const documentsIn = (domain) => domains.get(domain) ?? domains.set(domain, new Map()).get(domain);

  return {
    ingest({ domain, source_id, content, title, version = 1 }) {
      documentsIn(domain).set(source_id, { source_id, content, title, version });
      return { source_id, duplicate_detected: false };
    },
    search({ domain, query, limit }) {
      const all = [...documentsIn(domain).values()];
      const matches = all.filter(({ content }) => content.toLowerCase().includes(query.toLowerCase()));
      return { results: matches.slice(0, limit) };
    },
    fetch({ domain, source_id }) {
      const document = documentsIn(domain).get(source_id);
      return document ? { found: true, ...document } : { found: false };
    },
    update({ domain, source_id, content }) {
      const document = documentsIn(domain).get(source_id);
      if (document) document.content = content;
      return { updated: document !== undefined };
    },
    list: ({ domain }) => ({ source_ids: [...documentsIn(domain).keys()] }),
    delete: ({ domain, source_id }) => ({ deleted: documentsIn(domain).delete(source_id) }),
  };
};
