import type { Limits, Tool } from "../contract/adapter.js";
import type { OperationName } from "../contract/operations/index.js";
import { isRecord } from "../input/tidy.js";
import type { Mapping } from "./mapping-schema.js";

type Schema = Record<string, unknown>;

/** The first alternative of a nullable or either-or schema that is not `null`, with a reference into `root` followed. */
export function plainSchema(schema: unknown, root: Schema = {}): Schema {
  if (!isRecord(schema)) return {};
  const [, section = "", name = ""] = /^#\/(\$defs|definitions)\/(.+)$/.exec(`${schema.$ref}`) ?? [];
  const defined = isRecord(root[section]) ? root[section][name] : undefined;
  if (isRecord(defined)) return defined;
  const branch = [schema.anyOf ?? schema.oneOf ?? []].flat().find((each) => isRecord(each) && each.type !== "null");
  return branch ? { ...schema, ...plainSchema(branch, root) } : schema;
}

/** The schema of the argument that is given `{{name}}` and nothing else. */
export function schemaOfPlaceholder(
  name: string,
  template: unknown,
  root: Schema,
  at: unknown = root,
): Schema | undefined {
  const schema = plainSchema(at, root);
  if (template === `{{${name}}}`) return schema;
  if (Array.isArray(template)) return schemaOfPlaceholder(name, template[0], root, schema.items ?? {});
  const properties = isRecord(schema.properties) ? schema.properties : {};
  return Object.entries(isRecord(template) ? template : {})
    .map(([key, item]) => schemaOfPlaceholder(name, item, root, properties[key] ?? {}))
    .find(Boolean);
}

const KEYWORDS: [keyof Limits, OperationName, placeholder: string, keyword: string][] = [
  ["min_content", "ingest", "content", "minLength"],
  ["max_content", "ingest", "content", "maxLength"],
  ["min_title", "ingest", "title", "minLength"],
  ["max_title", "ingest", "title", "maxLength"],
  ["max_query", "search", "query", "maxLength"],
  ["max_results", "search", "limit", "maximum"],
];

/** The limits that the tools' own schemas state. */
export function declaredLimits(mappings: Partial<Record<OperationName, Mapping>>, tools: Tool[]): Limits {
  const entries = KEYWORDS.map(([limit, operation, placeholder, keyword]) => {
    const { tool, args } = mappings[operation] ?? {};
    const schema = tools.find(({ name }) => name === tool)?.inputSchema ?? {};
    return [limit, schemaOfPlaceholder(placeholder, args, schema)?.[keyword]];
  });
  return Object.fromEntries(entries.filter(([, value]) => typeof value === "number" && value > 1 && value < 2 ** 31));
}
