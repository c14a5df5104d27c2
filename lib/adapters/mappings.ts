import type { Capabilities, Tool } from "../contract/adapter.js";
import type { OperationName } from "../contract/operations/index.js";
import { argumentNames, isPaged, OPERATIONS, operationOf, takesStoredId } from "../contract/operations/index.js";
import { placeholdersIn } from "../input/template.js";
import { valueAt } from "./decode.js";
import { declaredLimits } from "./limits.js";
import { fieldsOf, type Mapping, placeholdersUsed } from "./mapping-schema.js";
import { isDisposable, type Profile } from "./profile.js";

export type Mappings = Partial<Record<OperationName, Mapping>>;

/** An operation of the brain contract, written as a profile would write it. */
function contractMapping(name: OperationName, { ids, capabilities }: Profile, { inputSchema }: Tool): Mapping {
  const { tool, items, effect, extensions = [], fields: all } = OPERATIONS[name];
  const denied: string[] = (["title", "version"] as const).filter((key) => capabilities[key] === false);
  const lacking = denied.concat(
    extensions.filter((key) => !(capabilities[key] ?? valueAt(inputSchema, `properties.${key}`))),
  );
  const args = argumentNames(name)
    .filter((key) => !lacking.includes(key))
    .map((key) => [key, `{{${key === "source_id" && takesStoredId(name) ? "id" : key}}}`]);
  // The id in an acknowledgement matters only where it is the server's own.
  const readsId = effect === "reads" || (effect === "stores" && ids === "assigned");
  const fields = Object.entries(all).filter(([field]) => field !== "id" || readsId);
  return {
    tool,
    args: { ...Object.fromEntries(args), domain: "{{namespace}}" },
    items,
    next: isPaged(name) ? "next" : undefined,
    fields: Object.fromEntries(fields.filter(([field]) => !denied.includes(field))),
    when: {},
  };
}

/** Such a tool cannot be called in the ordinary way, so it counts as absent. */
export const needsTasks = ({ execution }: Tool): boolean => execution?.taskSupport === "required";

/** The operations that a server offers: its profile's, or those of the contract whose tools it lists. */
export function mappingsOf(profile: Profile, tools: Tool[]): Mappings {
  const listed = tools.flatMap((tool) => {
    const name = operationOf(tool.name);
    return name ? [[name, contractMapping(name, profile, tool)]] : [];
  });
  const tasks = tools.filter(needsTasks).map(({ name }) => name);
  const all: Mappings = profile.ops ?? Object.fromEntries(listed);
  return Object.fromEntries(Object.entries(all).filter(([, { tool }]) => !tasks.includes(tool)));
}

function idsOf({ ids, ops }: Profile): Capabilities["ids"] {
  if (ids || !ops?.ingest) return ids ?? "kept";
  const used = placeholdersUsed(ops.ingest);
  if (fieldsOf(ops.ingest).includes("id") || used.includes("uuid")) return "assigned";
  return used.includes("source_id") ? "kept" : "none";
}

/** What a target can do, from its profile and its list of tools. */
export function capabilitiesOf(profile: Profile, tools: Tool[]): Capabilities {
  const mappings = mappingsOf(profile, tools);
  const offers = Object.entries(mappings).map(([name, mapping]) => {
    const { tool, args, snippets } = mapping;
    const fields = fieldsOf(mapping).filter((field) => field !== "text" || !snippets);
    const prose = (mapping.regex ?? mapping.extract) !== undefined;
    return [
      name,
      { tool, args, features: [...placeholdersUsed(mapping), ...fields], ...(prose && { prose }) },
    ] as const;
  });
  const { semantic, verbatim, keywords = !semantic && verbatim, merges = !verbatim } = profile.capabilities;
  const { read, write } = profile.tools;
  const reads = ({ name, annotations }: Tool): boolean =>
    !write.includes(name) && (read.includes(name) || (!profile.ops && annotations?.readOnlyHint === true));
  const ids = idsOf(profile);
  // An id of the server's own names one document whatever its domain. Every other call has to be told the domain.
  const told = offers.filter(([name]) => ids === "kept" || !takesStoredId(name as OperationName));
  const scoped = told.length > 0 && told.every(([, { features }]) => features.includes("namespace"));
  return {
    tools,
    operations: Object.fromEntries(offers),
    readTools: tools.filter((tool) => reads(tool) && !needsTasks(tool)).map(({ name }) => name),
    ids,
    domains: scoped && placeholdersIn(profile.namespace).includes("domain"),
    ...{ semantic, verbatim, keywords, merges },
    disposable: isDisposable(profile),
    persistent: isDisposable(profile) && profile.capabilities.persistent !== false,
    limits: { ...declaredLimits(mappings, tools), ...profile.limits },
  };
}

/** Whether a document can be fetched by the id that its write was given or told. */
export const canFetch = ({ operations, ids }: Capabilities): boolean => !!operations.fetch && ids !== "none";
