/** A notes server that a user keeps real notes in, with the habits that make such servers dangerous to test. */

const wordsOf = (text) => new Set(text.toLowerCase().match(/[\p{L}\d]+/gu));

export function isSimilar(one, other) {
  const [ours, theirs] = [wordsOf(one), wordsOf(other)];
  return [...ours].filter((word) => theirs.has(word)).length >= 0.7 * Math.max(ours.size, theirs.size);
}

const schema = (properties, ...required) => ({ properties, required });
const TEXT = { type: "string" };

/**
 * - `ids`: "reused" gives a note the lowest free number, "kept" takes the caller's id, and "none" tells no id on a write.
 * - `keysOnTitle`: a note replaces any other that has its title.
 * - `merges`: "append" adds a text to a similar note. "ignore" only answers with that note's id.
 * - `reads`: the read tools that it has.
 * - `snippet`: how many characters of a text its search shows, from the match on.
 * - `searchLagMs`: how long its search still shows a deleted note.
 * - `around(name, args, call)` wraps every tool call, and can refuse it by throwing.
 */
export function notesServer({
  ids = "reused",
  keysOnTitle = false,
  merges = undefined,
  reads = ["search", "fetch"],
  searchLagMs = 0,
  snippet = undefined,
  around = (_name, _args, call) => call(),
  notes = [],
} = {}) {
  const held = new Map(notes.map((note) => [note.id, note]));
  const deleted = [];
  const ID = { type: ids === "kept" ? "string" : "integer" };

  const lowestFree = (id = 1) => (held.has(id) ? lowestFree(id + 1) : id);

  function save({ id: given, title, text }, merging = merges) {
    const all = [...held.values()];
    const similar = merging && all.find((note) => isSimilar(note.text, text));
    if (similar) {
      if (merging === "append") similar.text += `\n${text}`;
      return similar.id;
    }
    const namesake = keysOnTitle ? all.find((note) => note.title === title) : undefined;
    const id = namesake?.id ?? (ids === "kept" ? given : lowestFree());
    held.set(id, { id, title, text });
    return id;
  }

  function remove({ id }) {
    if (held.has(id)) deleted.push({ ...held.get(id), until: Date.now() + searchLagMs });
    return { deleted: held.delete(id) };
  }

  function search({ query }) {
    const indexed = [...held.values(), ...deleted.filter(({ until }) => until > Date.now())];
    const found = indexed.filter(({ text }) => text.toLowerCase().includes(query.toLowerCase()));
    const shown = (text) => (snippet ? text.slice(text.indexOf(query)).slice(0, snippet) : text);
    return { notes: found.map(({ id, title, text }) => ({ id, title, text: shown(text) })) };
  }

  const fields = { id: "id", title: "title", text: "text" };
  const own = ids === "kept" ? { id: "{{source_id}}" } : {};
  const operations = {
    ingest: [
      schema({ ...(ids === "kept" && { id: ID }), title: TEXT, text: TEXT }, "title", "text"),
      (args) => ({ id: [save(args)].find(() => ids !== "none") }),
      {
        tool: "save_note",
        args: { ...own, title: "{{title}}", text: "{{content}}" },
        ...(ids === "reused" && { fields: { id: "id" } }),
      },
    ],
    search: [
      schema({ query: TEXT }, "query"),
      search,
      { tool: "search_notes", args: { query: "{{query}}" }, items: "notes", fields },
    ],
    fetch: [
      schema({ id: ID }, "id"),
      ({ id }) => held.get(id) ?? { error: "no such note" },
      { tool: "get_note", args: { id: "{{id}}" }, fields, when: { missing: '^\\{"error":"no such note' } },
    ],
    delete: [
      schema({ id: ID }, "id"),
      remove,
      { tool: "delete_note", args: { id: "{{id}}" }, fields: { deleted: "deleted" } },
    ],
  };
  const offered = ["ingest", ...reads, "delete"].map((name) => [name, ...operations[name]]);

  let written = 0;
  return {
    held,
    tools: Object.fromEntries(
      offered.map(([, input, handle, { tool }]) => [tool, [input, (args) => around(tool, args, () => handle(args))]]),
    ),
    ops: Object.fromEntries(offered.map(([name, , , mapping]) => [name, mapping])),
    /** The user saves a note. It is never dropped: if it is merged, its text is appended. */
    userSaves: (title, text) => ({
      id: save({ id: `note-${++written}`, title, text }, merges && "append"),
      title,
      text,
    }),
  };
}
