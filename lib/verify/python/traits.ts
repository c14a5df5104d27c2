import type { Truth } from "../answer.js";
import type { Trait } from "../code/language.js";
import { field, kindOf } from "../code/syntax-tree.js";
import type { View } from "../project/view.js";
import { dataClassDecorator, isProperty, unknownDecorator } from "./decorators.js";
import { recordKind } from "./fields.js";
import { abstractNames, isProtocol } from "./heritage.js";
import { basesOf, hasSource, isUnread, lineageOf, nameOf } from "./lineage.js";
import { ownMembers } from "./members.js";
import { originOf, soleBinding } from "./resolve.js";
import { type Binding, innerScope } from "./scope.js";
import { isGenerator, isStub } from "./signature.js";
import { assignedValue, calleeOf, keywordOf, statementsOf } from "./syntax.js";
import { literalType } from "./variable-type.js";

/** A trait that is left out does not hold. */
type Traits = Partial<Record<Trait, () => Truth>>;

const unknown = (): Truth => undefined;
/** Unknown if there is reason for doubt, and else false. */
const doubtIf = (reason: unknown): Truth => (reason ? undefined : false);

function classTraits(view: View, binding: Binding): Traits {
  const lineage = lineageOf(view, binding);
  const unread = lineage.some(isUnread);
  const usesAbc = lineage.some(
    (each) =>
      each === "abc.ABC" || each === "typing.Protocol" || (hasSource(each) && keywordOf(each.node, "metaclass")),
  );
  const looksAbstract = (): boolean =>
    basesOf(view, binding).includes("abc.ABC") ||
    /\bNotImplementedError\b|\bABCMeta\b|\babstract/i.test(binding.node.text());
  return {
    class: () => true,
    enum: () => lineage.some((each) => nameOf(view, each) === "enum.Enum") || doubtIf(unread),
    interface: () => isProtocol(view, binding) || doubtIf(looksAbstract() || lineage.includes("typing.TypedDict")),
    struct: () => doubtIf(recordKind(view, binding)),
    type: unknown,
    abstract() {
      const left = abstractNames(view, binding).length > 0;
      return (
        (left && usesAbc && lineage.every((each) => hasSource(each) || /^(abc|typing)\./.test(each))) ||
        doubtIf(left || unread || looksAbstract() || isProtocol(view, binding))
      );
    },
    readonly: () => isFrozen(view, binding) || undefined,
    async: () => doubtIf(/\basync def\b/.test(binding.node.text()) || lineage.length > 1),
    static: unknown,
  };
}

function isFrozen(view: View, owner: Binding): boolean {
  const decorator = dataClassDecorator(view, owner);
  const byDecorator = decorator?.name.endsWith(".frozen") || keywordOf(decorator?.node, "frozen")?.text() === "True";
  return byDecorator || recordKind(view, owner) === "NamedTuple";
}

