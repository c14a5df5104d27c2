const TEXT = { type: "string" };
const taking = (required, optional = {}) => ({
  properties: { ...required, ...optional },
  required: Object.keys(required),
});

/** A healthy notes server with numbers for ids. A quirk replaces some of its tools. */
function plainServer() {
  const held = new Map([[1, { id: 1, title: "Mine", text: "The user's own note." }]]);
  let last = 1;
  const save = (note) => held.set(++last, { id: last, title: "Note", ...note }) && { id: last };
  const find = (query) => [...held.values()].filter(({ text }) => text.includes(query));
  const byId = (act) => [
    taking({ id: { type: "integer" } }),
    ({ id }) => (typeof id === "number" ? act(id) : refuse("MCP error -32602: Input validation error")),
  ];
  const tools = {
    save_note: [taking({ title: TEXT, text: TEXT }), save],
    search_notes: [taking({ query: TEXT }), ({ query }) => ({ notes: find(query) })],
    get_note: byId((id) => held.get(id) ?? refuse(`Note ${id} not found`)),
    delete_note: byId((id) => ({ deleted: held.delete(id) })),
  };
  return { held, save, find, byId, tools };
}

const refuse = (text) => ({ isError: true, content: [{ type: "text", text }] });
const searching =
  (format) =>
  ({ find }) => ({
    search_notes: [
      taking({ query: TEXT }),
      ({ query }) => (find(query).length ? format(find(query)) : `No notes found for "${query}".`),
    ],
  });
const oneLine = (text) => text.replace(/\s+/g, " ").replaceAll("|", "/");

/** A fetch that prints its note as Python prints an object. */
export const printsLiterals = ({ held, byId }) => ({
  get_note: byId((id) =>
    held.has(id) ? `Note(text='${JSON.stringify(held.get(id).text).slice(1, -1)}')` : refuse(`Note ${id} not found`),
  ),
});

