import { escapeRegExp } from "../../input/template.js";
import { type Answer, allOf, no, type Truth, unsure, yes } from "../answer.js";
import { field, type Node } from "../code/syntax-tree.js";
import { codeFiles } from "../project/code-files.js";
import type { View } from "../project/view.js";
import { respaced } from "../tokens.js";
import { isProperty } from "./decorators.js";
import { lineageNames } from "./inspected-entity.js";
import { type Ancestor, basesOf, citeClass, hasSource, isUnread, lineageOf, nameOf, toAncestor } from "./lineage.js";
import { holdersOf, memberDoubt, ownMembers } from "./members.js";
import { originOf } from "./resolve.js";
import { type Binding, innerScope, moduleScope, parameterName } from "./scope.js";
import { inspectedClass } from "./standard-library.js";
import { keywordOf, lastOf, parametersOf, positionalOf } from "./syntax.js";
import { annotatedAs } from "./types.js";

const shortName = (ancestor: Ancestor): string =>
  hasSource(ancestor) ? ancestor.name : lastOf(ancestor.replace(/[[( ].*/s, ""));

/** The class that a claim names: as the owner's module knows it, by its full name, or in `collections.abc`. */
function classCalled(view: View, owner: Ancestor, name: string): Ancestor | undefined {
  const inModule = toAncestor(view, hasSource(owner) ? originOf(view, owner.source, name) : undefined);
  const imported =
    inModule ?? toAncestor(view, originOf(view, undefined, name.includes(".") ? name : `collections.abc.${name}`));
  return inModule || name.includes(".") || (imported && hasSource(imported)) ? imported : undefined;
}

/** Whether the interpreter shows that a compiled class is no subclass of another. An abstract class may register it. */
function isUnrelated(view: View, compiled: string, other: Ancestor): boolean {
  const base = inspectedClass(view, compiled);
  if (!base) return false;
  const isConcrete = lineageOf(view, other).every((each) =>
    hasSource(each)
      ? !keywordOf(each.node, "metaclass")
      : !/^(abc|typing)\./.test(each) && (!isUnread(each) || inspectedClass(view, each)),
  );
  const inspected = hasSource(other) ? undefined : inspectedClass(view, other);
  const [name = shortName(other)] = inspected ? lineageNames(inspected) : [];
  return isConcrete && !lineageNames(base).includes(name);
}

export function inherits(view: View, owner: Ancestor, claimed: string, directly: boolean): Answer {
  const [name = "", typeArguments] = claimed.replace(/\s/g, "").split(/(?=[<[])/, 2);
  const evidence = citeClass(owner);
  const all = lineageOf(view, owner).slice(1);
  const bases = directly ? basesOf(view, owner) : all;
  const meant = classCalled(view, owner, name);
  const namesakes = bases.filter((each) => shortName(each) === lastOf(name));
  const written = hasSource(owner) ? positionalOf(owner.node) : [];
  const isWritten = written.some((each) => each.text().replace(/\[.*/s, "") === name);
  const isMeant = (each: Ancestor): boolean =>
    each === meant || (namesakes.includes(each) && `.${nameOf(view, each)}`.endsWith(`.${name}`));
  const shown = `${evidence}; it inherits from ${all.map(shortName).join(", ") || "nothing but object"}`;
  if (isWritten || bases.some(isMeant) || (name === "object" && (!directly || bases.length === 0))) {
    const same =
      !typeArguments || written.some((each) => hasSource(owner) && annotatedAs(view, owner.source, each)(claimed));
    return same ? yes(shown) : unsure(`${shown}; the type arguments are not compared`);
  }
  if (namesakes.some((each) => !meant || isUnread(meant) || isUnread(each)))
    return unsure(`${shown}; one of these may be ${name}`);
  const unread = bases
    .filter((each) => isUnread(each) && (!directly || nameOf(view, each).endsWith("(as bound here)")))
    .find((each) => !meant || !isUnrelated(view, nameOf(view, each), meant));
  if (unread) return unsure(`${evidence}; it inherits from ${unread}, whose source is not read`);
  const isRebased =
    directly &&
    /^(tuple|dict)$/.test(name) &&
    bases.some((each) => /^typing\.(NamedTuple|TypedDict)$/.test(nameOf(view, each)));
  if (isRebased) return unsure(`${shown}; Python puts ${name} in place of the base that is written`);
  const hasArguments = [owner, ...all].some(
    (each) => hasSource(each) && positionalOf(each.node).some((base) => base.text().endsWith("]")),
  );
  if (lastOf(name) === "Generic" && hasArguments)
    return unsure(`${shown}; a base with type arguments may bring Generic`);
  const isAbstract = all.concat(owner).some((each) => hasSource(each) && keywordOf(each.node, "metaclass"));
  if (lastOf(name) === "ABC" && isAbstract) return unsure(`${shown}; it has a metaclass in place of that base`);
  // `dict` is no subclass of `Mapping`, and `issubclass` still says that it is.
  const isVirtual =
    !directly &&
    meant &&
    nameOf(view, meant).startsWith("_collections_abc.") &&
    fitsShape(view, owner, meant).holds !== false;
  return isVirtual ? unsure(`${shown}; it may count as a ${name} without inheriting from it`) : no(shown);
}

export const isProtocol = (view: View, ancestor: Ancestor): boolean =>
  basesOf(view, ancestor).includes("typing.Protocol");

/** The names that a class leaves to its subclasses with `@abstractmethod`. */
export function abstractNames(view: View, owner: Ancestor): string[] {
  const classes = lineageOf(view, owner).filter(hasSource);
  const names = new Set(classes.flatMap((each) => [...innerScope(each).names.keys()]));
  const nearest = (name: string): Binding[] =>
    classes.map((each) => innerScope(each).names.get(name)).find(Boolean) ?? [];
  return [...names].filter((name) =>
    nearest(name).some(({ decorators }) => decorators.some((each) => each.startsWith("abstract"))),
  );
}

/** Whether a member is declared just as the protocol declares it. Another way may be compatible too. */
function conforms(wanted: Binding | undefined, actual: Binding | undefined): Truth {
  if (!wanted || !actual) return undefined;
  const agree = (a?: Node, b?: Node): boolean => !a || !b || respaced(a.text()) === respaced(b.text());
  const [isData, hasData] = [wanted, actual].map((each) => each.kind === "variable" || isProperty(each));
  const typeOf = ({ node }: Binding): Node | undefined => field(node, "return_type") ?? field(node, "type");
  if (isData !== hasData || !agree(typeOf(wanted), typeOf(actual))) return undefined;
  const [asked = [], taken = []] = [wanted, actual].map(({ node }) =>
    parametersOf(node).filter((each) => each.text() !== "/"),
  );
  const sameKind = wanted.node.text().startsWith("async ") === actual.node.text().startsWith("async ");
  const sameParameters =
    asked.length === taken.length &&
    asked.every(
      (each, i) =>
        taken[i] &&
        parameterName(each) === parameterName(taken[i]) &&
        agree(field(each, "type"), field(taken[i], "type")),
    );
  return isData || (sameKind && sameParameters) || undefined;
}

/** Whether a class that does not inherit from a protocol or an abstract class has what that asks for. */
function fitsShape(view: View, owner: Ancestor, wanted: Ancestor): Answer {
  const evidence = citeClass(owner);
  if (!hasSource(wanted)) return unsure(`${evidence}; the source of ${wanted} is not read`);
  const [lineage, contract] = [lineageOf(view, owner), lineageOf(view, wanted).filter(hasSource)];
  const declared = contract
    .flatMap((each) => [...innerScope(each).names.keys()])
    .filter((name) => !/^__(slots|init|class_getitem)__$/.test(name));
  const abstract = abstractNames(view, wanted);
  const names = isProtocol(view, wanted)
    ? declared
    : abstract.length
      ? abstract
      : declared.filter((name) => !name.startsWith("_"));
  const missing = names.find(
    (name) => !holdersOf(lineage, name).length && !lineage.some((each) => memberDoubt(view, each, name)),
  );
  const isRegistered =
    (hasSource(owner) && owner.source.text.includes(`${wanted.name}.register`)) ||
    lineage.some((each) =>
      new RegExp(`\\.register\\(\\s*[\\w.]*\\b${escapeRegExp(shortName(each))}\\b`).test(wanted.source.text),
    );
  if (missing && !isRegistered)
    return no(`${evidence}; it does not inherit from ${wanted.name}, and lacks its member ${missing}`);
  const bindingIn = (classes: Ancestor[], name: string): Binding | undefined =>
    holdersOf(classes, name)
      .slice(0, 1)
      .filter(hasSource)
      .flatMap((each) => ownMembers(each).get(name) ?? [])[0];
  // The simplest classes of `collections.abc` ask only that the names are there.
  const byName = nameOf(view, wanted).startsWith("_collections_abc.") && ownMembers(wanted).has("__subclasshook__");
  const fits = allOf(
    names.map((name) =>
      byName ? bindingIn(lineage, name) && true : conforms(bindingIn(contract, name), bindingIn(lineage, name)),
    ),
  );
  if (fits && names.length && (byName || isProtocol(view, wanted)))
    return yes(`${evidence}; it has ${names.join(", ")}`);
  return unsure(`${evidence}; it does not inherit from ${wanted.name}, but may have what that asks for`);
}

function declaredInProject(view: View, name: string): Binding | undefined {
  const found = codeFiles(view)
    .filter(({ path, text }) => path.endsWith(".py") && text.includes(`class ${name}`))
    .flatMap((source) => moduleScope(source).names.get(name) ?? [])
    .filter(({ kind }) => kind === "class");
  return found.length === 1 ? found[0] : undefined;
}

export function implementsType(view: View, owner: Ancestor, claimed: string): Answer {
  const inherited = inherits(view, owner, claimed, false);
  if (inherited.holds) return inherited;
  const name = claimed.replace(/\s|[<[].*/gs, "");
  const wanted = classCalled(view, owner, name) ?? declaredInProject(view, name);
  if (!wanted) return unsure(`${citeClass(owner)}; no class "${name}" is in sight; write its full dotted name`);
  if (!hasSource(wanted) && !isUnread(wanted)) return inherited;
  const shape = fitsShape(view, owner, wanted);
  return shape.holds && name !== claimed ? unsure(`${shape.evidence}; the type arguments are not compared`) : shape;
}
