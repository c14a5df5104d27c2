import { type Answer, unsure } from "../answer.js";
import type { Parameter, Signature } from "../code/language.js";
import { citeHeader } from "../code/syntax-tree.js";
import type { View } from "../project/view.js";
import { dataClassDecorator, unknownDecorator } from "./decorators.js";
import { type Field, fieldsOf, recordKind } from "./fields.js";
import { type Ancestor, customMetaclass, hasSource, isPydanticBase, isUnread, lineageOf } from "./lineage.js";
import type { Lookup } from "./lookup.js";
import { ownMembers } from "./members.js";
import { fieldOfAnnotation } from "./parameter-fields.js";
import { type Binding, isOverload } from "./scope.js";
import { signaturesOf } from "./signature.js";
import { keywordOf } from "./syntax.js";
import { annotatedAs } from "./types.js";

const ADDS_NO_CONSTRUCTOR = /^(abc\.ABC|typing\.(Generic|Protocol))$/;

function toParameter(
  lookup: Lookup,
  { binding, parameter = "", annotation, optional, keywordOnly, initializer }: Field,
): Parameter {
  const { view } = lookup;
  const { source, node } = binding;
  return {
    name: parameter,
    optional,
    rest: false,
    keywordOnly,
    hasType: annotatedAs(view, source, annotation),
    initializer: () => initializer,
    field: (name) => fieldOfAnnotation({ view, source, lookup }, annotation, name, citeHeader(source, node)),
  };
}

function fromFields(lookup: Lookup, owner: Binding): Signature {
  const { view } = lookup;
  const fields = [...fieldsOf(view, owner).values()].filter(({ parameter }) => parameter !== undefined);
  const parameters = fields.map((each) => toParameter(lookup, each));
  const lineage = lineageOf(view, owner).filter((each) => !isPydanticBase(view, each));
  const unread = lineage.find(isUnread);
  const isLenient =
    recordKind(view, owner) === "pydantic" &&
    lineage.some(
      (each) =>
        hasSource(each) &&
        /\bextra\W{1,6}(Extra\.)?allow\b|alias_generator|AliasChoices|alias=[^"']/.test(each.node.text()),
    );
  const written = fields.map(({ binding }) => binding.node.text()).join(", ");
  return {
    evidence: `${citeHeader(owner.source, owner.node)}; its fields: ${written.replace(/\s+/g, " ").slice(0, 300) || "none"}`,
    parameters: [...parameters.filter((each) => !each.keywordOnly), ...parameters.filter((each) => each.keywordOnly)],
    returns: () => undefined,
    mayTake(name) {
      if (unread) return `it inherits from ${unread}, whose source is not read`;
      if (isLenient) return "its configuration allows other names";
      const renamed = fields.find(({ binding }) => binding.name === name);
      return renamed && `the constructor calls this field ${renamed.parameter}`;
    },
  };
}

/** Whether the class has a constructor that is made from its fields. */
function isGenerated(view: View, owner: Binding): boolean {
  if (keywordOf(dataClassDecorator(view, owner)?.node, "init")?.text() === "False") return false;
  if (recordKind(view, owner) !== "pydantic") return recordKind(view, owner) !== undefined;
  return lineageOf(view, owner).every(
    (each) => !hasSource(each) || isPydanticBase(view, each) || !ownMembers(each).has("__init__"),
  );
}

const takesAnything = ({ parameters }: Signature): boolean =>
  parameters.some(({ rest }) => rest) && parameters.every(({ rest, receiver }) => rest || receiver);

/** The signatures of the first `__init__` or `__new__` among some ancestors, or the ancestor that hides it. */
function declaredIn(lookup: Lookup, lineage: Ancestor[], name: string): Signature[] | string | undefined {
  const { view } = lookup;
  for (const owner of lineage) {
    if (!hasSource(owner)) {
      if (ADDS_NO_CONSTRUCTOR.test(owner)) continue;
      return `its constructor comes from ${owner}, whose source is not read`;
    }
    const bindings = ownMembers(owner).get(name);
    const isOne =
      bindings?.every(({ kind }) => kind === "function") && bindings.filter((each) => !isOverload(each)).length < 2;
    if (bindings) return isOne ? signaturesOf(lookup, bindings, owner) : `its ${name} is decided when it runs`;
    if (name === "__init__" && isGenerated(view, owner)) return [fromFields(lookup, owner)];
    const decorator = unknownDecorator(view, owner);
    if (decorator) return `@${decorator} may give it a constructor`;
    if (customMetaclass(view, owner)) return "its metaclass may give it a constructor";
  }
  return undefined;
}

const isEnumRoot = ({ node }: Binding): boolean => /^class Enum\(metaclass=Enum(Type|Meta)\)/.test(node.text());

/** What calling a class takes. `lineage` starts after the class itself for a call through `super()`. */
export function constructorOf(lookup: Lookup, lineage: Ancestor[], evidence: string): Signature[] | Answer {
  if (lineage.some((each) => each === "enum.Enum" || (hasSource(each) && isEnumRoot(each))))
    return unsure(`${evidence}; calling an enum looks up one of its members`);
  const [init, creator] = ["__init__", "__new__"].map((name) => declaredIn(lookup, lineage, name));
  const useInit = Array.isArray(init) && !(Array.isArray(creator) && init.every(takesAnything));
  const found =
    useInit || !Array.isArray(creator) || (typeof init === "string" && creator.every(takesAnything))
      ? (init ?? creator)
      : creator;
  if (typeof found === "string") return unsure(`${evidence}; ${found}`);
  const empty = { evidence: `${evidence}; it declares no constructor`, parameters: [], mayTake: () => undefined };
  return (found ?? [empty]).map((each) => ({ ...each, returns: () => undefined }));
}
