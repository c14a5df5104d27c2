import { excerpt } from "../../system/plain-text.js";
import type { Truth } from "../answer.js";
import { type Answer, no, unsure } from "../answer.js";
import type { Signature } from "../code/language.js";
import { ts, walk } from "./compiler.js";
import { citeNode, typeText } from "./evidence.js";
import { facesOf } from "./members.js";
import { type Describing, toParameters } from "./parameters.js";
import { membersOf } from "./same-type.js";
import { typeCheck } from "./type-check.js";
import { unresolvedIn } from "./unresolved.js";
import { unwrapped } from "./values.js";

function doubtAbout(checker: ts.TypeChecker, symbol: ts.Symbol, name: string): string | undefined {
  const node = symbol.valueDeclaration;
  const type = checker.getTypeOfSymbol(symbol);
  if (!node || !ts.isParameter(node)) return "it takes arguments that it does not name";
  if (node.dotDotDotToken && !checker.isTupleType(type)) {
    const element = checker.isArrayType(type) ? type.getNumberIndexType() : undefined;
    const untyped = !element || element.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown);
    if (untyped) return `...${symbol.name} takes any arguments`;
  }
  if (ts.isIdentifier(node.name)) return undefined;
  const names = membersOf(type).flatMap((each) => each.getProperties().map((property) => property.name));
  walk(node.name, (each) => void (ts.isIdentifier(each) && names.push(each.text)));
  names.push(...ts.getJSDocParameterTags(node).map((tag) => tag.name.getText()));
  const open = type.flags & ts.TypeFlags.Any || type.getStringIndexType();
  return names.includes(name) || open
    ? `"${name}" is no parameter, but may be a field of a destructured one`
    : undefined;
}

/** `owners` are the declarations that the target passed through, innermost first. */
function toSignature(
  compilation: Describing,
  signature: ts.Signature,
  owners: ts.Node[],
  ownEvidence: string,
): Signature {
  const { checker } = compilation;
  const { declaration } = signature;
  const node = declaration && !ts.isJSDocSignature(declaration) ? declaration : undefined;
  const inside = node?.typeParameters?.[0] ?? node?.parameters[0] ?? node;
  // The function's own type parameters come first; those of a base class come after the target's.
  const scopes = !inside ? owners : node?.typeParameters ? [inside, ...owners] : [...owners, inside];

  const parameters = signature.parameters.flatMap((symbol) => toParameters(compilation, symbol, scopes));
  const type = signature.getReturnType();
  const annotation = node && (node.type ?? ts.getJSDocReturnType(node));
  const written =
    node && (ts.isConstructorDeclaration(node) || annotation) && checker.getSignatureFromDeclaration(node);
  const typed = node?.parameters.every((parameter) => parameter.type);
  const cited = node ? citeNode(compilation, node) : ownEvidence;
  const reading = (): string =>
    excerpt(checker.signatureToString(signature, undefined, ts.TypeFormatFlags.NoTruncation), 300);
  const returns = typeCheck(compilation, { type, annotation, optional: false, scopes });
  const predicate = checker.getTypePredicateOfSignature(signature);
  function asPredicate(claimed: string): Truth {
    if (predicate?.type && claimed === `${predicate.parameterName} is ${typeText(checker, predicate.type)}`)
      return true;
    return /\sis\s/.test(claimed) ? returns(claimed) || undefined : returns(claimed);
  }
  return {
    evidence: written === signature && typed ? cited : `${cited}, which the compiler reads as ${reading()}`,
    parameters,
    returns: predicate ? Object.assign(asPredicate, { written: returns.written }) : returns,
    mayTake: (name) => signature.parameters.map((symbol) => doubtAbout(checker, symbol, name)).find(Boolean),
  };
}

/** `title` of `const Card: FC<Props> = ({ title }) => …`, whose type names the parameter otherwise. */
function namesInInitializer(declarations: ts.Declaration[]): string[] {
  const namesOf = (name: ts.BindingName): string[] =>
    ts.isIdentifier(name)
      ? [name.text]
      : name.elements.flatMap((each) => (ts.isBindingElement(each) ? namesOf(each.name) : []));
  return declarations.flatMap((node) => {
    const value = ts.hasOnlyExpressionInitializer(node) ? node.initializer && unwrapped(node.initializer) : node;
    const candidates = value && ts.isCallExpression(value) ? value.arguments : [value];
    return candidates.flatMap((each) =>
      each && ts.isFunctionLike(each) ? each.parameters.flatMap(({ name }) => namesOf(name)) : [],
    );
  });
}

export function signaturesOf(
  compilation: Describing,
  symbol: ts.Symbol,
  scopes: ts.Node[],
  evidence: string,
): Signature[] | Answer {
  const { checker } = compilation;
  const faces = facesOf(checker, symbol);
  const own = symbol.flags & ts.SymbolFlags.Value ? faces.slice(-1) : faces;
  if (own.some((type) => type.isUnion() && type.types.some((each) => each.getCallSignatures().length))) {
    return unsure(`${evidence}; it may be one of several functions`);
  }
  const calls = own.flatMap((type) => type.getCallSignatures());
  const constructs = symbol.flags & ts.SymbolFlags.Function ? [] : own.flatMap((type) => type.getConstructSignatures());
  const found = [...calls, ...constructs];
  const declarations = symbol.declarations ?? [];
  const declaresOwn = found.length > 0 && found.every(({ declaration }) => declaration);
  const unresolved = declaresOwn ? undefined : unresolvedIn(checker, declarations);
  if (unresolved) return unsure(`${evidence}; it builds on ${unresolved}, which the compiler cannot resolve`);
  if (found.length) {
    const written = namesInInitializer(declarations);
    return found.map((each) => {
      const signature = toSignature(compilation, each, scopes, evidence);
      const renamed = (name: string): string | undefined =>
        written.includes(name)
          ? `the function's code calls something "${name}", but its declared type does not`
          : undefined;
      return { ...signature, mayTake: (name) => signature.mayTake(name) ?? renamed(name) };
    });
  }
  const accessors = declarations.filter(ts.isAccessor).map((node): Signature | undefined => {
    const declared = checker.getSignatureFromDeclaration(node);
    const signature = declared && toSignature(compilation, declared, scopes, evidence);
    const typed = { type: checker.getTypeOfSymbol(symbol), annotation: node.type, optional: false, scopes };
    return signature && { ...signature, returns: ts.isGetAccessor(node) ? typeCheck(compilation, typed) : () => false };
  });
  if (accessors.length) return accessors.filter((each) => each !== undefined);
  const vague = ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Instantiable | ts.TypeFlags.Never;
  const unknown = own.some((type) => type.flags & vague || type.getProperty("apply"));
  return unknown ? unsure(`${evidence}; its signature is not known`) : no(`${evidence}; it is not a function`);
}
