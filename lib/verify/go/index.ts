import { dirname } from "node:path";
import type { Declaration, Import, Inert, Language, Use } from "../code/language.js";
import { endOf, field, fields, findKinds, kindOf, type Node, partsOf, startOf, treeOf } from "../code/syntax-tree.js";
import { perSource, type Region, type Source } from "../project/source.js";
import type { View } from "../project/view.js";
import { Build } from "./build.js";
import { headerOf, usualName } from "./header.js";
import { fileModule } from "./module.js";
import { declarationsOf } from "./package.js";

const FUNCTIONS = ["function_declaration", "method_declaration", "func_literal"];
const LOCALS = [
  "parameter_declaration",
  "var_spec",
  "short_var_declaration",
  "range_clause",
  "receive_statement",
  "type_switch_statement",
];

const inert = perSource((source): Inert[] =>
  findKinds(treeOf(source), ["comment", "interpreted_string_literal", "raw_string_literal", "rune_literal"]).map(
    (node) => ({
      start: startOf(node),
      end: endOf(node),
      kind: node.text().startsWith("//") ? "line" : "delimited",
    }),
  ),
);

const outline = perSource((source): Declaration[] => {
  const kinds = ["type_spec", "type_alias", "var_spec", "const_spec", "field_declaration", "method_elem"];
  const inner = findKinds(treeOf(source), kinds).flatMap((node) => {
    const owners = node.ancestors().reverse();
    const local = owners.some((each) => FUNCTIONS.includes(kindOf(each)));
    const prefix = owners.flatMap((each) => field(each, "name")?.text() ?? []);
    return fields(node, "name").map((name) => ({ path: [...prefix, name.text()], offset: startOf(name), local }));
  });
  const functions = declarationsOf(source)
    .filter(({ node }) => FUNCTIONS.includes(kindOf(node)))
    .map(({ node, name, receiver }) => ({
      path: receiver ? [receiver, name] : [name],
      offset: startOf(node),
      local: false,
    }));
  return [...functions, ...inner];
});

function dotted(node: Node | undefined): string {
  const [first, second] = partsOf(node);
  const kind = kindOf(node);
  if (kind === "selector_expression" || kind === "qualified_type") return `${dotted(first)}.${second?.text()}`;
  if (kind === "parenthesized_expression" || kind === "generic_type") return dotted(first);
  return kind.endsWith("identifier") ? (node?.text() ?? "") : "";
}

const localsOfFunctions = perSource(() => new Map<number, string[]>());

/** Whether the function around a node declares the name anywhere. */
function isLocal(source: Source, node: Node, name: string): boolean {
  const owner = node.ancestors().findLast((each) => FUNCTIONS.includes(kindOf(each)));
  if (!owner) return false;
  const locals =
    localsOfFunctions(source).get(owner.id()) ??
    findKinds(owner, LOCALS)
      .flatMap((each) => [...fields(each, "name"), ...partsOf(field(each, "left") ?? field(each, "alias"))])
      .map((each) => each.text());
  localsOfFunctions(source).set(owner.id(), locals);
  return locals.includes(name);
}

const shadows = (source: Source, callee: Node): boolean =>
  declarationsOf(source).some(({ name, receiver }) => name === callee.text() && !receiver) &&
  isLocal(source, callee, callee.text());

function uses(_: View, { source, start, end }: Region): Use[] | undefined {
  const within = (kinds: string[]): Node[] =>
    findKinds(treeOf(source), kinds).filter((node) => startOf(node) >= start && startOf(node) < end);
  const toUse = (node: Node, called: boolean): Use => {
    const name = dotted(node);
    const [first = "", ...rest] = name.split(".");
    const imported = headerOf(source).imports.find(({ alias, path }) => (alias ?? usualName(path)) === first);
    const path = called && rest.length && imported && !isLocal(source, node, first) ? imported.path : undefined;
    const names = name ? [name, ...(path ? [[usualName(path), ...rest].join(".")] : [])] : [];
    return { offset: startOf(field(node, "field") ?? node), names, called, shadows: called && shadows(source, node) };
  };
  // The parser cannot tell `f[T](x)` from a conversion to a generic type, nor from a call of an element.
  const callees = within(["call_expression", "type_conversion_expression"])
    .flatMap((node) => field(node, "function") ?? field(node, "type") ?? [])
    .filter(
      (node) =>
        !/^(func_literal|(slice|array|map|pointer|channel|interface|function|parenthesized)_type)$/.test(kindOf(node)),
    )
    .filter((node) => !/^\(\s*\*/.test(node.text()));
  if (callees.length === 0 && !within(FUNCTIONS).some((node) => field(node, "body"))) return undefined;
  const notAValue = /^(selector_expression|call_expression|\w+_declaration|(var|const)_spec)$/;
  const values = within(["identifier", "selector_expression"]).filter((node) => !notAValue.test(kindOf(node.parent())));
  return [...callees.map((node) => toUse(node, true)), ...values.map((node) => toUse(node, false))];
}

function imports(source: Source): Import[] {
  const selectors = findKinds(treeOf(source), ["qualified_type", "selector_expression"]).map((node) =>
    dotted(node).split("."),
  );
  return headerOf(source).imports.map(({ path, alias, offset }) => {
    const local = alias ?? usualName(path);
    const taken = selectors.flatMap(([first, name]) => (first === local && name) || []);
    return { offset, module: path, names: [...new Set([usualName(path), local === "." ? "*" : local, ...taken])] };
  });
}

/** Go, through ast-grep: declarations as written, across the files of a package and the packages that it imports. */
export const go: Language = {
  module: (view, source) => fileModule(new Build(view, dirname(source.path)), source),
  inert,
  outline,
  uses,
  imports: perSource(imports),
};