function functionTraits(view: View, binding: Binding, owner: Binding | undefined): Traits {
  const { node, decorators, source, name } = binding;
  const property = isProperty(binding);
  const decorator = property ? undefined : unknownDecorator(view, binding);
  // A decorator that is a class, or whose source is not read, may turn a method into a property.
  const mayBeProperty = (): boolean =>
    decorator !== undefined &&
    !/contextmanager$/.test(decorator) &&
    (soleBinding(originOf(view, source, decorator))?.kind !== "function" ||
      /propert|cache|memo|lazy|attr/i.test(decorator));
  const returned = field(node, "return_type")?.text() ?? "";
  const hasSetter =
    owner &&
    innerScope(owner)
      .names.get(name)
      ?.some((each) => each.decorators.includes("setter"));
  return {
    function: () => (property ? false : !owner || undefined),
    method: () => (owner ? (property ? false : !mayBeProperty() || undefined) : undefined),
    property: () => property || doubtIf(owner && mayBeProperty()),
    variable: () => doubtIf(property),
    constant: () => doubtIf(property),
    async: () =>
      node.text().startsWith("async") ||
      doubtIf(/Awaitable|Coroutine|Future/.test(returned) || /async|coroutine/i.test(decorator ?? "")),
    generator: () =>
      isGenerator(binding) || doubtIf(/Generator|Iterator/.test(returned) || /\breturn \(.*\bfor\b/s.test(node.text())),
    static: () => decorators.includes("staticmethod") || doubtIf(name === "__new__"),
    abstract: () => decorators.some((each) => each.startsWith("abstract")) || doubtIf(owner && isStub(binding)),
    readonly: () =>
      !property
        ? undefined
        : hasSetter || decorators.includes("cached_property")
          ? false
          : decorators.includes("property") || undefined,
  };
}

function variableTraits(view: View, binding: Binding, owner: Binding | undefined, once: boolean): Traits {
  const value = assignedValue(binding);
  const annotation = field(binding.node, "type")?.text() ?? "";
  const lineage = owner ? lineageOf(view, owner) : [];
  const isFinal = /^(\w+\.)?(Final|ReadOnly)\b/.test(annotation) || (lineage.includes("enum.Enum") && !binding.method);
  const isAlias =
    kindOf(binding.node) === "type_alias_statement" ||
    /\bTypeAlias$/.test(annotation) ||
    /^(\w+\.)?(Union|Optional|Literal|Callable)\[/.test(value?.text() ?? "");
  const isData = literalType(value) !== undefined || (once && kindOf(value) === "none" && !owner);
  // Anything but plain data may be a function, a class or a descriptor under another name.
  const other = (): Truth => doubtIf(!isData && !/^(str|int|float|bool|bytes|list|dict)\b/.test(annotation));
  const isConstant = isFinal || (once && !isAlias && /^_*[A-Z][A-Z\d_]+$/.test(binding.name));
  const mayBeGuarded = (): boolean =>
    lineage.some(
      (each) =>
        isUnread(each) ||
        (hasSource(each) &&
          (ownMembers(each).has("__setattr__") ||
            /\bfrozen\b/.test((each.node.parent() ?? each.node).text()) ||
            unknownDecorator(view, each))),
    );
  return {
    ...Object.fromEntries(
      ["class", "enum", "interface", "struct", "method", "async", "generator", "abstract"].map((trait) => [
        trait,
        other,
      ]),
    ),
    function: () => kindOf(value) === "lambda" || other(),
    type: () => isAlias || other(),
    property: () => (owner ? calleeOf(value) === "property" || undefined : false),
    constant: () => isConstant || undefined,
    variable: () => (isConstant || isAlias ? undefined : true),
    static: () =>
      binding.method && !binding.method.decorators.includes("classmethod")
        ? false
        : /\bClassVar\b/.test(annotation) || undefined,
    readonly: () =>
      isFinal ||
      (owner && annotation !== "" && isFrozen(view, owner)) ||
      doubtIf(!owner || isConstant || kindOf(value) === "call" || mayBeGuarded()),
  };
}

function isDeprecated({ node, source, decorators, kind }: Binding): Truth {
  const warns = /^(\w+\.)?warn\(.*DeprecationWarning/s;
  if (
    decorators.includes("deprecated") ||
    (kind === "function" && statementsOf(node).some((each) => warns.test(each.text())))
  )
    return true;
  const own = kind === "variable" ? source.text : (decorators.length ? (node.parent() ?? node) : node).text();
  const name = field(node, "name")?.text();
  const elsewhere = source.text
    .split("\n")
    .some((line) => /deprecat/i.test(line) && name !== undefined && line.includes(name));
  return doubtIf(elsewhere || /deprecat|\bwarn/i.test(own));
}

export function hasTrait(view: View, binding: Binding, owner: Binding | undefined, once: boolean, trait: Trait): Truth {
  const { name, kind } = binding;
  const hidden = /^_(?!_\w+__$)/.test(name);
  if (trait === "public") return !hidden;
  if (trait === "private") return hidden;
  if (trait === "protected") return doubtIf(hidden);
  if (trait === "deprecated") return isDeprecated(binding);
  const traits =
    kind === "class"
      ? classTraits(view, binding)
      : kind === "function"
        ? functionTraits(view, binding, owner)
        : variableTraits(view, binding, owner, once);
  const test = traits[trait];
  return test ? test() : false;
}
