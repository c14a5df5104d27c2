import { isRecord } from "../input/tidy.js";

const typesOf = (schema: Record<string, unknown>): unknown[] => [schema.type ?? []].flat();

/** Arguments with each whole number that is held as text turned back, where the tool's schema wants a number. */
export function withNumbers(value: unknown, schema: unknown): unknown {
  if (!isRecord(schema)) return value;
  if (Array.isArray(value)) return value.map((item) => withNumbers(item, schema.items));
  const { properties } = schema;
  if (isRecord(value) && isRecord(properties)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withNumbers(item, properties[key])]));
  }
  const types = typesOf(schema);
  const numeric = (types.includes("integer") || types.includes("number")) && !types.includes("string");
  return numeric && typeof value === "string" && /^\d{1,15}$/.test(value) ? Number(value) : value;
}

function hasType(value: unknown, type: unknown): boolean {
  if (type === "integer") return Number.isInteger(value);
  return type === (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
}

/** Whether arguments keep to the common parts of a tool's schema: types, required keys, choices and bounds. */
export function keepsTo(value: unknown, schema: unknown): boolean {
  if (!isRecord(schema)) return true;
  const { properties, required, items, minimum, maximum, minLength, maxLength, enum: choices } = schema;
  const types = typesOf(schema);
  if (types.length && !types.some((type) => hasType(value, type))) return false;
  if (Array.isArray(choices) && !choices.includes(value)) return false;
  if (Array.isArray(value)) return value.every((item) => keepsTo(item, items));
  if (typeof value === "number") return !(value < Number(minimum) || value > Number(maximum));
  if (typeof value === "string") return !(value.length < Number(minLength) || value.length > Number(maxLength));
  if (!isRecord(value)) return true;
  const known = isRecord(properties) ? properties : {};
  const allowed = (key: string): boolean => schema.additionalProperties !== false || key in known;
  const complete = !Array.isArray(required) || required.every((key) => key in value);
  return complete && Object.entries(value).every(([key, item]) => allowed(key) && keepsTo(item, known[key]));
}
