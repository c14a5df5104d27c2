import { escapeRegExp } from "../../input/template.js";
import { type Answer, instead, isAnswer, no, type Truth, unsure } from "../answer.js";
import type { Entity, Initializer, Parameter } from "../code/language.js";
import { isImplied, type Slot } from "../code/named-type.js";
import { opaqueEntity } from "../code/opaque-entity.js";
import { isJavaScript, ts } from "./compiler.js";
import { fieldDefault, lacksDefault, parameterDefault } from "./defaults.js";
import { citeNode } from "./evidence.js";
import { bodyOf, flowOf } from "./option-flow.js";
import type { Compilation } from "./program.js";
import { isOptional, isRest, membersOf } from "./same-type.js";
import { annotationOf, typeCheck } from "./type-check.js";
import { unresolvedIn } from "./unresolved.js";

const { Any, Unknown, Instantiable, NonPrimitive, Object: ObjectType, Intersection } = ts.TypeFlags;

/** A compilation that can turn symbols into an entity. A parameter's fields are entities, which have parameters again. */
export interface Describing extends Compilation {
  describe(symbols: ts.Symbol[], scopes: ts.Node[]): Entity | Answer;
}

/** The elements of `...args: [id: string, force?: boolean]`, which callers see as parameters. */
function labelledElements(compilation: Compilation, type: ts.Type, scopes: ts.Node[]): Parameter[] {
  const { checker } = compilation;
  if (!checker.isTupleType(type)) return [];
  const { labeledElementDeclarations: labels, elementFlags } = (type as ts.TupleTypeReference).target;
  return checker.getTypeArguments(type as ts.TypeReference).flatMap((element, i): Parameter[] => {
    const name = labels?.[i]?.name;
    if (!name || !ts.isIdentifier(name)) return [];
    const optional = elementFlags[i] === ts.ElementFlags.Optional;
    const rest = ((elementFlags[i] ?? 0) & ts.ElementFlags.Variable) !== 0;
    const hasType = rest
      ? (): undefined => undefined
      : typeCheck(compilation, { type: element, annotation: undefined, optional, scopes });
    return [
      {
        name: name.text,
        optional,
        rest,
        hasType,
        initializer: () => "unknown",
        field: () => unsure("it is an element of a rest parameter"),
      },
    ];
  });
}

/** The same parameter where the function's code is, which for an overload is another declaration. */
function implemented(checker: ts.TypeChecker, node: ts.ParameterDeclaration): ts.ParameterDeclaration {
  const name = ts.getNameOfDeclaration(node.parent);
  const siblings = ts.isConstructorDeclaration(node.parent)
    ? node.parent.parent.members.filter(ts.isConstructorDeclaration)
    : name && checker.getSymbolAtLocation(name)?.declarations;
  const withCode = (bodyOf(node) ? [] : (siblings ?? []))
    .flatMap((each) => (ts.isFunctionLike(each) ? each.parameters : []))
    .filter(bodyOf);
  return withCode.find((each) => each.name.getText() === node.name.getText()) ?? node;
}

/** JavaScript lets callers leave out anything, so a parameter is required only if it is documented so and never tested. */
function optionalInScript(checker: ts.TypeChecker, node: ts.ParameterDeclaration): Truth {
  const [tag] = ts.getJSDocParameterTags(node);
  const body = bodyOf(node);
  const name = node.name.getText().replace(/\W/g, ".");
  if (node.initializer || tag?.isBracketed || /=\}?$/.test(tag?.typeExpression?.getText() ?? "")) return true;
  const fallback = parameterDefault(checker, node);
  if (typeof fallback === "object" && !isImplied(fallback)) return true;
  const tested = new RegExp(
    `(!|typeof |if \\()${name}\\b|\\b${name}\\s*(&&|\\|\\||\\?|[=!]=)|\\barguments\\b|\\.\\.\\.${name}\\b`,
  );
  return tag && !tested.test(body?.getText() ?? "") && !/optional|default/i.test(tag.getText()) && !/^opt/.test(name)
    ? false
    : undefined;
}

