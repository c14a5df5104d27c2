// What can be said of a CommonJS file whose exports the compiler does not list in full.
import { escapeRegExp } from "../../input/template.js";
import { isJavaScript, ts, walk } from "./compiler.js";
import { admits } from "./computed-names.js";
import type { Compilation } from "./program.js";
import { operatorOf, referencesTo } from "./references.js";
import { isUnheardOf, type Write, writesIn } from "./script-members.js";
import { assignmentOf } from "./values.js";
import { isTopLevel } from "./wrappers.js";

const isRequire = (node: ts.Node): node is ts.CallExpression & { required: true } =>
  ts.isCallExpression(node) && node.expression.getText() === "require";

/** Whether a file requires a module that is not among the program's files. */
export function requiresUnread(checker: ts.TypeChecker, file: ts.SourceFile): boolean {
  let found = false;
  walk(file, (node) => {
    const [specifier] = isRequire(node) ? node.arguments : [];
    found ||=
      specifier !== undefined && !/\.json["']$/.test(specifier.getText()) && !checker.getSymbolAtLocation(specifier);
  });
  return found;
}

/** The project's script that `require("./a")` loads. */
export function requiredScript(checker: ts.TypeChecker, node: ts.Node): ts.Symbol | undefined {
  const [specifier] = isRequire(node) ? node.arguments : [];
  const module = specifier && /^["']\./.test(specifier.getText()) ? checker.getSymbolAtLocation(specifier) : undefined;
  const file = module?.declarations?.find(ts.isSourceFile);
  return file && isJavaScript(file) && !ts.isExternalModule(file) ? module : undefined;
}

/** Whether a computed write gives a variable of the file's own making, in code that lists no other object's keys. */
function isHomeMade(checker: ts.TypeChecker, { node, value }: Write): boolean {
  const variable = value && checker.getSymbolAtLocation(value)?.valueDeclaration;
  const statement = ts.findAncestor(node, ({ parent }) => isTopLevel(parent)) ?? node;
  return (
    variable !== undefined &&
    ts.isVariableDeclaration(variable) &&
    !variable.getText().includes("[") &&
    !/\bfor\s*\(.* in |\b(keys|entries|getOwnPropertyNames|require)\(/.test(statement.getText())
  );
}

/** Whether a file may export the members of an object that it gets from elsewhere. */
function borrowsExports(checker: ts.TypeChecker, file: ts.SourceFile): boolean {
  const ownFunction = (node: ts.Node): ts.FunctionDeclaration | undefined =>
    checker
      .getSymbolAtLocation(node)
      ?.declarations?.filter(ts.isFunctionDeclaration)
      .find((each) => each.getSourceFile() === file);
  /** What the exports are called in the file. The list grows while it is walked. */
  const names = new Set(["exports", "module.exports"]);
  let found = false;
  for (const name of names) {
    walk(file, (node) => {
      if (!(ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) || node.getText() !== name) return;
      const { parent } = node;
      const assignment = assignmentOf(parent);
      if (assignment?.left === node && ownFunction(assignment.right)) names.add(assignment.right.getText());
      else if (ts.isCallExpression(parent) && parent.expression !== node) {
        const parameter = ownFunction(parent.expression)?.parameters[parent.arguments.indexOf(node)];
        if (parameter) names.add(parameter.name.getText());
        else found ||= parent.expression.getText() !== "Error.captureStackTrace";
      } else if (assignment) found ||= assignment.left === node || !names.has(assignment.left.getText());
      else
        found ||= ts.isVariableDeclaration(parent) || ts.isConditionalExpression(parent) || operatorOf(parent) === "||";
    });
  }
  const isCopy = (write: Write): boolean =>
    write.name === undefined && names.has(write.owner) && !isHomeMade(checker, write);
  return found || writesIn(checker, file).some(isCopy) || /\bmodule\b(?!\.exports)\s*[,)[]/.test(file.text);
}

const mayBeComposed = (checker: ts.TypeChecker, file: ts.SourceFile, name: string): boolean =>
  writesIn(checker, file).some((each) => each.name === name || (each.names && admits(each.names, name)));

/** A name such as `makeError` that stands nowhere is no function of a file that exports only what it makes itself. */
export const isInvented = (compilation: Compilation, file: ts.SourceFile, name: string): boolean =>
  isJavaScript(file) &&
  !ts.isExternalModule(file) &&
  /^[a-z]/.test(name) &&
  isUnheardOf(compilation, name) &&
  !mayBeComposed(compilation.checker, file, name) &&
  !borrowsExports(compilation.checker, file);

/** Whether a file's function is only ever called, and nothing else that the file may export is called so. */
export function staysPrivate({ checker, program }: Compilation, symbol: ts.Symbol): boolean {
  const node = symbol.valueDeclaration;
  const name = node && ts.getNameOfDeclaration(node);
  if (!node || !name || !ts.isIdentifier(name)) return false;
  const file = node.getSourceFile();
  if (!isJavaScript(file) || ts.isExternalModule(file) || mayBeComposed(checker, file, name.text)) return false;
  const word = escapeRegExp(name.text);
  const isCalled = (use: ts.Node): boolean => ts.isCallExpression(use.parent) && use.parent.expression === use;
  const uses = referencesTo(checker, name, file);
  let isElsewhere = false;
  walk(file, (each) => {
    const isNamed = (ts.isIdentifier(each) || ts.isStringLiteralLike(each)) && each.text === name.text;
    isElsewhere ||= isNamed && each !== name && !uses.some((use) => use === each);
  });
  if (isElsewhere || !uses.every(isCalled) || /^[A-Z]/.test(name.text)) return false;
  if (!borrowsExports(checker, file)) return true;
  // `date.getDate()` calls a method, and makes none.
  const mentions = ({ text }: ts.SourceFile): boolean =>
    new RegExp(`(?<![\\w$])(?<!\\.(?=${word}\\())${word}(?![\\w$])`).test(text);
  // A module that is not read may well export a `parse` of its own.
  return (
    (/[a-z][A-Z_]/.test(name.text) || !requiresUnread(checker, file)) &&
    !program
      .getSourceFiles()
      .some((other) => other !== file && !program.isSourceFileDefaultLibrary(other) && mentions(other))
  );
}
