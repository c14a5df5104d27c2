const PLACEHOLDER = /\{\{ {0,4}("[^"]{0,40}"|[A-Za-z_][\w.:| -]{0,120}?) {0,4}\}\}/g;

/**
 * Replaces each `{{expression}}` in one pass, so a value is never read as a template.
 * `{{"text"}}` stands for the text itself. A placeholder for which `lookup` has no value is left as it is.
 */
export function fill(template: string, lookup: (expression: string) => string | undefined): string {
  return template.replace(PLACEHOLDER, (placeholder, expression: string) =>
    expression.startsWith('"') ? expression.slice(1, -1) : (lookup(expression) ?? placeholder),
  );
}

/** Fills a template from fixed values. */
export const fillFrom = (template: string, values: Record<string, string | undefined>): string =>
  fill(template, (name) => (Object.hasOwn(values, name) ? values[name] : undefined));

export function placeholdersIn(template: string): string[] {
  if (!template.includes("{{")) return [];
  return [...template.matchAll(PLACEHOLDER)].flatMap(([, name = '"']) => (name.startsWith('"') ? [] : [name]));
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** A JSON value with `change` applied to each text in it. */
export function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change)) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)])) as T;
}
