import { escapeRegExp } from "../../input/template.js";
import { field, findKinds, kindOf, type Node, partsOf } from "../code/syntax-tree.js";
import { perSource } from "../project/source.js";
import type { View } from "../project/view.js";
import { ALWAYS_PROVIDED, DECLARED_ONLY, KNOWN_CLASSES } from "./builtins.js";
import { mayBeKey } from "./computed-keys.js";
import { unknownDecorator } from "./decorators.js";
import { isInstalled } from "./environment.js";
import { inspectedMember, mayHave } from "./inspected-entity.js";
import { type Ancestor, hasSource, isPydanticBase, isUnread } from "./lineage.js";
import { metaclassMayAdd } from "./metaclass.js";
import { mayServe } from "./run-time-names.js";
import { type Binding, innerScope, live, parameterName, perBinding, targetsOf } from "./scope.js";
import { inspectedClass } from "./standard-library.js";
import { parametersOf } from "./syntax.js";

const WITHOUT_SPECIALS = /^(abc\.ABC|typing\.(Generic|Protocol))$|(Error|Exception|Warning)$/;

const IN_NO_BUILTIN = /^__(a?enter|a?exit|aiter|a?next|await|fspath|post_init)__$/;

const classAround = (node: Node): Node | undefined =>
  node.ancestors().find((each) => kindOf(each) === "class_definition");

/** What a method assigns to `self`. */
function attributesOf(owner: Binding, method: Binding): Binding[] {
  const [first] = parametersOf(method.node);
  const self = first && parameterName(first);
  return findKinds(method.node, ["assignment"]).flatMap((node) =>
    targetsOf(field(node, "left"))
      .filter((target) => kindOf(target) === "attribute" && field(target, "object")?.text() === self)
      .filter(() => classAround(node)?.id() === owner.node.id())
      .map((target): Binding => {
        const name = field(target, "attribute")?.text() ?? "";
        const conditional = node.parent()?.parent()?.id() !== field(method.node, "body")?.id();
        return { source: owner.source, node, kind: "variable", conditional, decorators: [], name, method };
      }),
  );
}

/** What the statements beside a class assign to it, as `Arrow.min = Arrow(1, 1, 1)` does. */
function assignedAfter({ source, node, name: owner }: Binding): Binding[] {
  if (!source.text.includes(`\n${owner}.`) || source.text.includes(`del ${owner}.`)) return [];
  const statement = kindOf(node.parent()) === "decorated_definition" ? node.parent() : node;
  if (kindOf(statement?.parent()) !== "module") return [];
  return (statement?.nextAll() ?? []).flatMap((each): Binding[] => {
    const [assignment] = kindOf(each) === "expression_statement" ? partsOf(each) : [];
    const [, target, name] = /^(\w+)\.(\w+)\s*=[^=]/.exec(each.text()) ?? [];
    return assignment && name && target === owner
      ? [{ source, node: assignment, kind: "variable", conditional: false, decorators: [], name }]
      : [];
  });
}

/** The members that a class itself declares. */
export const ownMembers = perBinding((owner): Map<string, Binding[]> => {
  const { names } = innerScope(owner);
  const methods = [...names.values()]
    .flat()
    .filter(({ kind, decorators }) => kind === "function" && !decorators.includes("staticmethod"));
  const own = new Map([...names].map(([name, bindings]) => [name, live(bindings)]));
  for (const attribute of methods.flatMap((method) => attributesOf(owner, method))) {
    const bindings = own.get(attribute.name) ?? [];
    if (bindings.every(({ kind }) => kind === "variable")) own.set(attribute.name, [...bindings, attribute]);
  }
  const later = assignedAfter(owner).filter(
    ({ name }) => (own.get(name) ?? []).every(({ kind }) => kind === "variable") && !name.startsWith("__"),
  );
  for (const each of later) own.set(each.name, [...(own.get(each.name) ?? []), each]);
  return own;
});

export const memberNames = (ancestor: Ancestor): string[] =>
  hasSource(ancestor) ? [...ownMembers(ancestor).keys()] : (KNOWN_CLASSES.get(ancestor)?.members ?? []);

/** The ancestors that declare a member, nearest first. An assignment to `self` does not replace an inherited method. */
export function holdersOf(lineage: Ancestor[], name: string): Ancestor[] {
  const holders = lineage.filter((each) =>
    hasSource(each) ? ownMembers(each).has(name) : memberNames(each).includes(name),
  );
  const bindingsIn = (each: Ancestor): Binding[] => (hasSource(each) && ownMembers(each).get(name)) || [];
  const declaring = holders.findIndex((each) => bindingsIn(each).some(({ method }) => !method));
  const isMethod = bindingsIn(holders[declaring] ?? "").some(({ kind }) => kind === "function");
  return isMethod ? holders.slice(declaring) : holders;
}

/** The attributes that a file assigns to anything but `self` and `cls`. */
const assignedAttributes = perSource(
  ({ text }) => new Set([...text.matchAll(/(?<!\bself|\bcls)\.([\p{L}\p{N}_]+)\s*=(?!=)/gu)].map(([, name]) => name)),
);

