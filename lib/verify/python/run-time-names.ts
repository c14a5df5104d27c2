import { escapeRegExp } from "../../input/template.js";
import { field, kindOf, type Node, partsOf } from "../code/syntax-tree.js";
import { perSource, type Source } from "../project/source.js";
import { type Binding, moduleScope, parameterName } from "./scope.js";
import { parametersOf, statementsOf } from "./syntax.js";

const STRING = `(?:"[^"]*"|'[^']*')`;

/** Whether a `__getattr__` may answer to a name. One that compares the name with literals, and then raises, is closed. */
export function mayServe({ node, kind }: Binding, name: string): boolean {
  const asked = parametersOf(node).at(-1);
  if (kind !== "function" || !asked || new RegExp(`["']${escapeRegExp(name)}["']`).test(node.text())) return true;
  const comparison = new RegExp(
    `^${parameterName(asked)}\\s*(==\\s*${STRING}|in\\s*[({[](\\s*${STRING}\\s*,?)+\\s*[)}\\]])$`,
  );
  const isForOthers = (branch: Node): boolean => comparison.test(field(branch, "condition")?.text() ?? "");
  /** The first thing that runs for a name which no branch asks for. */
  const firstRun = (statements: Node[]): Node | undefined =>
    statements
      .filter((each) => !/^(import|global)/.test(kindOf(each)))
      .flatMap((each) => [each, ...partsOf(each).filter((part) => /^el(if|se)_clause$/.test(kindOf(part)))])
      .filter((each) => !/^(el)?if_/.test(kindOf(each)) || !isForOthers(each))
      .map((each) => (kindOf(each) === "else_clause" ? firstRun(partsOf(field(each, "body"))) : each))
      .find(Boolean);
  return kindOf(firstRun(statementsOf(node))) !== "raise_statement";
}

const writesGlobals = perSource(({ text }) =>
  /(?<!\b(list|sorted|set)\(|\bin )\bglobals\(\)(?!\s*\.(get|items|keys|values|copy)\b)|(?<![\w.])exec\(|\bsys\.modules\[(?![a-z]\w*\] =)|\bsys\.modules\.get\(__name__|\b(locals|vars)\(\)(\.update|\[[^\n]*\]\s*=[^=])|\._convert_\(|\bglobal_enum\b/.test(
    text,
  ),
);

/** Whether a module's `__getattr__`, a `global` statement or a `:=` may supply the name. */
export function mayGetLater(source: Source, name: string): boolean {
  const word = escapeRegExp(name);
  return (
    new RegExp(`\\bglobal\\b.*\\b${word}\\b|\\b${word}\\s*:=`).test(source.text) ||
    (moduleScope(source).names.get("__getattr__") ?? []).some((each) => mayServe(each, name))
  );
}

/** Whether a module may get a name that it does not declare. */
export const mayGetName = (source: Source, name: string): boolean =>
  /^__(name|file|doc|path|package|spec|loader|dict|cached|builtins)__$/.test(name) ||
  writesGlobals(source) ||
  mayGetLater(source, name);

/** Whether code in `text` may change a variable's value, or what it contains, other than by a plain assignment. */
export function isMutated(text: string, variable: string): boolean {
  const change = String.raw`\s*([-+*/|&%^]|<<|>>)=|\[.*\]\s*[-+|]?=(?!=)|\.(append|extend|insert|add|update|setdefault|pop|remove|discard|clear|sort)\(`;
  return new RegExp(`(?<!\\w)${escapeRegExp(variable)}(${change})`).test(text);
}
