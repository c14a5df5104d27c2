import { type Answer, agreed, instead, isAnswer, no, unsure } from "../answer.js";
import type { Entity } from "../code/language.js";
import { opaqueEntity } from "../code/opaque-entity.js";
import { citeHeader, field, regionOf } from "../code/syntax-tree.js";
import type { Region } from "../project/source.js";
import type { View } from "../project/view.js";
import { KNOWN_CLASSES } from "./builtins.js";
import { constructorOf } from "./constructor.js";
import { isProperty, toDecorators } from "./decorators.js";
import { fieldsOf, recordKind } from "./fields.js";
import { functionalClass } from "./functional-class.js";
import { implementsType, inherits } from "./heritage.js";
import { inspectedEntity, inspectedMember } from "./inspected-entity.js";
import { type Ancestor, citeClass, hasSource, isPydanticBase, isUnread, lineageOf } from "./lineage.js";
import type { Lookup } from "./lookup.js";
import { holdersOf, memberDoubt, memberNames, ownMembers } from "./members.js";
import { isSetByMetaclass } from "./metaclass.js";
import { type Binding, innerScope, isOverload } from "./scope.js";
import { signaturesOf } from "./signature.js";
import { inspectedClass } from "./standard-library.js";
import { hasTrait } from "./traits.js";
import { initialValue } from "./values.js";
import { aliasedEntity, memberOfValue } from "./variable.js";
import { variableType } from "./variable-type.js";

const MOST_CALLS_FOLLOWED = 6;

const regionWithDecorators = ({ source, node, decorators }: Binding): Region =>
  regionOf(source, decorators.length ? (node.parent() ?? node) : node);

/** A class or function of the interpreter itself, for when there is no interpreter to ask. */
export function builtinEntity(view: View, name: string, why: string): Entity {
  const entity = opaqueEntity(citeClass(name), why);
  if (!KNOWN_CLASSES.has(name)) return entity;
  return {
    ...entity,
    is: (trait) => trait === "class" || undefined,
    member: (member) => lookupIn(view).member(name, member),
    extends: (base, directly) => inherits(view, name, base, directly),
  };
}

function memberOf(lookup: Lookup, owner: Ancestor, name: string, afterOwner?: boolean): Entity | Answer {
  const { view } = lookup;
  const evidence = citeClass(owner);
  const lineage = lineageOf(view, owner).slice(afterOwner ? 1 : 0);
  const [holder, ...further] = holdersOf(lineage, name);
  const before = holder ? lineage.slice(0, lineage.indexOf(holder)) : lineage;
  const isMade =
    before.some((each) => hasSource(each) && recordKind(view, each)) &&
    (!holder ||
      before.some((each) => hasSource(each) && recordKind(view, each) !== "pydantic") ||
      isPydanticBase(view, holder));
  if (name === "__init__" && isMade)
    return {
      ...opaqueEntity(evidence, "it is generated"),
      signatures: () => constructorOf(lookup, lineage, evidence),
    };
  const isKey = lineage.includes("typing.TypedDict");
  const bases =
    holder && hasSource(holder)
      ? []
      : lineage.flatMap((each) => (!hasSource(each) && inspectedClass(view, each)) || []);
  const [builtIn] = isKey ? [] : bases.flatMap((each) => inspectedMember(each, name) ?? []);
  if (builtIn) {
    const found = inspectedEntity(builtIn);
    const shown = `${evidence}; ${found.evidence}`;
    const mayOverride = before.some((each) => !hasSource(each) && isUnread(each) && !inspectedClass(view, each));
    return mayOverride || name.startsWith("__")
      ? opaqueEntity(shown, "another base may override it")
      : { ...found, evidence: shown };
  }
  if (!holder) {
    const doubt = lineage.map((each) => memberDoubt(view, each, name)).find(Boolean);
    const names = lineage.flatMap(memberNames).filter((each) => !each.startsWith("__"));
    const asked = bases[0] ? ` in ${bases[0].inspection.interpreter}` : "";
    return doubt
      ? unsure(`${evidence}; ${doubt}`)
      : no(`${evidence}; no member "${name}"${asked}; ${instead(name, names)}`);
  }
  if (!hasSource(holder)) {
    const inherited = `${evidence}; ${name} comes from ${holder}`;
    return isKey ? unsure(`${inherited}, and is none of its keys`) : opaqueEntity(inherited, "it has no source");
  }
  const inherited = further.filter(hasSource).flatMap((each) => ownMembers(each).get(name) ?? []);
  const found = toEntity(lookup, ownMembers(holder).get(name) ?? [], holder, inherited);
  const unread = before.find(
    (each) => isUnread(each) || (name.startsWith("__") && !hasSource(each) && !each.includes(".")),
  );
  if (unread) return opaqueEntity(found.evidence, `${unread} comes first among the bases, and may override it`);
  // `__init_subclass__` and a metaclass run for each subclass, and `__init__` of a base runs after the class's body.
  const isReset =
    isSetByMetaclass(view, lineage, name) ||
    inherited.some(
      ({ method }) =>
        method?.name === "__init_subclass__" ||
        (method?.name === "__init__" &&
          !ownMembers(holder)
            .get(name)
            ?.some((each) => each.method)),
    );
  if (isReset && !isAnswer(found)) return { ...found, initializer: () => "unknown" };
  const declared = hasSource(owner) && recordKind(view, owner) === "pydantic" ? owner : holder;
  const asField = fieldsOf(view, declared).get(name);
  return asField && !isAnswer(found)
    ? { ...found, optional: asField.optional, initializer: () => asField.initializer }
    : found;
}

