import { randomUUID } from "node:crypto";

const schema = (...names) => ({
  properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
  required: names,
});

/** Small servers with the reply shapes of real ones that cannot run offline. Each gives its tools and its profile. */
export const SHAPES = {
  "ids that the server assigns, and errors as ordinary results": (held, find) => ({
    tools: {
      save_note: [
        schema("text", "scope"),
        ({ text, scope }) => {
          if ([...held.values()].some((note) => note.text === text)) return { status: "error", code: "ALREADY_THERE" };
          const id = randomUUID();
          held.set(id, { id, text, scope });
          return { saved: { id } };
        },
      ],
      find_notes: [
        schema("q", "scope"),
        ({ q }) => ({ query: q, data: { hits: find(q).map(({ id, text }) => ({ meta: { id }, text })) } }),
      ],
      get_note: [schema("id"), ({ id }) => held.get(id) ?? { error: `no note ${id}` }],
      remove_note: [schema("id"), ({ id }) => ({ removed: held.delete(id) })],
    },
    profile: {
      namespace: "{{domain}}-{{rep}}",
      ops: {
        ingest: {
          tool: "save_note",
          args: { text: "{{content}}", scope: "project:{{namespace}}" },
          fields: { id: "saved.id" },
          when: { duplicate: "ALREADY_THERE" },
        },
        search: {
          tool: "find_notes",
          args: { q: "{{query}}", scope: "project:{{namespace}}" },
          items: "data.hits",
          fields: { id: "meta.id", text: "text" },
        },
        fetch: {
          tool: "get_note",
          args: { id: "{{id}}" },
          fields: { id: "id", text: "text" },
          when: { missing: "no note" },
        },
        delete: { tool: "remove_note", args: { id: "{{id}}" }, fields: { deleted: "removed" } },
      },
    },
  }),

  "queued writes that give no id": (held, find) => ({
    tools: {
      add_memory: [
        schema("body"),
        ({ body }) => {
          const id = randomUUID();
          setTimeout(() => held.set(id, { id, text: body }), 50);
          return "Queued for processing";
        },
      ],
      search_memory: [schema("query"), ({ query }) => find(query).map(({ id, text }) => ({ uuid: id, fact: text }))],
      delete_memory: [schema("uuid"), ({ uuid }) => `${held.delete(uuid)}`],
    },
    profile: {
      ops: {
        ingest: { tool: "add_memory", args: { body: "{{content}}" } },
        search: {
          tool: "search_memory",
          args: { query: "{{query}}" },
          items: ".",
          fields: { id: "uuid", text: "fact" },
        },
        delete: { tool: "delete_memory", args: { uuid: "{{id}}" } },
      },
    },
  }),

  "column arrays": (held, find) => {
    const lists = (...names) => ({
      properties: Object.fromEntries(names.map((name) => [name, { type: "array", items: { type: "string" } }])),
    });
    return {
      tools: {
        add_documents: [
          lists("ids", "documents"),
          ({ ids: [id], documents: [text] }) => held.set(id, { id, text }) && "Added",
        ],
        query_documents: [
          lists("query_texts"),
          ({ query_texts: [q] }) => ({
            ids: [find(q).map(({ id }) => id)],
            documents: [find(q).map(({ text }) => text)],
          }),
        ],
        delete_documents: [lists("ids"), ({ ids: [id] }) => `${held.delete(id)}`],
      },
      profile: {
        ops: {
          ingest: { tool: "add_documents", args: { ids: ["{{source_id}}"], documents: ["{{content}}"] } },
          search: {
            tool: "query_documents",
            args: { query_texts: ["{{query}}"] },
            columns: true,
            fields: { id: "ids.0", text: "documents.0" },
          },
          delete: { tool: "delete_documents", args: { ids: ["{{id}}"] } },
        },
      },
    };
  },

  "numbers for ids, and a block for each result": (held, find) => {
    const byId = { properties: { id: { type: "integer" } }, required: ["id"] };
    const blocks = (notes) => ({ content: notes.map((note) => ({ type: "text", text: JSON.stringify(note) })) });
    let last = 0;
    return {
      tools: {
        add_memory: [
          schema("text"),
          ({ text }) => {
            const { id } = [...held.values()].find((note) => note.text === text) ?? { id: ++last };
            return held.set(id, { id, text }) && { id };
          },
        ],
        search_memory: [schema("query"), ({ query }) => blocks(find(query))],
        delete_memory: [byId, ({ id }) => `${held.delete(id)}`],
      },
      profile: {
        ops: {
          ingest: { tool: "add_memory", args: { text: "{{content}}" }, fields: { id: "id" } },
          search: {
            tool: "search_memory",
            args: { query: "{{query}}" },
            items: ".",
            fields: { id: "id", text: "text" },
          },
          delete: { tool: "delete_memory", args: { id: "{{id}}" } },
        },
      },
    };
  },

  prose: (held, find) => ({
    tools: {
      context_save: [
        schema("key", "value"),
        ({ key, value }) => held.set(key, { id: key, text: value }) && `Saved ${key}`,
      ],
      context_search: [
        schema("query"),
        ({ query }) =>
          find(query)
            .map(({ id, text }) => `• ${id} (note): ${text}`)
            .join("\n") || `Nothing matches "${query}".`,
      ],
      context_delete: [schema("key"), ({ key }) => `${held.delete(key)}`],
      delete_all: [schema("name"), () => held.clear()],
    },
    profile: {
      ops: {
        ingest: { tool: "context_save", args: { key: "{{source_id}}", value: "{{content}}" } },
        search: {
          tool: "context_search",
          args: { query: "{{query}}" },
          regex: "^• (?<id>\\S+) \\(note\\): (?<text>.*)$",
          when: { missing: "^Nothing matches" },
        },
        delete: { tool: "context_delete", args: { key: "{{id}}" } },
      },
    },
  }),
};

/** A shape's server state: it starts with one document of the user's own. */
export function makeShape(name) {
  const held = new Map([["mine", { id: "mine", text: "The small item is marked" }]]);
  return { held, ...SHAPES[name](held, (word) => [...held.values()].filter(({ text }) => text.includes(word))) };
}
