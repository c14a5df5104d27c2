import { parse as parseYaml } from "yaml";
import type { Tool } from "../../../contract/adapter.js";
import type { Arguments } from "../../../contract/history.js";
import { isRecord } from "../../../input/tidy.js";
import { placeholdersOf } from "../../arguments.js";
import { plainSchema } from "../../limits.js";

import { CLUES, CONTENT, type Drafted, NAMESPACE, OTHER_TEXT, wordsOf } from "./clues.js";

type Schema = Record<string, unknown>;

const typeOf = (schema: Schema): unknown => [schema.type].flat().find((type) => type !== "null");

function constantFor(schema: Schema, text: string): unknown {
  const constants: Record<string, unknown> = { number: 1, integer: 1, boolean: false, array: [], object: {} };
  return schema.const ?? schema.default ?? [schema.enum ?? []].flat()[0] ?? constants[`${typeOf(schema)}`] ?? text;
}

/** What is known about arguments, by their names. */
export interface Hints {
  /** The user's values, from `--arg`. */
  given: Record<string, string>;
  /** Values that refusals have suggested. `{}` stands for the usual placeholder, and `null` leaves the argument out. */
  learnt: Record<string, string | null>;
}

/** One argument that takes a plain value or a list of them, at any depth. */
export interface Slot {
  name: string;
  schema: Schema;
  required: boolean;
  /** The placeholder that it gets, such as `namespace`. */
  role?: string;
}

export interface Candidate {
  tool: string;
  /** A tool that stores has `{{text0}}`, `{{text1}}` and so on wherever the content may belong, likeliest first. */
  args: Arguments;
  slots: Slot[];
  /** The required arguments whose meaning is not known, and that were given a made-up value. */
  guessed: string[];
  /** Whether it could put the sample in the place of something that is stored, for all that its schema tells. */
  mayReplace: boolean;
}

export const isNamespace = (name: string): boolean => NAMESPACE.test(wordsOf(name));

/** How likely an argument is to take the content; 0 if it cannot. */
function textMerit({ name, schema, required }: Slot): number {
  if (schema.enum || (typeOf(schema) ?? "string") !== "string") return 0;
  const described = required && /\b(content|text|to (remember|store|save))\b/i.test(`${schema.description}`);
  const merit = CONTENT.test(wordsOf(name)) ? 4 : OTHER_TEXT.test(wordsOf(name)) || described ? 1 : 0;
  return merit && merit + Number(required) + Number(!(Number(schema.maxLength) < 1000)) * 2;
}

type Branch = Slot & { wrap(value: unknown): unknown; children?: Branch[] };

/** A schema's arguments as a tree, the required ones first. */
function branchesOf({ properties, required }: Schema, root: Schema, depth = 0): Branch[] {
  const branches = Object.entries(isRecord(properties) && depth < 4 ? properties : {}).map(([name, given]): Branch => {
    const outer = plainSchema(given, root);
    const isList = typeOf(outer) === "array";
    const schema = isList ? { description: outer.description, ...plainSchema(outer.items, root) } : outer;
    return {
      ...{ name, schema, required: Array.isArray(required) && required.includes(name) },
      wrap: (value) => (isList ? [value] : value),
      children: isRecord(schema.properties) ? branchesOf(schema, root, depth + 1) : undefined,
    };
  });
  return branches.sort((a, b) => Number(b.required) - Number(a.required));
}

const leavesOf = (branches: Branch[]): Branch[] =>
  branches.flatMap((each) => (each.children ? leavesOf(each.children) : each));

/** Gives each placeholder to the first argument whose name suggests it. */
function assignRoles(operation: Drafted, slots: Slot[], { given }: Hints): void {
  const open = new Map(Object.entries({ ...CLUES[operation].values, namespace: NAMESPACE }));
  const free = slots.filter(({ name }) => !Object.hasOwn(given, name));
  for (const slot of slots.filter((each) => !free.includes(each))) {
    const [role] = placeholdersOf(given[slot.name]);
    slot.role = role === "content" ? "text0" : role === "source_id" && operation !== "ingest" ? "id" : role;
    open.delete(`${slot.role}`);
  }
  for (const slot of free.filter(({ schema }) => !schema.enum && typeOf(schema) !== "object")) {
    [slot.role] = [...open].find(([, clue]) => clue.test(wordsOf(slot.name))) ?? [];
    open.delete(`${slot.role}`);
  }
  if (operation !== "ingest" || slots.some(({ role }) => role === "text0")) return;
  const texts = free.filter((slot) => !slot.role && textMerit(slot)).sort((a, b) => textMerit(b) - textMerit(a));
  for (const [index, slot] of texts.slice(0, 4).entries()) slot.role = `text${index}`;
}

/** A tool's arguments for an operation. `textFor` gives the value of a required text whose meaning is not known. */
export function candidateOf(
  operation: Drafted,
  tool: Tool,
  hints: Hints,
  textFor: (argument: string) => string,
): Candidate {
  const branches = branchesOf(tool.inputSchema, tool.inputSchema);
  const slots = leavesOf(branches);
  assignRoles(operation, slots, hints);
  const guessed: string[] = [];
  let picksValue = false;

  function valueFor({ name, schema, required, role, wrap, children }: Branch): unknown {
    if (children) {
      const isKnown = (each: Slot): boolean => !!each.role || Object.hasOwn(hints.given, each.name);
      const known = leavesOf(children).filter(isKnown);
      // An optional object is not worth a made-up value if all that it would add is the namespace.
      const isSpare =
        !required &&
        known.every((each) => each.role === "namespace") &&
        leavesOf(children).some((each) => each.required && !isKnown(each));
      const isUsed = known.length > 0 && !isSpare;
      return isUsed ? wrap(argumentsFor(children)) : required ? (Array.isArray(wrap(0)) ? [] : {}) : undefined;
    }
    const isText = (typeOf(schema) ?? "string") === "string";
    const typed = (text: string): unknown => wrap(isText || text.includes("{{") ? text : parseYaml(text));
    if (Object.hasOwn(hints.given, name))
      return typed(`${hints.given[name]}`.replace(/\{\{(content|source_id)\}\}/, `{{${role}}}`));
    const learnt = Object.hasOwn(hints.learnt, name) ? hints.learnt[name] : undefined;
    if (learnt === null && !required) return undefined;
    if (learnt) {
      picksValue ||= !learnt.includes("{}") && !isNamespace(name);
      return typed(learnt.replace("{}", role ? `{{${role}}}` : textFor(name)));
    }
    if (role) return wrap(`{{${role}}}`);
    if (!required) return undefined;
    guessed.push(name);
    if (Array.isArray(wrap(0))) return [];
    const constant = constantFor(schema, textFor(name));
    picksValue ||= constant !== textFor(name) && ["string", "number"].includes(typeof constant);
    return constant;
  }
  const argumentsFor = (all: Branch[]): Arguments =>
    Object.fromEntries(all.map((each) => [each.name, valueFor(each)]).filter(([, value]) => value !== undefined));

  const args = argumentsFor(branches);
  const hasFreshKey = placeholdersOf(args).some((name) => name === "source_id" || name === "title");
  const replaces =
    /\b(write|put|upsert)\b/.test(wordsOf(tool.name)) ||
    /overwrit|replac/i.test(tool.description ?? "") ||
    tool.annotations?.destructiveHint === true;
  // A value that we pick from the schema, such as the name of a section, may be the key of something of the user's.
  const mayReplace = hasFreshKey ? picksValue && replaces : picksValue || replaces;
  return { tool: tool.name, args, slots, guessed, mayReplace };
}
