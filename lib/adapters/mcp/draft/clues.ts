// What the names of tools and arguments suggest. They only decide what is tried first.

export type Drafted = "ingest" | "search" | "fetch" | "delete";

const ID =
  /^(source |doc(ument)? |entity |memory |note |item |file )?(id|uuid|key|name|path|hash|identifier)$|^filename$/;
export const NAMESPACE =
  /^(namespace|domain|scope|project|collection|group|user|channel|container|workspace|vault|wing|bank|space|tenant)( (id|name|tag))?$/;

/** Where a tool takes an id that the server gave, it may name it after anything. */
const STORED_ID = new RegExp(
  `${ID.source}|^(?!(session|user|agent|parent|project|conversation|workspace|run) )\\w+ (id|uuid|hash|key)$`,
);
export const CONTENT = /^(\w+ )?(content|text|body|observation)$|^(value|document|information|memory|data|note|fact)$/;
export const OTHER_TEXT =
  /^(\w+ )?(summary|description|detail|narrative|message|insight|thought|markdown|entry|statement|learning)$/;

/** For each operation: the verbs in its tool's name, likeliest first, and the names of each value's argument. */
export const CLUES: Record<Drafted, { verbs: string[]; needs: string; values: Record<string, RegExp> }> = {
  ingest: {
    verbs: [
      "ingest",
      "store",
      "save",
      "remember",
      "create",
      "add",
      "write",
      "insert",
      "upsert",
      "put",
      "index",
      "record",
      "memorize",
    ],
    needs: "text0",
    values: {
      source_id: ID,
      title: /^title$/,
      version: /^version$/,
    },
  },
  search: {
    verbs: ["search", "find", "query", "recall", "retrieve", "lookup"],
    needs: "query",
    values: {
      query: /^(search )?(query|q|text|term|keyword|question)( text)?$/,
      limit: /^(limit|k|top k|(n|num|max) result|count|page size)$/,
    },
  },
  fetch: {
    verbs: ["fetch", "get", "read", "open", "load", "retrieve", "recall", "show", "view", "detail", "describe"],
    needs: "id",
    values: { id: STORED_ID },
  },
  delete: { verbs: ["delete", "remove", "forget"], needs: "id", values: { id: STORED_ID } },
};

/** A tool that may take more than one document with it is never tried. */
export const SWEEPING =
  /\b(all|every|clear|purge|reset|project|collection|namespace|vault|folder|directory|graph|session|user|database|index)\b/;

/** `entityNames` is `entity name`. */
export const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim()
    .replace(/ies\b/g, "y")
    .replace(/(?<=\w\w)s\b/g, "");

const VERBS = [...Object.values(CLUES).flatMap(({ verbs }) => verbs), "by", "id", "one", "batch"].filter(
  (verb) => verb !== "record",
);
export const CHANGES =
  /\b(delete|remove|forget|clear|purge|reset|update|edit|set|create|add|write|save|move|merge|mark|archive)\b/;
const GENERIC = ["memory", "document", "note", "item", "entry", "record"];

const nounsOf = (tool: string): string[] =>
  wordsOf(tool)
    .split(" ")
    .filter((word) => !VERBS.includes(word));

/** Whether a tool that deletes is about the same things as the one that stores. Its ids may otherwise name other things. */
export function isAboutSame(deletes: string, stores: string): boolean {
  const stored = nounsOf(stores);
  return nounsOf(deletes).every((noun) => (stored.length ? stored : GENERIC).includes(noun));
}
