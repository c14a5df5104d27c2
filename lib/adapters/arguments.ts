import type { Arguments } from "../contract/history.js";
import { escapeRegExp, fill, placeholdersIn } from "../input/template.js";
import { isRecord } from "../input/tidy.js";

export function placeholdersOf(template: unknown): string[] {
  if (typeof template === "string") return placeholdersIn(template);
  return typeof template === "object" && template !== null ? Object.values(template).flatMap(placeholdersOf) : [];
}

function filled(template: unknown, values: Arguments): unknown {
  if (typeof template === "string") {
    const lone = /^\{\{ *(\w+) *\}\}$/.exec(template)?.[1];
    if (lone) return values[lone];
    const complete = placeholdersIn(template).every((name) => values[name] !== undefined);
    return complete ? fill(template, (name) => String(values[name])) : undefined;
  }
  if (Array.isArray(template)) return template.map((item) => filled(item, values)).filter((item) => item !== undefined);
  return isRecord(template) ? fillArguments(template, values) : template;
}

/** Fills a mapping's `args`. A lone `"{{x}}"` keeps its value's type, and an argument with no value is left out. */
export function fillArguments(template: Arguments, values: Arguments): Arguments {
  const entries = Object.entries(template).map(([key, item]) => [key, filled(item, values)]);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}

/** The reverse of `fillArguments`: every value that stands in `actual` where the template has `{{name}}`. */
export function valuesIn(template: unknown, actual: unknown, name: string): unknown[] {
  if (actual === undefined || !placeholdersOf(template).includes(name)) return [];
  if (Array.isArray(template)) {
    const items: unknown[] = Array.isArray(actual) ? actual : [actual];
    return items.flatMap((item, index) => valuesIn(template[Math.min(index, template.length - 1)], item, name));
  }
  if (isRecord(template)) {
    return isRecord(actual) ? Object.entries(template).flatMap(([key, item]) => valuesIn(item, actual[key], name)) : [];
  }
  if (typeof actual !== "string") return [actual];
  const marked = fill(String(template), (each) => (each === name ? "\0<\0" : "\0*\0")).split("\0");
  const source = marked.map((part, i) => (i % 2 ? (part === "<" ? "(.*)" : ".*?") : escapeRegExp(part))).join("");
  return [new RegExp(`^${source}$`, "s").exec(actual)?.[1] ?? actual];
}

/** `actual`, with the namespace set wherever the template has it. */
export function withNamespace(template: unknown, actual: unknown, namespace: string): unknown {
  if (!placeholdersOf(template).includes("namespace")) return actual;
  if (Array.isArray(template)) {
    const plain = template.every((item) => typeof item === "string");
    if (plain || !Array.isArray(actual)) return filled(template, { namespace });
    return actual.map((item, index) => withNamespace(template[Math.min(index, template.length - 1)], item, namespace));
  }
  if (isRecord(template)) {
    const given = isRecord(actual) ? actual : {};
    const set = Object.entries(template).map(([key, item]) => [key, withNamespace(item, given[key], namespace)]);
    return { ...given, ...Object.fromEntries(set.filter(([, item]) => item !== undefined)) };
  }
  // An argument such as "{{namespace}}/{{id}}" keeps what the caller put in its other placeholders.
  const others = placeholdersOf(template).map((name) => [name, String(valuesIn(template, actual, name)[0] ?? "")]);
  return filled(template, { ...Object.fromEntries(others), namespace });
}