function fieldOf(
  compilation: Describing,
  symbol: ts.Symbol,
  node: ts.ParameterDeclaration,
  scopes: ts.Node[],
  name: string,
): Entity | Answer {
  const { checker } = compilation;
  const evidence = citeNode(compilation, node);
  const code = implemented(checker, node);
  const flow = flowOf(checker, code);
  const { reads, escapes } = flow;
  const [read] = reads.get(name) ?? [];
  const initializer = (): Initializer => fieldDefault(checker, flow, name);
  const variants = membersOf(checker.getTypeOfSymbol(symbol).getNonNullableType());
  // The methods of a string, an array or a function are no options.
  const records = variants.filter(
    (type) =>
      type.flags & (ObjectType | Intersection | Instantiable) &&
      !checker.isArrayLikeType(type) &&
      !type.getCallSignatures().length,
  );
  const declared = records.flatMap((type) => checker.getApparentType(type).getProperty(name) ?? []);
  const untyped = isJavaScript(node.getSourceFile()) && !annotationOf(node);
  if (declared.length && !untyped) {
    const entity = compilation.describe(declared.slice(0, 1), scopes);
    if (isAnswer(entity)) return entity;
    // Each variant of a union may give the field a type of its own.
    const hasType =
      declared.length > 1 ? (claimed: string): Truth => entity.hasType(claimed) || undefined : entity.hasType;
    return { ...entity, initializer, hasType };
  }
  const open =
    untyped ||
    variants.some((type) => type.flags & (Any | Unknown | NonPrimitive) || type.getSymbol()?.name === "Object") ||
    records.some((type) => type.getStringIndexType());
  const isRead = read !== undefined || typeof initializer() === "object";
  if (isRead && (open || isJavaScript(node.getSourceFile()))) {
    return {
      ...opaqueEntity(citeNode(compilation, read ?? node), "the function reads it, and declares no type for it"),
      initializer,
      optional: typeof initializer() === "object" || undefined,
    };
  }
  if (open && new RegExp(`\\.${escapeRegExp(name)}\\b`).test(bodyOf(code)?.getText() ?? "") && reads.size)
    return unsure(`${evidence}; the function reads "${name}", but not from this parameter itself`);
  // An untyped `name` or `callback` holds no options, whatever is done with it.
  const mayHoldOptions =
    !untyped || reads.size > 0 || /opt|conf|setting|param|arg|prop|ctx|data|^o$|^\W/i.test(node.name.getText());
  if (
    open
      ? escapes && mayHoldOptions
      : unresolvedIn(
          checker,
          [annotationOf(node) ?? [], ...records.flatMap((type) => type.getSymbol()?.declarations ?? [])].flat(),
        )
  ) {
    return unsure(`${evidence}; what fields it takes is not known`);
  }
  return no(
    `${evidence}; no field "${name}"; ${instead(name, [...reads.keys(), ...records.flatMap((type) => type.getProperties().map((each) => each.name))])}`,
  );
}

export function toParameters(compilation: Describing, symbol: ts.Symbol, scopes: ts.Node[]): Parameter[] {
  const { checker } = compilation;
  const declared = symbol.valueDeclaration;
  if (!declared) return [];
  const node = ts.isParameter(declared) ? declared : undefined;
  const type = checker.getTypeOfSymbol(symbol);
  const optional = isOptional(checker, symbol);
  const parameter: Parameter & Slot = {
    name: !node || ts.isIdentifier(node.name) ? symbol.name : "",
    optional: node && isJavaScript(node.getSourceFile()) ? optionalInScript(checker, node) : optional,
    rest: isRest(symbol),
    hasType: typeCheck(compilation, { type, annotation: annotationOf(declared), optional, scopes }),
    initializer: () => (node ? parameterDefault(checker, implemented(checker, node)) : "none"),
    lacksDefault: (value) => node !== undefined && lacksDefault(checker, implemented(checker, node), value),
    field: (name) => (node ? fieldOf(compilation, symbol, node, scopes, name) : unsure("its fields are not known")),
  };
  return [parameter, ...(isRest(symbol) ? labelledElements(compilation, type, scopes) : [])];
}
