import { type Answer, instead, no, type Truth, unsure, yes } from "../answer.js";
import type { Entity, Parameter, Signature, Trait } from "../code/language.js";
import { opaqueEntity } from "../code/opaque-entity.js";
import { DECLARED_ONLY, KNOWN_CLASSES } from "./builtins.js";
import type { InspectedItem, InspectedParameter, Inspection } from "./inspection.js";

/** Something that the interpreter described, by its dotted name. */
export interface Inspected {
  inspection: Inspection;
  name: string;
  item: InspectedItem;
}

/** A trait that is left out is not known. Python's manual calls many compiled classes functions. */
const TRAITS: Record<InspectedItem["kind"], Partial<Record<Trait, Truth>>> = {
  class: { class: true, property: false },
  function: { function: true, async: false, class: false, property: false, constant: false },
  method: { method: true, class: false, property: false, constant: false },
  property: { property: true, class: false, function: false, method: false },
  value: {},
};

const classesAt = ({ classes }: Inspection, indexes: number[] = []): Inspection["classes"] =>
  indexes.flatMap((index) => classes[index] ?? []);

const classOf = ({ inspection, item }: Inspected): Inspection["classes"][number] | undefined =>
  inspection.classes[item.class ?? -1];

const lineageOf = (owner: Inspected): Inspection["classes"] => classesAt(owner.inspection, classOf(owner)?.lineage);

/** The names of a class and of all its bases. */
export const lineageNames = (owner: Inspected): string[] => lineageOf(owner).map(({ name }) => name);

export function inspectedMember(owner: Inspected, name: string): Inspected | undefined {
  const item = lineageOf(owner)
    .map(({ members }) => members.get(name))
    .find(Boolean);
  return item && { ...owner, name: `${owner.name}.${name}`, item };
}

/** Whether it may have a member that its class does not list. `open()` gives a few to the streams that it makes. */
export const mayHave = (owner: Inspected, name: string): boolean =>
  (classOf(owner)?.open ?? true) || (/^(name|mode|raw|buffer)$/.test(name) && lineageNames(owner).includes("_IOBase"));

function written({ name, kind, optional, default: value }: InspectedParameter): string {
  const stars = kind === "VAR_KEYWORD" ? "**" : kind === "VAR_POSITIONAL" ? "*" : "";
  return `${stars}${name}${optional ? `=${value ?? "..."}` : ""}`;
}

function toSignature({ parameters: all, receiver }: InspectedItem, evidence: string): Signature[] | Answer {
  if (!all) return unsure(`${evidence}; the interpreter gives no signature for it`);
  const parameters = all.map(({ name, kind, optional, default: text }, i): Parameter => {
    const rest = kind.startsWith("VAR_");
    return {
      name,
      optional,
      rest,
      receiver: receiver === true && i === 0 && !rest,
      keywordOnly: kind === "KEYWORD_ONLY" || kind === "VAR_KEYWORD",
      hasType: () => undefined,
      initializer: () => (text !== null ? { text, resolve: () => undefined } : optional || rest ? "unknown" : "none"),
      field: () => unsure(`${evidence}; the interpreter gives no types`),
    };
  });
  const passed = all.slice(receiver ? 1 : 0);
  const mayTake = (): string | undefined => {
    if (all.some(({ kind }) => kind === "VAR_KEYWORD")) return "it takes any keyword";
    const isUnnamed = passed.some(({ kind }) => kind === "POSITIONAL_ONLY");
    return isUnnamed ? "the manual may have another name for a parameter that is passed only by position" : undefined;
  };
  return [{ evidence, parameters, returns: () => undefined, mayTake }];
}

function memberOf(owner: Inspected, name: string, evidence: string): Entity | Answer {
  const found = inspectedMember(owner, name);
  if (found) return inspectedEntity(found);
  // What people call a member of a container is often a key or an element.
  const mayHold = owner.item.kind === "value" && inspectedMember(owner, "__getitem__");
  if (mayHave(owner, name) || mayHold || (/^__\w+__$|^mro$/.test(name) && !DECLARED_ONLY.test(name)))
    return unsure(`${evidence}; it lists no member "${name}", but may have one when it runs`);
  const names = lineageOf(owner).flatMap(({ members }) => [...members.keys()].filter((each) => !each.startsWith("_")));
  return no(`${evidence}; no member "${name}"; ${instead(name, names)}`);
}

function inherits(owner: Inspected, base: string, directly: boolean, evidence: string): Answer {
  const all = directly ? classesAt(owner.inspection, classOf(owner)?.bases) : lineageOf(owner).slice(1);
  const shown = `${evidence}; it inherits from ${all.map(({ name }) => name).join(", ") || "nothing"}`;
  if (all.some(({ name }) => name === base)) return yes(shown);
  const module = owner.name.slice(0, owner.name.lastIndexOf(".") + 1);
  const item = owner.inspection.symbols.get(base.startsWith(module) ? base.slice(module.length) : base);
  const sibling = item?.kind === "class" ? classOf({ ...owner, item }) : undefined;
  if (classOf(owner)?.name === base || sibling === classOf(owner)) return unsure(`${shown}; it is ${base} itself`);
  if (sibling && all.includes(sibling)) return yes(shown);
  if (sibling && !sibling.abstract) return no(shown);
  // Any other name may be an alias of a base, or an abstract class with which this one is registered.
  return KNOWN_CLASSES.has(base) && !base.includes(".") ? no(shown) : unsure(shown);
}

export function inspectedEntity(inspected: Inspected): Entity {
  const { inspection, name, item } = inspected;
  const header = item.parameters ? `${name}(${item.parameters.map(written).join(", ")})` : name;
  const evidence = `${inspection.interpreter} has the ${item.kind} ${header}`;
  // The manual calls a factory such as `multiprocessing.Queue` a class, and `anext` is awaited.
  const isUnusual = item.kind === "function" && /\.([A-Z]\w*|anext)$/.test(name);
  const entity: Entity = {
    ...opaqueEntity(evidence, "the interpreter tells no more of it"),
    is: (trait) => (isUnusual ? undefined : TRAITS[item.kind][trait]),
    member: (member) => memberOf(inspected, member, evidence),
    signatures: () => toSignature(item, evidence),
  };
  if (item.kind !== "class") return entity;
  return { ...entity, extends: (base, directly) => inherits(inspected, base, directly, evidence) };
}
