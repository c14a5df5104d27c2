import type { Truth } from "../answer.js";
import type { Decorator, Trait } from "../code/language.js";
import { isJavaScript, isReadonly, ts } from "./compiler.js";
import { aliasesOf, dotted } from "./uses.js";
import { givenValue } from "./values.js";

const { Class, Interface, Enum, TypeAlias, Value, Method, Property, Accessor, GetAccessor, Variable, EnumMember } =
  ts.SymbolFlags;
const { Async, Static, Abstract, Private, Protected } = ts.ModifierFlags;

/** Whether a symbol is of a kind. `nodes` are the declarations that hold its code. */
export function hasTrait(checker: ts.TypeChecker, symbol: ts.Symbol, nodes: ts.Declaration[], trait: Trait): Truth {
  const { flags, name } = symbol;
  const [first] = nodes;
  if (!first) return undefined;
  const type = flags & Value ? checker.getTypeOfSymbol(symbol).getNonNullableType() : undefined;
  const calls = type?.getCallSignatures() ?? [];
  const vague =
    type !== undefined &&
    (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Never)
      ? true
      : type.isUnion() && !calls.length && type.types.some((each) => each.getCallSignatures().length));
  const values = nodes.map((node) => givenValue(node) ?? node);
  const code = [...values, ...calls.flatMap(({ declaration }) => declaration ?? [])].find(
    (node): node is ts.FunctionLikeDeclaration => ts.isFunctionLike(node) && "body" in node && node.body !== undefined,
  );
  const modified = (modifier: ts.ModifierFlags): boolean =>
    nodes.some((node) => ts.getCombinedModifierFlags(node) & modifier);
  const inScript = isJavaScript(first.getSourceFile());
  const isMember = (flags & (Method | Property | Accessor)) !== 0;
  const inClass = nodes.some((node) => ts.isClassElement(node) || ts.isParameter(node));
  const isClass = values.some(ts.isClassLike);
  const isConst = nodes.some((node) => ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const);
  const isPrivate = modified(Private) || name.startsWith("#");
  /** False, unless it is so in a looser sense. */
  const unless = (loosely: unknown): Truth => (loosely || vague ? undefined : false);

  switch (trait) {
    case "class":
      return (
        isClass ||
        unless(
          flags & Class || type?.getConstructSignatures().length || (inScript && calls.length && /^[A-Z]/.test(name)),
        )
      );
    case "interface":
      return (flags & Interface) !== 0;
    case "struct":
      return undefined;
    case "enum":
      return (flags & Enum) !== 0;
    case "type":
      return (flags & TypeAlias) !== 0 || unless(flags & (Class | Interface | Enum));
    case "function":
      return isClass ? false : calls.length > 0 || unless(flags & (TypeAlias | Interface));
    case "method":
      return flags & Accessor || isClass
        ? false
        : (flags & Method) !== 0 || (isMember && calls.length > 0 && code !== undefined) || unless(calls.length);
    case "property":
      return flags & Method
        ? false
        : (isMember && calls.length === 0 && !vague) ||
            (flags & Accessor) !== 0 ||
            unless(isMember || flags & Variable);
    case "getter":
      return (
        (flags & GetAccessor) !== 0 ||
        unless(nodes.some(ts.isCallExpression) || (!inClass && !inScript && flags & Property))
      );
    case "constant":
      return (
        isConst || (flags & EnumMember) !== 0 || unless(isMember || (flags & Variable && /^[A-Z_\d]+$/.test(name)))
      );
    case "variable":
      return flags & Variable ? !isConst || undefined : unless(isMember);
    case "async": {
      if (code && ts.getCombinedModifierFlags(code) & Async) return true;
      // A function that takes a callback is asynchronous in the older sense.
      if (/^(cb|callback|done)$/.test(code?.parameters.at(-1)?.name.getText() ?? "")) return undefined;
      const promised = calls
        .map((each) => each.getReturnType())
        .flatMap((each) => (each.isUnion() ? each.types : [each]));
      return unless(
        promised.some(
          (each) =>
            each.getProperty("then") ||
            (each.flags & ts.TypeFlags.Any && (!code || /\bPromise\b|\.then\(/.test(code.getText()))),
        ),
      );
    }
    case "generator":
      return code ? code.asteriskToken !== undefined : unless(calls.length);
    case "static":
      return inClass
        ? modified(Static)
        : /\.prototype\.|^this\./.test(first.parent.getText().split("=", 1)[0] ?? "")
          ? false
          : /^[A-Z]\w*[a-z]\w*\.\w+ = function/.test(first.parent.getText()) || undefined;
    case "abstract":
      return modified(Abstract) || unless(inScript || flags & Interface || ts.isTypeElement(first));
    case "readonly":
      return isReadonly(symbol) || (flags & Accessor) === GetAccessor || unless(isConst || inScript || !isMember);
    case "private":
      return isPrivate || unless(!isMember || (!modified(Protected) && name.startsWith("_")));
    case "protected":
      return modified(Protected);
    case "public":
      return isPrivate || modified(Protected) ? false : (isMember && !name.startsWith("_")) || undefined;
    case "deprecated":
      return (
        nodes.some((node) => ts.getJSDocDeprecatedTag(node)) ||
        unless(nodes.some((node) => /deprecat/i.test(node.getFullText())))
      );
    case "pointer-receiver":
      return undefined;
  }
}

export function decoratorsOf(checker: ts.TypeChecker, nodes: ts.Declaration[]): Decorator[] | undefined {
  if (nodes.every((node) => node.getSourceFile().isDeclarationFile)) return undefined;
  return nodes
    .flatMap((node) => (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [])
    .map(({ expression }) => {
      const callee = ts.isCallExpression(expression) ? expression.expression : expression;
      return { text: expression.getText(), names: [dotted(callee), ...aliasesOf(checker, callee)] };
    });
}
