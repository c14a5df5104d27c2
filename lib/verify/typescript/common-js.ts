// How a CommonJS file fills and replaces its exports.
import { isJavaScript, ts, walk } from "./compiler.js";
import { referencesTo } from "./references.js";
import { requiredScript } from "./script-exports.js";
import { type Write, writesIn } from "./script-members.js";

export const EXPORTS = /^(module\.)?exports$/;

const isModuleExports = (node: ts.Node): boolean =>
  (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) &&
  /^module(\.exports|\[["']exports["']\])$/.test(node.getText());

const isAssigned = (node: ts.Node): node is ts.Node & { parent: ts.BinaryExpression } =>
  ts.isBinaryExpression(node.parent) &&
  node.parent.left === node &&
  node.parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;

const hasOnlyNames = (node: ts.Node): boolean =>
  ts.isObjectLiteralExpression(node) && node.properties.every(({ name }) => name && !ts.isComputedPropertyName(name));

interface CommonJs {
  /** Each `module.exports = …`. */
  replacements: ts.BinaryExpression[];
  /** The exports object is handed to other code. */
  escapes: boolean;
}

const commonJsFiles = new WeakMap<ts.SourceFile, CommonJs>();

export function commonJsOf(file: ts.SourceFile): CommonJs {
  const known = commonJsFiles.get(file);
  if (known) return known;
  const found: CommonJs = { replacements: [], escapes: false };
  commonJsFiles.set(file, found);
  walk(file, (node) => {
    const { parent } = node;
    const bare = ts.isIdentifier(node) && node.text === "exports" && (parent as ts.NamedDeclaration).name !== node;
    if (!bare && !isModuleExports(node)) return;
    const named = ts.isElementAccessExpression(parent) || ts.isPropertyAccessExpression(parent);
    const defines = ts.isCallExpression(parent) && parent.expression.getText() === "Object.defineProperty";
    const definesByName = defines && parent.arguments[1] && ts.isStringLiteralLike(parent.arguments[1]);
    const isFilled =
      ts.isCallExpression(parent) &&
      parent.expression.getText() === "Object.assign" &&
      parent.arguments.slice(1).every(hasOnlyNames);
    if (!isAssigned(node)) found.escapes ||= !named && !definesByName && !isFilled;
    else if (!bare) found.replacements.push(node.parent);
  });
  return found;
}

export const rebinds = (node: ts.Node): boolean =>
  ts.isFunctionLike(node) && node.parameters.some(({ name }) => /^(exports|module)$/.test(name.getText()));

/** The scripts of `module.exports = { ...require("./a") }`. */
export function spreadScripts(checker: ts.TypeChecker, file: ts.SourceFile): ts.Symbol[] {
  const [replacement, second] = isJavaScript(file) ? commonJsOf(file).replacements : [];
  const parts =
    replacement && !second && ts.isObjectLiteralExpression(replacement.right) ? replacement.right.properties : [];
  return parts.flatMap((part) => (ts.isSpreadAssignment(part) && requiredScript(checker, part.expression)) || []);
}

/** An export that the compiler misses: by `Object.assign(exports, { … })`, a loop over a list, or `api.a = …` with `module.exports = api`. */
export function writtenExport(checker: ts.TypeChecker, file: ts.SourceFile, name: string): Write | undefined {
  const [replacement, second] = commonJsOf(file).replacements;
  const whole = replacement?.right;
  const isKept = whole && ts.isIdentifier(whole) && !referencesTo(checker, whole, file).some(isAssigned);
  const isExported = ({ owner, node }: Write): boolean => {
    const statement = ts.findAncestor(node, ts.isExpressionStatement);
    if (isKept && owner === whole.text)
      return statement?.parent === file && statement.expression === node && !node.getText().includes(".prototype.");
    const isLooped = ts.isBinaryExpression(node) && ts.isElementAccessExpression(node.left);
    const isLive = !replacement || (owner !== "exports" && node.pos > replacement.pos);
    return (
      EXPORTS.test(owner) && (ts.isObjectLiteralElement(node) || isLooped) && isLive && !ts.findAncestor(node, rebinds)
    );
  };
  return writesIn(checker, file).find((each) => each.name === name && !each.guessed && !second && isExported(each));
}
