import type { JSONSchema7, LanguageModelV3FunctionTool } from "@ai-sdk/provider";
import type { Tool } from "../contract/adapter.js";
import { isRecord } from "../input/tidy.js";

const COMBINATORS = ["anyOf", "oneOf", "allOf"] as const;

/** Providers take only a plain object at the top of a tool's schema, so alternatives are merged into one. */
function flattened(schema: Record<string, unknown>): Record<string, unknown> {
  const { anyOf, oneOf, allOf, not, enum: _choices, $schema, ...rest } = schema;
  const resolve = (branch: Record<string, unknown>): unknown => {
    const [, group = "", name = ""] = /^#\/([^/]+)\/([^/]+)$/.exec(`${branch.$ref}`) ?? [];
    const definitions = schema[group];
    return isRecord(definitions) ? definitions[name] : branch;
  };
  const properties = isRecord(rest.properties) ? { ...rest.properties } : {};
  const required = new Set<unknown>(Array.isArray(rest.required) ? rest.required : []);
  for (const combinator of COMBINATORS) {
    const branches = [schema[combinator] ?? []].flat().filter(isRecord).map(resolve).filter(isRecord);
    const lists = branches.map((branch): unknown[] => (Array.isArray(branch.required) ? branch.required : []));
    for (const [name, property] of branches.flatMap((branch) => Object.entries(branch.properties ?? {}))) {
      const earlier = properties[name];
      const differs = earlier !== undefined && JSON.stringify(earlier) !== JSON.stringify(property);
      properties[name] = differs ? { anyOf: [earlier, property] } : property;
    }
    for (const name of lists.flat())
      if (combinator === "allOf" || lists.every((list) => list.includes(name))) required.add(name);
  }
  return { ...rest, type: "object", properties, ...(required.size > 0 && { required: [...required] }) };
}

export interface OfferedTool {
  tool: Tool;
  /** The tool under a name and a schema that every provider accepts. */
  definition: LanguageModelV3FunctionTool;
}

export function offerTools(tools: Tool[]): OfferedTool[] {
  const acceptable = (name: string): boolean => /^[A-Za-z][\w-]{0,63}$/.test(name);
  const taken = new Set(tools.map((tool) => tool.name).filter(acceptable));
  return tools.map((tool) => {
    let { name } = tool;
    if (!acceptable(name)) {
      const base = name
        .replace(/[^\w-]/g, "_")
        .replace(/^(?![A-Za-z])/, "t")
        .slice(0, 58);
      name = base;
      for (let n = 2; taken.has(name); n++) name = `${base}_${n}`;
      taken.add(name);
    }
    const inputSchema = flattened(tool.inputSchema) as JSONSchema7;
    return { tool, definition: { type: "function", name, description: tool.description || tool.name, inputSchema } };
  });
}
