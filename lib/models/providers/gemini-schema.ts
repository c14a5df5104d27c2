import type { JSONSchema7, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { isRecord } from "../../input/tidy.js";

type Schema = Record<string, unknown>;

const TYPES = ["string", "number", "integer", "boolean", "array", "object"] as const;
/** Gemini refuses these, or the SDK drops them, so the model reads them in the description. */
const DESCRIBED = ["format", "pattern", "default", "minimum", "maximum", "maxLength", "minItems", "maxItems"];
/** References that are followed in one tool. Definitions that use each other would multiply without a limit. */
const MAX_REFERENCES = 100;

const listOf = (value: unknown): unknown[] => (value === undefined ? [] : [value].flat());
const recordOf = (value: unknown): Schema => (isRecord(value) ? value : {});

function pointedAt(root: Schema, reference: string): Schema {
  const [base, ...steps] = reference.split("/").map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  const child = (node: unknown, step: string): unknown => (Array.isArray(node) ? node[+step] : recordOf(node)[step]);
  return base === "#" ? recordOf(steps.reduce(child, root)) : {};
}

const merged = (a: Schema, b: Schema): Schema => ({
  ...a,
  ...b,
  properties: { ...recordOf(a.properties), ...recordOf(b.properties) },
  required: [...listOf(a.required), ...listOf(b.required)],
});

const choicesOf = (schema: Schema): unknown[] =>
  ("const" in schema ? [schema.const] : listOf(schema.enum)).filter((choice) => choice !== null);

/** Gemini wants a type everywhere. Where any value will do, a string will. */
function typesOf(schema: Schema): (typeof TYPES)[number][] {
  const stated = TYPES.filter((type) => listOf(schema.type).includes(type));
  if (stated.length) return stated;
  if (Object.keys(recordOf(schema.properties)).length || schema.additionalProperties) return ["object"];
  if (schema.items || schema.prefixItems) return ["array"];
  return [TYPES.find((type) => type === typeof choicesOf(schema)[0]) ?? "string"];
}

/** The description, and the choices: as an `enum` if they are all non-empty strings, else in words. */
function annotations(schema: Schema, type: string): JSONSchema7 {
  const choices = choicesOf(schema);
  const names = choices.filter((choice): choice is string => typeof choice === "string" && choice !== "");
  const isEnum = type === "string" && names.length > 0 && names.length === choices.length;
  const notes = DESCRIBED.filter((key) => schema[key] != null).map((key) => `${key}: ${JSON.stringify(schema[key])}`);
  if (choices.length && !isEnum) notes.push(`one of: ${JSON.stringify(choices)}`);
  const description = [schema.description, notes.length && `(${notes.join(", ")})`].filter(Boolean).join(" ");
  return { ...(description && { description }), ...(isEnum && { enum: names }) };
}

/** A JSON Schema in the part of OpenAPI that Gemini takes. One keyword outside it fails the whole request. */
export function geminiSchema(root: Schema): JSONSchema7 {
  let references = 0;

  /** A schema with its `$ref` and `allOf` written out. `open` gains the references followed, so that a cycle ends. */
  function expanded({ $ref, allOf, ...own }: Schema, open: Set<string>): Schema {
    const parts = listOf(allOf).map((part) => expanded(recordOf(part), open));
    if (typeof $ref === "string") {
      const target = pointedAt(root, $ref);
      const ends = open.has($ref) || ++references > MAX_REFERENCES;
      parts.push(ends ? { type: typesOf(target) } : expanded(target, open.add($ref)));
    }
    return [...parts, own].reduce(merged);
  }

  /** The alternatives that a schema allows, each with one type. */
  function alternatives(given: Schema, outer: Set<string>): JSONSchema7[] {
    const open = new Set(outer);
    const schema = expanded(given, open);
    const { anyOf, oneOf, ...shared } = schema;
    const branches = [...listOf(anyOf), ...listOf(oneOf)].map(recordOf).filter(({ type }) => type !== "null");
    if (branches.length) return branches.flatMap((branch) => alternatives(merged(shared, branch), open));
    return typesOf(schema).map((type) => ({ type, ...annotations(schema, type), ...contents(schema, type, open) }));
  }

  function contents(schema: Schema, type: string, open: Set<string>): JSONSchema7 {
    if (type === "array")
      return {
        items: convert({ anyOf: [...listOf(schema.prefixItems), ...listOf(schema.items)].filter(isRecord) }, open),
      };
    if (type !== "object") return {};
    const properties = Object.entries(recordOf(schema.properties)).filter(([, property]) => property !== false);
    const required = properties.map(([name]) => name).filter((name) => listOf(schema.required).includes(name));
    return {
      properties: Object.fromEntries(properties.map(([name, property]) => [name, convert(recordOf(property), open)])),
      ...(required.length > 0 && { required }),
    };
  }

  function convert(schema: Schema, open: Set<string>): JSONSchema7 {
    const anyOf = alternatives(schema, open);
    return anyOf.length === 1 && anyOf[0] ? anyOf[0] : { anyOf };
  }

  return convert(root, new Set(["#"]));
}

export const geminiTools = (tools: LanguageModelV3CallOptions["tools"]): LanguageModelV3CallOptions["tools"] =>
  tools?.map((tool) => {
    if (tool.type !== "function") return tool;
    const schema = geminiSchema({ ...tool.inputSchema });
    // A tool without arguments must have no schema, which the SDK's type does not foresee.
    return { ...tool, inputSchema: (Object.keys(schema.properties ?? {}).length ? schema : undefined) as JSONSchema7 };
  });