/** The keys of each `setattr` on a class or an instance, and whether its `__dict__` is used. */
const writesTo = perBinding(({ source: { text }, name }) => ({
  keys: [...text.matchAll(new RegExp(`\\bsetattr\\(\\s*${name}\\s*,\\s*([^,]*)`, "g"))].map(([, key = ""]) =>
    key.trim(),
  ),
  usesDict: new RegExp(`\\b${name}\\.__dict__`).test(text),
}));

/** Whether code outside a class or an instance may give it the member. */
export function isAssignedOutside(owner: Binding, name: string, names: string[]): boolean {
  const { keys, usesDict } = writesTo(owner);
  // An enum may give its members a second name in another case.
  const isRecased = (key: string): boolean => /^\w+\._?name_?\.(lower|upper)\(\)$/.test(key);
  const hasTwin = names.some((each) => each.toLowerCase() === name.toLowerCase());
  return (
    usesDict ||
    assignedAttributes(owner.source).has(name) ||
    keys.some((key) => (isRecased(key) ? hasTwin : mayBeKey(owner.source, key, name)))
  );
}

/** A class without the methods that only copy or guard attributes. */
const methodsText = perBinding(({ node }) =>
  node.text().replace(/^( +)def __(setstate|setattr|copy|deepcopy)__\(.*\n(\1\s.*\n?|\n)*/gm, ""),
);

/** An `exec` in the namespace of another object, such as a new module, leaves this one alone. */
const writesAnyAttribute = perBinding((owner) =>
  /\(\)\.__setattr__\((?!["'])|\bself\.__setattr__\(|(\b(self|cls)\.__dict__|\bvars\((self|cls)?\)|\blocals\(\))(\.(update|setdefault)\b|\[[^\n]*\]\s*=[^=]|\s*\|?=[^=])|=\s*self\.__dict__\s*$|\bexec\((?!.*,\s*(?!self\b|cls\b)\w+\.__dict__\)$)|\bupdate_wrapper\(\s*self\s*,/m.test(
    methodsText(owner),
  ),
);

/** Whether a class's own methods may set the member under a name that they compute. */
function maySet(owner: Binding, name: string): boolean {
  const keys = methodsText(owner).matchAll(/\bsetattr(?:__)?\(\s*(?:self|cls|type\(self\))[\w.]*\s*,\s*([^,]*)/g);
  return writesAnyAttribute(owner) || [...keys].some(([, key = ""]) => mayBeKey(owner.source, key.trim(), name));
}

/** Why an ancestor may supply a member that its source does not declare. */
export function memberDoubt(view: View, ancestor: Ancestor, name: string): string | undefined {
  const isSpecial = DECLARED_ONLY.test(name);
  // An installed class may stand in for a compiled one, which has more of them.
  const isPlainClass =
    hasSource(ancestor) &&
    ancestor.decorators.length === 0 &&
    !isInstalled(view, ancestor.source.path) &&
    !isPydanticBase(view, ancestor);
  const inspected = hasSource(ancestor) ? undefined : inspectedClass(view, ancestor);
  if (isUnread(ancestor) && !inspected) return `it inherits from ${ancestor}, whose source is not read`;
  if (ALWAYS_PROVIDED.test(name) || (!isPlainClass && !isSpecial && /^__\w+__$/.test(name)))
    return "Python itself provides such members";
  if (inspected)
    return mayHave(inspected, name) || inspectedMember(inspected, name) ? `${ancestor} may provide it` : undefined;
  if (!hasSource(ancestor)) {
    const inside = isSpecial
      ? !WITHOUT_SPECIALS.test(ancestor) && !IN_NO_BUILTIN.test(name)
      : ancestor === "enum.Enum" && /^_\w+_$/.test(name);
    return inside || KNOWN_CLASSES.get(ancestor)?.sometimes.includes(name) ? `${ancestor} may provide it` : undefined;
  }
  if (isPydanticBase(view, ancestor)) return undefined;
  if (name.startsWith(`_${ancestor.name.replace(/^_+/, "")}__`)) return "Python renames its private members so";
  const decorator = unknownDecorator(view, ancestor);
  if (decorator !== undefined) return `@${decorator} may add members`;
  if (metaclassMayAdd(view, ancestor, name)) return "its metaclass may add members";
  const word = escapeRegExp(name);
  const named = new RegExp(
    `(__slots__[^\\])}]*|setattr(__)?\\([^)]*)["']${word}["']|\\.${word}\\s*([-+*|]?=[^=]|in\\b)|\\bas\\s+self\\.${word}\\b|\\bextra\\W{1,6}(Extra\\.)?allow\\b`,
  );
  const hooks = isSpecial
    ? []
    : ["__getattr__", "__getattribute__"].flatMap((each) => ownMembers(ancestor).get(each) ?? []);
  const mayGet =
    hooks.some((each) => mayServe(each, name)) ||
    (!isSpecial && maySet(ancestor, name)) ||
    named.test(ancestor.node.text()) ||
    isAssignedOutside(ancestor, name, memberNames(ancestor));
  return mayGet ? `${ancestor.name} may get members when it runs` : undefined;
}
