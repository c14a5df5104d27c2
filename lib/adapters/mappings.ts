import type { Capabilities, Tool } from "../contract/adapter.js";
import type { OperationName } from "../contract/operations/index.js";
import { argumentNames, isPaged, OPERATIONS, operationOf, takesStoredId } from "../contract/operations/index.js";
import { placeholdersIn } from "../input/template.js";
import { placeholdersOf } from "./arguments.js";
import { valueAt } from "./decode.js";
import { fieldsOf, type Mapping, type Profile } from "./profile.js";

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
  const fields = Object.entries(all).filter(([field]) => effect !== "stores" || field !== "id" || ids === "assigned");
  return {
    tool,
    args: { ...Object.fromEntries(args), domain: "{{namespace}}" },
    items,
    next: isPaged(name) ? "next" : undefined,
    fields: Object.fromEntries(fields.filter(([field]) => !denied.includes(field))),
    when: {},
  };
}

/** The operations that a server offers: its profile's, or those of the contract whose tools it lists. */
export function mappingsOf(profile: Profile, tools: Tool[]): Mappings {
  const listed = tools.flatMap((tool) => {
    const name = operationOf(tool.name);
    return name ? [[name, contractMapping(name, profile, tool)]] : [];
  });
  return profile.ops ?? Object.fromEntries(listed);
}

function idsOf({ ids, ops }: Profile): Capabilities["ids"] {
  if (ids || !ops?.ingest) return ids ?? "kept";
  if (fieldsOf(ops.ingest).includes("id")) return "assigned";
  return placeholdersOf(ops.ingest.args).includes("source_id") ? "kept" : "none";
}

/** What a target can do, from its profile and its list of tools. */
export function capabilitiesOf(profile: Profile, tools: Tool[]): Capabilities {
  const offers = Object.entries(mappingsOf(profile, tools)).map(([name, mapping]) => {
    const { tool, args } = mapping;
    return [name, { tool, args, features: [...placeholdersOf(args), ...fieldsOf(mapping)] }] as const;
  });
  const { read, write } = profile.tools;
  const reads = ({ name, annotations }: Tool): boolean =>
    !write.includes(name) && (read.includes(name) || (!profile.ops && annotations?.readOnlyHint === true));
  const scoped = offers.some(([, { features }]) => features.includes("namespace"));
  return {
    tools,
    operations: Object.fromEntries(offers),
    readTools: tools.filter(reads).map(({ name }) => name),
    ids: idsOf(profile),
    domains: scoped && placeholdersIn(profile.namespace).includes("domain"),
    semantic: profile.capabilities.semantic,
    verbatim: profile.capabilities.verbatim,
  };
}

/** Whether a document can be fetched by the id that its write was given or told. */
export const canFetch = ({ operations, ids }: Capabilities): boolean => !!operations.fetch && ids !== "none";