/** A name with several definitions, of which one holds when the code runs. What all say is known. */
function rivalsEntity(lookup: Lookup, bindings: Binding[], owner: Binding | undefined, evidence: string): Entity {
  const entity = opaqueEntity(evidence, "which definition holds is decided when it runs");
  if (bindings.some(({ kind }) => kind === "import")) return entity;
  const rivals = bindings.map((each) => lookup.entity([each], owner)).filter((each): each is Entity => !isAnswer(each));
  const headers = bindings.map(
    ({ node, kind }) =>
      kind === "function" && ["parameters", "return_type"].map((part) => field(node, part)?.text()).join(),
  );
  const [first] = rivals;
  return {
    ...entity,
    is: (trait) => agreed(rivals.map((each) => each.is(trait))),
    signatures:
      first && headers.every((each) => each && each === headers[0] && !each.includes("**"))
        ? first.signatures
        : entity.signatures,
  };
}

/** `inherited` are the declarations of the same name in the bases of the owner. */
function toEntity(lookup: Lookup, bindings: Binding[], owner?: Binding, inherited: Binding[] = []): Entity | Answer {
  const { view } = lookup;
  const main =
    bindings.find((each) => field(each.node, "type")) ??
    bindings.find((each) => each.kind !== "variable" && !isOverload(each)) ??
    bindings[0];
  if (!main) return unsure("the name is not declared");
  const { source, node, kind, name } = main;
  const evidence = citeHeader(source, node);
  const deleted = bindings.find((each) => each.kind === "deleted");
  if (deleted) return unsure(`${citeHeader(source, deleted.node)}; the name is deleted again`);
  const definitions = bindings.filter((each) => !isOverload(each));
  if (kind === "import" || (definitions.length > 1 && definitions.some((each) => each.kind !== "variable")))
    return rivalsEntity(lookup, definitions, owner, evidence);

  // A property's setter belongs to it.
  const all = (isProperty(main) && owner && innerScope(owner).names.get(name)) || bindings;
  const entity: Entity = {
    ...opaqueEntity(evidence, `it is a ${kind}`),
    is: (trait) => hasTrait(view, main, owner, bindings.length === 1, trait),
    decorators: () => all.flatMap((each) => toDecorators(view, each)),
    regions: () => all.map(regionWithDecorators),
  };
  if (kind === "class") {
    return {
      ...entity,
      member: (member) => lookup.member(main, member),
      memberNames: () => lineageOf(view, main).filter(hasSource).flatMap(memberNames),
      signatures: () => constructorOf(lookup, lineageOf(view, main), evidence),
      extends: (base, directly) => inherits(view, main, base, directly),
      implements: (type) => implementsType(view, main, type),
    };
  }
  const holding = {
    hasType: variableType(view, bindings, inherited),
    member: (member: string) => memberOfValue(lookup, bindings, member, evidence),
  };
  if (kind === "function")
    return { ...entity, ...(isProperty(main) && holding), signatures: () => signaturesOf(lookup, bindings, owner) };
  const variable: Entity = {
    ...entity,
    ...holding,
    decorators: () => undefined,
    initializer: () => initialValue(view, bindings, owner),
    signatures: () => unsure(`${evidence}; it is a variable, and what calling it takes is not inferred`),
  };
  const original = bindings.length === 1 ? aliasedEntity(lookup, main, owner) : undefined;
  return original
    ? {
        ...original,
        evidence: `${evidence}; ${original.evidence}`,
        initializer: variable.initializer,
        regions: () => [...variable.regions(), ...original.regions()],
        is: (trait) =>
          /^(public|private|protected|type|variable|constant|deprecated)$/.test(trait)
            ? variable.is(trait)
            : original.is(trait),
      }
    : (bindings.length === 1 && functionalClass(lookup, main, variable)) || variable;
}

export function lookupIn(view: View, calls = 0): Lookup {
  const lookup: Lookup = {
    view,
    entity: (bindings, owner) => toEntity(lookup, bindings, owner),
    member: (owner, name, afterOwner) => memberOf(lookup, owner, name, afterOwner),
    throughCall: () => (calls < MOST_CALLS_FOLLOWED ? lookupIn(view, calls + 1) : undefined),
  };
  return lookup;
}