/** Each quirk, with what its draft has to say. */
export const QUIRKS = {
  "a path in its not-found reply": [
    ({ held, byId }) => ({
      get_note: byId((id) => held.get(id) ?? refuse(`open '/tmp/run-${Math.random()}/${id}.md': no such file`)),
    }),
    /missing: .*no\\s\+such/,
  ],
  "previews in its search": [
    searching((notes) => ({ notes: notes.map(({ id, text }) => ({ id, text: `${text.slice(0, 60)}...` })) })),
    /verbatim: true[\s\S]*snippets: true/,
  ],
  "a scope that needs a prefix": [
    ({ save }) => ({
      save_note: [
        taking({ text: TEXT, scope: TEXT }),
        (note) => (note.scope.startsWith("project:") ? save(note) : refuse("Invalid scope: use project:<name>")),
      ],
    }),
    /scope: project:\{\{namespace\}\}/,
  ],
  "a vault that must exist": [
    ({ save }) => ({
      list_vaults: () => ({ vaults: [{ name: "work" }] }),
      save_note: [
        taking({ text: TEXT, vault: TEXT }),
        (note) => (note.vault === "work" ? save(note) : refuse("Unknown vault")),
      ],
    }),
    /vault: work/,
  ],
  "limits that only its errors tell": [
    ({ save }) => ({
      save_note: [
        taking({ title: TEXT, text: TEXT }),
        (note) => {
          if (note.text.length < 120) return refuse("content must be at least 120 characters");
          return note.title.length > 100 ? refuse("Title is too long") : save(note);
        },
      ],
    }),
    /min_content: 120\s+max_title: 85/,
  ],
  "a fetch called note_detail": [
    ({ tools }) => ({ get_note: undefined, note_detail: tools.get_note }),
    /tool: note_detail/,
  ],
  "several text arguments": [
    ({ save }) => ({
      save_note: [taking({ text: TEXT, narrative: TEXT }), ({ narrative }) => save({ text: narrative })],
    }),
    /narrative: "\{\{content\}\}"/,
  ],
  "a Markdown table": [
    searching((notes) =>
      [
        "| ID | Score | Text |",
        "|---|---|---|",
        ...notes.map(({ id, text }) => `| #${id} | 0.${id}5 | ${oneLine(text)} |`),
      ].join("\n"),
    ),
    /regex: /,
  ],
  "prose of several lines": [
    ({ held, byId, save, ...server }) => ({
      save_note: [taking({ title: TEXT, text: TEXT }), (note) => `Saved with ID: ${save(note).id}`],
      ...searching((notes) =>
        notes
          .map(
            ({ id, title, text }, n) =>
              `${n + 1}. **${title}** (id: ${id})\n   Saved: ${new Date().toISOString()}\n   ${oneLine(text)}`,
          )
          .join("\n\n"),
      )(server),
      get_note: byId((id) =>
        held.has(id) ? `# ${held.get(id).title}\nID: ${id}\n\n${held.get(id).text}` : "No such note.",
      ),
    }),
    /extract:/,
  ],
  "a search that finds something unless its scope is empty": [
    ({ held, save, find }) => ({
      save_note: [taking({ text: TEXT, scope: TEXT }), save],
      search_notes: [
        taking({ query: TEXT, scope: TEXT }),
        ({ query, scope }) => {
          const notes = [...new Set([...find(query), ...held.values()])].filter((note) => note.scope === scope);
          return notes.length ? { notes } : `No memories found for '${query}'`;
        },
      ],
    }),
    /semantic: false[\s\S]*keywords: false[\s\S]*missing: \^No\\s\+memories/,
  ],
  "a fetch in pages": [
    ({ held }) => ({
      get_note: [
        taking({ id: { type: "integer" } }, { offset: { type: "integer" } }),
        ({ id, offset = 0 }) => {
          const { text } = held.get(id) ?? {};
          return text
            ? { text: text.slice(offset, offset + 20_000), has_more: offset + 20_000 < text.length }
            : refuse("not found");
        },
      ],
    }),
    /more: has_more/,
  ],
  "a budget for its replies": [
    ({ find }) => ({
      search_notes: [
        taking({ query: TEXT }, { budgetTokens: { type: "integer", maximum: 50_000 } }),
        ({ query, budgetTokens = 1500 }) => ({
          notes: find(query).filter(({ text }) => text.length / 4 <= budgetTokens),
        }),
      ],
    }),
    /budgetTokens: 50000/,
  ],
  "a length that only a description states": [
    ({ save }) => ({
      save_note: [
        taking({ text: { ...TEXT, description: "The note, up to 10K characters" } }),
        ({ text }) => save({ text: text.slice(0, 10_000) }),
      ],
    }),
    /max_content: 10000/,
  ],
  "a table of titles, and two ways to name a note": [
    ({ held, ...server }) => ({
      ...searching((notes) =>
        [
          "Found:",
          "| ID | Title |",
          ...notes.map(({ id, title }) => `| note:${id} | ${oneLine(title)} |`),
          "Ask for more.",
        ].join("\n"),
      )(server),
      get_note: [
        taking(
          { id: { type: "integer" } },
          { also: { type: "object", ...taking({ id: { type: "integer" } }, { project: TEXT }) } },
        ),
        ({ id, also }) => ({ notes: [held.get(also?.id), held.get(id)].filter(Boolean) }),
      ],
    }),
    /^(?![\s\S]*also:)[\s\S]*regex: .*note:/,
  ],
  "an error for a copy": [
    ({ save, held }) => ({
      save_note: [
        taking({ title: TEXT, text: TEXT }),
        (note) =>
          [...held.values()].some(({ text }) => text === note.text) ? refuse("That is already stored") : save(note),
      ],
    }),
    /duplicate: already/,
  ],
};

export function quirkyServer(change) {
  const server = plainServer();
  const tools = Object.entries({ ...server.tools, ...change(server) }).filter(([, tool]) => tool);
  return { held: server.held, tools: Object.fromEntries(tools) };
}
