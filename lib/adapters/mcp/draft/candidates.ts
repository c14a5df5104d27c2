import { TEST_DOMAIN } from "../../../cases/script-schema.js";
import type { Tool } from "../../../contract/adapter.js";
import type { Arguments } from "../../../contract/history.js";
import { isRecord } from "../../../input/tidy.js";
import { placeholdersOf } from "../../arguments.js";

export type Drafted = "ingest" | "search" | "fetch" | "delete";

const ID =
  /^(source |doc(ument)? |entity |memory |note |item |file )?(id|uuid|key|name|path|hash|identifier)$|^filename$/;
const NAMESPACE =
  /^(namespace|domain|scope|project|collection|group|user|channel|container|workspace|vault)( (id|name|tag))?$/;

/** For each operation: the verbs in its tool's name, likeliest first, and the names of each value's argument. */
const CLUES: Record<Drafted, { verbs: string[]; needs: string; values: Record<string, RegExp> }> = {
  ingest: {
    verbs: ["ingest", "store", "save", "remember", "create", "write", "insert", "upsert", "put", "add", "index"],
    needs: "content",
    values: {
      source_id: ID,
      content: /^(\w+ )?(content|text|body|observation)$|^(value|document|information|memory|data|note|fact)$/,
      title: /^title$/,
      version: /^version$/,
    },
  },
  search: {
    verbs: ["search", "find", "query", "recall", "retrieve", "lookup"],
    needs: "query",
    values: {
      query: /^(search )?(query|q|text|term|keyword|question)( text)?$/,
      limit: /^(limit|k|top k|(n|num|max) result|count)$/,
    },
  },
  fetch: { verbs: ["fetch", "get", "read", "open", "load", "retrieve"], needs: "id", values: { id: ID } },
  delete: { verbs: ["delete", "remove", "forget"], needs: "id", values: { id: ID } },
};

/** A tool that may take more than one document with it is never tried. */
const SWEEPING =
  /\b(all|every|clear|purge|reset|project|collection|namespace|vault|folder|directory|graph|session|user|database|index)\b/;

/** `entityNames` is `entity name`. */
const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim()
    .replace(/ies\b/g, "y")
    .replace(/(?<=\w\w)s\b/g, "");

const VERBS = [...Object.values(CLUES).flatMap(({ verbs }) => verbs), "by", "id", "one"];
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

type Schema = Record<string, unknown>;

/** The first alternative of a nullable or either-or schema that is not `null`. */
function plain(schema: unknown): Schema {
  if (!isRecord(schema)) return {};
  const branch = [schema.anyOf ?? schema.oneOf ?? []].flat().find((each) => isRecord(each) && each.type !== "null");
  return branch ? { ...schema, ...branch } : schema;
}

const typeOf = (schema: Schema): unknown => [schema.type].flat().find((type) => type !== "null");

function constantFor(schema: Schema, text: string): unknown {
  const constants: Record<string, unknown> = { number: 1, integer: 1, boolean: false, array: [], object: {} };
  return schema.const ?? schema.default ?? [schema.enum ?? []].flat()[0] ?? constants[`${typeOf(schema)}`] ?? text;
}

export interface Candidate {
  tool: string;
  args: Arguments;
  /** The required arguments whose meaning is not known, and that were given a made-up value. */
  guessed: string[];
  /** Whether it could put the sample in the place of something that is stored, for all that its schema tells. */
  mayReplace: boolean;
}

function candidateOf(tool: Tool, values: Record<string, RegExp>, textFor: (argument: string) => string): Candidate {
  const open = new Map(Object.entries({ ...values, namespace: NAMESPACE }));
  const guessed: string[] = [];
  let picksValue = false;

  function valueFor(name: string, schema: Schema): unknown {
    if (typeOf(schema) === "array") {
      const item = valueFor(name, plain(schema.items));
      return item === undefined ? undefined : [item];
    }
    if (isRecord(schema.properties)) {
      const before = guessed.length;
      const args = argumentsFor(schema);
      if (placeholdersOf(args).length) return args;
      guessed.length = before;
      return undefined;
    }
    const [value] =
      [...open].find(([, clue]) => !schema.enum && typeOf(schema) !== "object" && clue.test(wordsOf(name))) ?? [];
    if (value) open.delete(value);
    return value && `{{${value}}}`;
  }

  function argumentsFor({ properties, required }: Schema): Arguments {
    const isRequired = (name: string): boolean => Array.isArray(required) && required.includes(name);
    const entries = Object.entries(isRecord(properties) ? properties : {}).sort(
      ([a], [b]) => Number(isRequired(b)) - Number(isRequired(a)),
    );
    return Object.fromEntries(
      entries.flatMap(([name, schema]) => {
        const value = valueFor(name, plain(schema));
        if (value !== undefined || !isRequired(name)) return value === undefined ? [] : [[name, value]];
        guessed.push(name);
        const constant = constantFor(plain(schema), textFor(name));
        picksValue ||= constant !== textFor(name) && ["string", "number"].includes(typeof constant);
        return [[name, constant]];
      }),
    );
  }

  const args = argumentsFor(tool.inputSchema);
  const hasFreshKey = placeholdersOf(args).some((name) => name === "source_id" || name === "title");
  const replaces =
    /\b(write|put|upsert)\b/.test(wordsOf(tool.name)) ||
    /overwrit|replac/i.test(tool.description ?? "") ||
    tool.annotations?.destructiveHint === true;
  // A value that we pick from the schema, such as the name of a section, may be the key of something of the user's.
  return { tool: tool.name, args, guessed, mayReplace: hasFreshKey ? picksValue && replaces : picksValue || replaces };
}

/** The tools that could serve an operation, judged by their names and schemas alone, likeliest first; or the `named` one. */
export function candidatesFor(operation: Drafted, tools: Tool[], named?: string): Candidate[] {
  const { verbs, needs, values } = CLUES[operation];
  const writes = operation === "ingest" || operation === "delete";
  const ranked = tools.flatMap((tool) => {
    const name = wordsOf(tool.name);
    const rank = verbs.findIndex((verb) => name.split(" ").includes(verb));
    // An unknown text may be the server's key, so it gets a token, unless another tool has to be given the same value.
    const isShared = (argument: string): boolean =>
      tools.some((other) => other !== tool && [other.inputSchema.required].flat().includes(argument));
    const candidate = candidateOf(tool, values, (argument) =>
      operation === "ingest" && !isShared(argument) ? "{{title}}" : TEST_DOMAIN,
    );
    const { readOnlyHint, destructiveHint } = tool.annotations ?? {};
    const unfit = writes
      ? readOnlyHint
      : !readOnlyHint && (destructiveHint || CLUES.delete.verbs.some((verb) => name.includes(verb)));
    const risky = operation === "delete" && (SWEEPING.test(name) || candidate.guessed.length > 0);
    if ((named ? tool.name !== named : rank < 0) || unfit || risky || !placeholdersOf(candidate.args).includes(needs))
      return [];
    return { candidate, rank: rank + 2 * candidate.guessed.length };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ candidate }) => candidate);
}
