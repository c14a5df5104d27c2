import type { Tool } from "../contract/adapter.js";
import { suggest } from "../input/suggest.js";
import { isRecord } from "../input/tidy.js";
import type { ExtraCall } from "./mapping-schema.js";
import { lineOf, type Target } from "./profile.js";

/** Where arguments would break a tool's schema: [the argument's path, what is wrong]. */
function argumentMistakes(args: unknown, schema: unknown, path: string): [string, string][] {
  if (!isRecord(schema)) return [];
  if (Array.isArray(args))
    return args.flatMap((item, index) => argumentMistakes(item, schema.items, `${path}.${index}`));
  if (!isRecord(args) || !isRecord(schema.properties)) return [];
  const { properties, required, additionalProperties } = schema;
  // Many servers drop an unknown argument in silence, and the brain would then be blamed for the result.
  const unknown = additionalProperties ? [] : Object.keys(args).filter((key) => !(key in properties));
  const missing = (Array.isArray(required) ? required : []).filter((key) => !(key in args));
  return [
    ...unknown.map((key): [string, string] => [
      `${path}.${key}`,
      `takes no "${key}"; ${suggest(key, Object.keys(properties))}`,
    ]),
    ...missing.map((key): [string, string] => [path, `also needs "${key}"`]),
    ...Object.entries(args).flatMap(([key, value]) => argumentMistakes(value, properties[key], `${path}.${key}`)),
  ];
}

/** What a profile says that the server's tool list contradicts, each with its line. */
export function profileMistakes(target: Target, tools: Tool[]): string[] {
  const names = tools.map((tool) => tool.name);
  const absent = (key: string, name: string): string =>
    `${lineOf(target, key)}: the server has no tool "${name}"; ${suggest(name, names)}`;
  function mistakesOf({ tool: name, args }: ExtraCall, at: string): string[] {
    const tool = tools.find((each) => each.name === name);
    if (!tool) return [absent(`${at}.tool`, name)];
    return argumentMistakes(args, tool.inputSchema, `${at}.args`).map(
      ([key, problem]) => `${lineOf(target, key)}: ${name} ${problem}`,
    );
  }
  const inList = (calls: ExtraCall[] = [], at = "setup"): string[] =>
    calls.flatMap((call, index) => mistakesOf(call, `${at}.${index}`));
  const mapped = Object.entries(target.ops ?? {}).flatMap(([operation, mapping]) => [
    ...inList(mapping?.before, `ops.${operation}.before`),
    ...(mapping ? mistakesOf(mapping, `ops.${operation}`) : []),
    ...inList(mapping?.after, `ops.${operation}.after`),
  ]);
  return [
    ...inList(target.setup),
    ...mapped,
    ...target.tools.read.filter((name) => !names.includes(name)).map((name) => absent("tools.read", name)),
  ];
}
