import { writesOf } from "../cases/corpus.js";
import { demandedExtraTools, grantedWrites } from "../cases/demands.js";
import type { Feature, Needs } from "../cases/needs.js";
import type { Case } from "../cases/schema.js";
import { CONTRACT_TOOLS, OPERATIONS, type Operation } from "../config/operations.js";
import { suggest } from "../input/suggest.js";
import { placeholdersIn } from "../input/template.js";
import { isRecord } from "../input/tidy.js";
import { agentTools } from "./agent-tools.js";
import { placeholdersOf } from "./arguments.js";
import { type Mappings, mappingsOf } from "./contract.js";
import type { Tool } from "./mcp/connection.js";
import { fieldsOf, idsOf, lineOf, type Target } from "./profile.js";

function lacks(target: Target, mappings: Mappings, feature: Feature): string | undefined {
  if (feature === "semantic" || feature === "verbatim") {
    return target.capabilities[feature] ? undefined : `the ${feature} capability`;
  }
  if (feature === "fetch or search")
    return lacks(target, mappings, "search.text") && lacks(target, mappings, "fetch.text");
  if (feature === "source ids") return idsOf(target) === "kept" ? undefined : "ids that the caller chooses";
  if (feature === "domains") {
    const scoped = Object.values(mappings).some((mapping) => placeholdersOf(mapping.args).includes("namespace"));
    return scoped && placeholdersIn(target.namespace).includes("domain") ? undefined : "separate domains";
  }
  const [operation, part] = feature.split(".") as [Operation, string?];
  const mapping = mappings[operation];
  const tool = CONTRACT_TOOLS[operation];
  if (!mapping) return target.ops ? `${tool} (the profile maps no ${operation} operation)` : `the tool ${tool}`;
  if (operation === "fetch" && idsOf(target) === "none") return `ids to give ${tool}`;
  if (!part || [...placeholdersOf(mapping.args), ...fieldsOf(mapping)].includes(part)) return undefined;
  return `"${part}" in ${mapping.tool}`;
}

/** Why a case cannot be run on a target. What a target lacks is never emulated. */
export function skipReason(target: Target, mappings: Mappings, testCase: Case, needs: Needs): string | undefined {
  const [lacking] = needs.features.flatMap((feature) => lacks(target, mappings, feature) ?? []);
  if (lacking) return `the target lacks ${lacking}`;
  const excluded = testCase.unless.find((capability) => target.capabilities[capability]);
  if (excluded) return `the case does not hold for a ${excluded} target`;
  const { min_content = 0, max_content = Number.POSITIVE_INFINITY, max_results } = target.limits;
  const misfit = writesOf(needs.sample).find(
    ({ content }) => content.length < min_content || content.length > max_content,
  );
  if (misfit) return `a document of ${misfit.content.length} characters is outside the target's limits`;
  if (max_results && needs.results > max_results) return `the target returns at most ${max_results} results`;
  return undefined;
}

/** Why an agent could not do a case with the tools that it would be given. */
export function agentSkipReason(target: Target, tools: Tool[], testCase: Case): string | undefined {
  const given = agentTools({ target, tools, mappings: mappingsOf(target, tools) }, grantedWrites(testCase, ""));
  const absent = demandedExtraTools(testCase).find((name) => !given.some((tool) => tool.name === name));
  if (absent) return `the target lacks the tool ${absent}, or its profile does not list it under tools.read`;
  return given.length ? undefined : "the target lacks a tool that an agent could read with";
}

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
  const mapped = OPERATIONS.flatMap((operation) => {
    const mapping = target.ops?.[operation];
    if (!mapping) return [];
    const tool = tools.find(({ name }) => name === mapping.tool);
    if (!tool) return absent(`ops.${operation}.tool`, mapping.tool);
    return argumentMistakes(mapping.args, tool.inputSchema, `ops.${operation}.args`).map(
      ([key, problem]) => `${lineOf(target, key)}: ${tool.name} ${problem}`,
    );
  });
  return [
    ...mapped,
    ...target.tools.read.filter((name) => !names.includes(name)).map((name) => absent("tools.read", name)),
  ];
}
