import type { Declaration, Import, Inert } from "../code/language.js";
import { perSource } from "../project/source.js";
import { ts, walk } from "./compiler.js";
import { requireSyntax } from "./evidence.js";
import { assignmentOf } from "./values.js";
import { isTopLevel } from "./wrappers.js";

/** A file on its own, for what needs no types. */
const parse = perSource((source) => {
  const file = ts.createSourceFile(source.path, source.text, ts.ScriptTarget.Latest, true);
  requireSyntax(file, source);
  return file;
});

export const inertOf = perSource((source): Inert[] => {
  const literals: Inert[] = [];
  walk(parse(source), (node) => {
    if (ts.isJsxText(node)) literals.push({ start: node.pos, end: node.end, kind: "markup" });
    else if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node) || ts.isRegularExpressionLiteral(node)) {
      literals.push({ start: node.getStart(), end: node.end, kind: "delimited" });
    }
  });
  // Between literals, whatever looks like a comment is one.
  const comments = [...literals, { start: source.text.length }].flatMap(({ start: to }, i) => {
    const from = literals[i - 1]?.end ?? 0;
    return [...source.text.slice(from, to).matchAll(/\/\*[\s\S]*?\*\/|(?:\/\/|^#!).*/g)].map(
      ({ 0: text, index }): Inert => ({
        start: from + index,
        end: from + index + text.length,
        kind: text.startsWith("/*") ? "delimited" : "line",
      }),
    );
  });
  return [...literals, ...comments];
});

/** The module of `require("x")` or `import("x")`. */
function requiredBy(node: ts.Node | undefined): string | undefined {
  const [first] =
    node && ts.isCallExpression(node) && /^(require|import)$/.test(node.expression.getText()) ? node.arguments : [];
  return first && ts.isStringLiteralLike(first) ? first.text : undefined;
}

export const importsOf = perSource((source): Import[] => {
  const imports: Import[] = [];
  const add = (node: ts.Node, module: string, naming: ts.Node | undefined): void => {
    const names: string[] = [];
    if (naming) walk(naming, (each) => void (ts.isIdentifier(each) && names.push(each.text)));
    imports.push({ offset: node.getStart(), module, names });
  };
  walk(parse(source), (node) => {
    const required = requiredBy(node);
    if (required !== undefined) {
      const holder = ts.findAncestor(
        node.parent,
        (each) => !ts.isPropertyAccessExpression(each) && !ts.isAwaitExpression(each),
      );
      add(node, required, holder && ts.isVariableDeclaration(holder) ? holder : undefined);
    } else if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference)) {
      add(node, node.moduleReference.expression.getText().slice(1, -1), node.name);
    } else if ((ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) && node.moduleSpecifier) {
      add(node, node.moduleSpecifier.getText().slice(1, -1), node);
      if (ts.isExportDeclaration(node) && !node.exportClause) imports.at(-1)?.names.push("*");
    }
  });
  return imports;
});

const DECLARES = [
  ts.isFunctionDeclaration,
  ts.isFunctionExpression,
  ts.isClassLike,
  ts.isClassElement,
  ts.isTypeElement,
  ts.isInterfaceDeclaration,
  ts.isTypeAliasDeclaration,
  ts.isEnumDeclaration,
  ts.isEnumMember,
  ts.isModuleDeclaration,
  ts.isVariableDeclaration,
  ts.isBindingElement,
  ts.isPropertyAssignment,
];

function nameOf(node: ts.Node): string | undefined {
  if (ts.isConstructorDeclaration(node)) return "constructor";
  const name = DECLARES.some((is) => is(node)) ? (node as ts.NamedDeclaration).name : undefined;
  return name && (ts.isMemberName(name) || ts.isStringLiteral(name)) ? name.text : undefined;
}

const hides = (node: ts.Node): boolean =>
  ts.isFunctionLike(node) ||
  ts.isBlock(node) ||
  ts.isCallLikeExpression(node) ||
  (ts.isModuleDeclaration(node) && (ts.isStringLiteral(node.name) || node.name.text === "global"));

/** `["res", "send"]` of `res.send = …` or `Res.prototype.send = …` at the top level, and `["send"]` of `exports.send = …`. */
function assignedPath(node: ts.Node): string[] | undefined {
  const left = assignmentOf(node)?.left;
  const statement = left && ts.findAncestor(node, (each) => !ts.isBinaryExpression(each));
  if (!left || !statement || !isTopLevel(statement.parent) || !/^[\w$]+(\.[\w$]+)+$/.test(left.getText()))
    return undefined;
  const path = left
    .getText()
    .replace(/^(module\.)?exports\.?|\.prototype\b/g, "")
    .split(".");
  return path[0] && !left.getText().endsWith(".prototype") ? path : undefined;
}

/** The file, or the body of the innermost wrapper around a node. */
const topLevelOf = (node: ts.Node): ts.Node => ts.findAncestor(node, isTopLevel) ?? node.getSourceFile();

export const outlineOf = perSource((source): Declaration[] => {
  const found: (Declaration & { top: ts.Node })[] = [];
  /** The top levels that declare each name. */
  const homes = new Map<string | undefined, Set<ts.Node>>();
  walk(parse(source), (node) => {
    if (ts.isParameter(node) || (ts.isVariableDeclaration(node) && requiredBy(node.initializer))) return false;
    const assigned = assignedPath(node);
    if (assigned) found.push({ path: assigned, offset: node.getStart(), local: false, top: topLevelOf(node) });
    if (nameOf(node) === undefined || (ts.isFunctionExpression(node) && assignedPath(node.parent))) return true;
    const path: string[] = [];
    const top = topLevelOf(node);
    const isWhole = assignmentOf(node.parent)?.left.getText() === "module.exports";
    let local = (ts.isFunctionExpression(node) || ts.isClassExpression(node)) && !isWhole;
    for (let each = node; each !== top; each = each.parent) {
      path.unshift(...[nameOf(each) ?? []].flat());
      local ||= each !== node && hides(each);
      // The keys of an object that a wrapper returns or assigns are no names of its own.
      local ||=
        !ts.isSourceFile(top) && ts.isObjectLiteralExpression(each) && !ts.findAncestor(each, ts.isVariableDeclaration);
    }
    found.push({ path, offset: ((node as ts.NamedDeclaration).name ?? node).getStart(), local, top });
    if (!local) homes.set(path[0], (homes.get(path[0]) ?? new Set()).add(top));
    return true;
  });
  // A wrapper's name stands for the file's only if nothing else there is called so.
  return found.map(({ top, ...each }) => {
    const home = homes.get(each.path[0]);
    return ts.isSourceFile(top) || (home?.size === 1 && home.has(top)) ? each : { ...each, local: true };
  });
});
