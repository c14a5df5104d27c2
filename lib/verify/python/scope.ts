import { field, fields, kindOf, type Node, partsOf, treeOf } from "../code/syntax-tree.js";
import { perSource, type Source } from "../project/source.js";

/** One statement that gives a name a meaning. */
export interface Binding {
  source: Source;
  node: Node;
  kind: "function" | "class" | "variable" | "import" | "deleted";
  /** It stands under an `if`, a `try` or a loop, so it may not run. */
  conditional: boolean;
  /** The last part of each decorator's name. */
  decorators: string[];
  /** `from module import name`, or `import module`. */
  imported?: { module: string; name?: string };
  /** The name that it binds. */
  name: string;
  /** For an attribute of an instance, the method that assigns it. */
  method?: Binding;
}

export interface Scope {
  names: Map<string, Binding[]>;
  /** Each `from module import *`. */
  stars: { module: string; node: Node }[];
}

const COMPOUND =
  /^(block|(if|try|with|for|while|match)_statement|(elif|else|except|except_group|finally|case)_clause)$/;
const UNPACKING =
  /^(pattern_list|tuple_pattern|list_pattern|list_splat_pattern|expression_list|tuple|as_pattern_target)$/;

/** The single targets of `a, (b, *c)`. */
export const targetsOf = (node: Node | undefined): Node[] =>
  !node ? [] : UNPACKING.test(kindOf(node)) ? partsOf(node).flatMap(targetsOf) : [node];

export const parameterName = (node: Node): string => /[^\s*:=]+/.exec(node.text())?.[0] ?? "";

const decoratorName = (decorator: Node): string => /([\w]+)\s*(\(|#|$)/.exec(decorator.text())?.[1] ?? "";

/** The names that the statements of a module or a class body bind, in order. */
export function scopeOf(source: Source, body: Node): Scope {
  const scope: Scope = { names: new Map(), stars: [] };

  function visit(node: Node, conditional: boolean, decorators: string[] = []): void {
    const bind = (name: string | undefined, kind: Binding["kind"], imported?: Binding["imported"]): void => {
      if (!name) return;
      const binding = { source, node, kind, conditional, decorators, imported, name };
      scope.names.set(name, [...(scope.names.get(name) ?? []), binding]);
    };
    const bindTargets = (targets: Node | undefined, kind: Binding["kind"]): void => {
      for (const target of targetsOf(targets)) if (kindOf(target) === "identifier") bind(target.text(), kind);
    };
    const kind = kindOf(node);
    if (kind === "function_definition" || kind === "class_definition") {
      bind(field(node, "name")?.text(), kind === "class_definition" ? "class" : "function");
    } else if (kind === "decorated_definition") {
      const parts = partsOf(node);
      for (const definition of parts.splice(-1)) visit(definition, conditional, parts.map(decoratorName));
    } else if (kind === "expression_statement") {
      for (const part of partsOf(node)) visit(part, conditional);
    } else if (kind === "assignment") {
      bindTargets(field(node, "left"), "variable");
      for (const chained of fields(node, "right")) visit(chained, conditional);
    } else if (kind === "type_alias_statement") {
      bind(/^\w+/.exec(partsOf(node)[0]?.text() ?? "")?.[0], "variable");
    } else if (kind === "delete_statement") {
      bindTargets(partsOf(node)[0], "deleted");
    } else if (kind === "import_statement" || kind === "import_from_statement") {
      const from = field(node, "module_name")?.text();
      if (from && partsOf(node).some((part) => kindOf(part) === "wildcard_import"))
        scope.stars.push({ module: from, node });
      for (const item of fields(node, "name")) {
        const [name, alias] = [(field(item, "name") ?? item).text(), field(item, "alias")?.text()];
        const [top = name] = name.split(".");
        bind(alias ?? top, "import", from ? { module: from, name } : { module: alias ? name : top });
      }
    } else if (COMPOUND.test(kind)) {
      if (kind === "for_statement") bindTargets(field(node, "left"), "variable");
      for (const part of partsOf(node)) visit(part, true);
    } else if (kind === "with_clause") {
      for (const target of node.findAll({ rule: { kind: "as_pattern_target" } })) bindTargets(target, "variable");
    }
  }

  for (const statement of partsOf(body)) visit(statement, false);
  return scope;
}

/** Computes something once for each binding. It must depend on the binding's own file alone. */
export function perBinding<T>(compute: (binding: Binding) => T): (binding: Binding) => T {
  const known = new WeakMap<Binding, { value: T }>();
  return (binding) => {
    const entry = known.get(binding) ?? { value: compute(binding) };
    known.set(binding, entry);
    return entry.value;
  };
}

/** The names that the body of a class or function binds. */
export const innerScope = perBinding(({ source, node }) => scopeOf(source, field(node, "body") ?? node));

export const moduleScope = perSource((source) => scopeOf(source, treeOf(source)));

export const isOverload = ({ decorators }: Binding): boolean => decorators.includes("overload");

/** The bindings that may be in force at the end: the last one that surely runs, and those after it. */
export function live(all: Binding[]): Binding[] {
  const bindings = all.filter(({ decorators }) => !decorators.some((name) => name === "setter" || name === "deleter"));
  if (bindings.length === 0) return all;
  const last = bindings.slice(
    Math.max(
      0,
      bindings.findLastIndex(({ conditional }) => !conditional),
    ),
  );
  // `Point = frozen(Point)` keeps much of the definition, and what it changes is not known.
  const [first] = last;
  const isWrapped = first?.kind === "variable" && field(first.node, "right")?.text().includes(`(${first.name}`);
  if (isWrapped && bindings.some(({ kind }) => kind === "class")) return bindings;
  const overloads = bindings.filter(isOverload);
  if (overloads.length && last.every(({ kind }) => kind === "function"))
    return [...overloads, ...last.filter((each) => !isOverload(each))];
  // An annotation holds for every later assignment.
  return bindings.every(({ kind }) => kind === "variable") ? bindings : last;
}
