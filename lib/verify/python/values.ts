import type { Expression, Initializer } from "../code/language.js";
import { definition } from "../code/literal.js";
import { endOf, field, findKinds, kindOf, type Node, startOf } from "../code/syntax-tree.js";
import type { Source } from "../project/source.js";
import type { View } from "../project/view.js";
import { unknownDecorator } from "./decorators.js";
import { hasSource, lineageOf, toAncestor } from "./lineage.js";
import { holdersOf, ownMembers } from "./members.js";
import { meaningOfDotted, originOf, qualifiedName, soleBinding } from "./resolve.js";
import { isMutated } from "./run-time-names.js";
import { type Binding, innerScope, parameterName } from "./scope.js";
import { assignedValue, calleeOf, dottedName, lastOf, parametersOf } from "./syntax.js";

/** Where an expression stands: in a module, and perhaps directly in a class's body or in a method. */
export interface Context {
  view: View;
  source: Source;
  owner?: Binding;
  method?: Binding;
}

const isAuto = (node: Node | undefined): boolean => lastOf(calleeOf(node)) === "auto";

/** What `auto()` gives, in an enum that uses it throughout. */
function autoValue(view: View, owner: Binding, member: Binding): string | undefined {
  const lineage = lineageOf(view, owner);
  const members = [...innerScope(owner).names.values()].flat().filter(({ kind }) => kind === "variable");
  if (holdersOf(lineage, "_generate_next_value_").length) return undefined;
  if (lineage.includes("enum.StrEnum")) return JSON.stringify(member.name.toLowerCase());
  const index = members.indexOf(member);
  if (!lineage.includes("enum.Enum") || lineage.includes("str")) return undefined;
  if (!members.slice(0, index).every((each) => isAuto(assignedValue(each)))) return undefined;
  return String(lineage.includes("enum.Flag") ? 2 ** index : index + 1);
}

function constantOf(view: View, binding: Binding | undefined, owner?: Binding): Expression | undefined {
  if (binding && /^(function|class)$/.test(binding.kind) && !owner && !unknownDecorator(view, binding))
    return definition(`${binding.kind} ${qualifiedName(view, binding)}`);
  const value = binding?.kind === "variable" && !binding.method ? assignedValue(binding) : undefined;
  if (!binding || !value) return undefined;
  const { source, name } = binding;
  if (isMutated(source.text, name) || new RegExp(`\\bglobal\\b.*\\b${name}\\b`).test(source.text)) return undefined;
  const text = owner && isAuto(value) ? autoValue(view, owner, binding) : undefined;
  if (text) return { text, resolve: () => undefined };
  const expression = toInitializer({ view, source, owner }, value);
  return typeof expression === "object" ? expression : undefined;
}

function classConstant(view: View, owner: Binding, name: string): Expression | undefined {
  const [holder] = holdersOf(lineageOf(view, owner), name);
  const [binding, another] = (holder && hasSource(holder) && ownMembers(holder).get(name)) || [];
  return holder && hasSource(holder) && !another ? constantOf(view, binding, holder) : undefined;
}

const isLocal = (method: Binding, name: string): boolean =>
  innerScope(method).names.has(name) || parametersOf(method.node).some((each) => parameterName(each) === name);

function resolve({ view, source, owner, method }: Context, at: Node, name: string): Expression | undefined {
  const [first = ""] = name.split(".");
  if (method && isLocal(method, first)) return undefined;
  const inClass = !method && owner && startOf(at) < endOf(owner.node) && innerScope(owner).names.get(first);
  if (inClass && owner && inClass.some(({ node }) => node.range().end.index <= startOf(at)))
    return name === first ? classConstant(view, owner, name) : undefined;
  const direct = soleBinding(meaningOfDotted(view, source, name));
  if (direct || name === first) return constantOf(view, direct);
  const holder = toAncestor(view, originOf(view, source, name.slice(0, name.lastIndexOf("."))));
  return holder && hasSource(holder) ? classConstant(view, holder, lastOf(name)) : undefined;
}

export function toInitializer(context: Context, node: Node): Initializer {
  let text = node.text();
  for (const comment of findKinds(node, ["comment"]).toReversed()) {
    const start = startOf(comment) - startOf(node);
    text = text.slice(0, start) + text.slice(start + comment.text().length);
  }
  // The reader of values takes `//` for a comment.
  if (findKinds(node, ["binary_operator"]).some((each) => field(each, "operator")?.text() === "//")) return "unknown";
  if (kindOf(node) === "ellipsis") return "unknown";
  return {
    text: kindOf(node) === "expression_list" ? `(${text})` : text,
    resolve: (name) => resolve(context, node, name),
  };
}

/** The parameter that an attribute takes over unchanged, as in `self.url = url`. */
export function parameterBehind(binding: Binding): Node | undefined {
  const { method } = binding;
  const name = dottedName(assignedValue(binding));
  if (!method || innerScope(method).names.has(name) || isMutated(method.node.text(), name)) return undefined;
  return parametersOf(method.node).find((each) => parameterName(each) === name && !each.text().startsWith("*"));
}

/** What a variable or attribute starts with: its one assignment where it is declared, or in `__init__`. */
export function initialValue(view: View, bindings: Binding[], owner?: Binding): Initializer {
  const early = bindings.filter(({ method }) => !method || /^__(post_)?init__$/.test(method.name));
  const [binding, another] = early.filter(({ node }) => kindOf(node) !== "assignment" || field(node, "right"));
  if (!binding) return early.length === bindings.length ? "none" : "unknown";
  const { source, method, name, conditional } = binding;
  const scope = method?.node.text() ?? source.text;
  if (another || (method && conditional) || isMutated(scope, name)) return "unknown";
  const parameter = parameterBehind(binding);
  const value = parameter ? field(parameter, "value") : assignedValue(binding);
  return value ? toInitializer({ view, source, owner, method: parameter ? undefined : method }, value) : "unknown";
}
