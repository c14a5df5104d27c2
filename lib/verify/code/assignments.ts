// Where code gives a value to a variable, a field or a key.
import type { Region } from "../project/source.js";
import { type Grammar, grammarOf } from "./language.js";
import { endOf, field, fields, findKinds, kindOf, type Node, partsOf, startOf, treeOf } from "./syntax-tree.js";

export interface Assignment {
  /** As it is written on the left, with a key as a last part: `this.size`, `headers.Accept`. */
  name: string;
  /** Nothing where the code does not spell it out, as in `a, b = pair()`. */
  value: string | undefined;
  offset: number;
}

const SCRIPT = ["assignment_expression", "augmented_assignment_expression", "variable_declarator", "pair"];
const KINDS: Partial<Record<Grammar, string[]>> = {
  python: ["assignment", "keyword_argument", "pair"],
  go: ["assignment_statement", "short_var_declaration", "var_spec", "const_spec", "keyed_element"],
};

const itemsOf = (node: Node | undefined): Node[] =>
  /^(expression_list|pattern_list)$/.test(kindOf(node)) ? partsOf(node) : node ? [node] : [];

function sidesOf(node: Node): [names: Node[], value: Node | undefined] {
  if (kindOf(node) === "keyed_element") return [partsOf(node).slice(0, 1), partsOf(node)[1]];
  const left = field(node, "left") ?? field(node, "key");
  const names = left ? itemsOf(left) : fields(node, "name");
  return [names, field(node, "right") ?? field(node, "value")];
}

function assignmentsOf(node: Node): Assignment[] {
  const [names, right] = sidesOf(node);
  const isPlain = /^(=|:=|)$/.test(field(node, "operator")?.text() ?? "");
  const values = names.length > 1 ? itemsOf(right) : [right];
  const textOf = (value: Node | undefined): string | undefined =>
    kindOf(value) === "expression_list" && partsOf(value).length > 1 ? `(${value?.text()})` : value?.text();
  return names.map((name, i) => ({
    name: name
      .text()
      .replace(/\[(["'])(.*)\1\]$/, ".$2")
      .replace(/^(["'])(.*)\1$/, "$2"),
    value: isPlain && values.length === names.length ? textOf(values[i]) : undefined,
    offset: startOf(name),
  }));
}

/** Nothing for a file that no parser reads. */
export function assignmentsIn({ source, start, end }: Region): Assignment[] | undefined {
  const grammar = grammarOf(source.path);
  return (
    grammar &&
    findKinds(treeOf(source), KINDS[grammar] ?? SCRIPT)
      .filter((node) => endOf(node) > start && startOf(node) < end)
      .flatMap(assignmentsOf)
      .filter(({ offset }) => offset >= start && offset < end)
  );
}
