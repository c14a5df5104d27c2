import { isAnswer, type Truth } from "../answer.js";
import type { Parameter, Signature, TypeCheck } from "../code/language.js";
import { citeHeader, field, kindOf, type Node, partsOf } from "../code/syntax-tree.js";
import type { View } from "../project/view.js";
import { isProperty, unknownDecorator } from "./decorators.js";
import type { Lookup } from "./lookup.js";
import { fieldOfAnnotation, keywordField } from "./parameter-fields.js";
import { type Binding, isOverload, parameterName, perBinding } from "./scope.js";
import { expressionOf, ownNodes, parametersOf, statementsOf } from "./syntax.js";
import { annotatedAs } from "./types.js";
import { toInitializer } from "./values.js";

export const isGenerator = perBinding(({ node }) => ownNodes(node, ["yield"]).length > 0);

/** Whether a body is only a placeholder, or only raises. */
export const isStub = ({ node }: Binding): boolean =>
  statementsOf(node).every((each) => /^(pass|\.\.\.)$|^raise\b/.test(each.text()));

function returnsNothing(view: View, binding: Binding): boolean {
  const values = ownNodes(binding.node, ["return_statement"]).flatMap(partsOf);
  const raises = kindOf(statementsOf(binding.node).at(-1)) === "raise_statement";
  const isPlain =
    !isStub(binding) && !raises && !isGenerator(binding) && !binding.decorators.includes("abstractmethod");
  return (
    isPlain &&
    values.every((each) => kindOf(each) === "none") &&
    (isProperty(binding) || !unknownDecorator(view, binding))
  );
}

function returns(view: View, binding: Binding): TypeCheck {
  const { source, node, decorators } = binding;
  const annotated = (): TypeCheck =>
    annotatedAs(
      view,
      source,
      field(node, "return_type") ?? (returnsNothing(view, binding) ? expressionOf("None") : undefined),
    );
  const wraps = node.text().startsWith("async") || decorators.some((name) => name.endsWith("contextmanager"));
  function check(claimed: string): Truth {
    const holds = annotated()(claimed);
    return wraps && /Awaitable|Coroutine|ContextManager/i.test(claimed) ? holds || undefined : holds;
  }
  return Object.assign(check, { written: () => annotated().written?.() });
}

function toSignature(lookup: Lookup, binding: Binding, implementation: Binding, owner?: Binding): Signature {
  const { view } = lookup;
  const { source, node, decorators, name: called } = binding;
  const evidence = citeHeader(source, node);
  const context = { view, source, owner, lookup };
  const all = parametersOf(node);
  const star = all.findIndex((each) => /^\*(?!\*)/.test(each.text()));
  const hasReceiver = owner !== undefined && (called === "__new__" || !decorators.includes("staticmethod"));

  function toParameter(written: Node): Parameter {
    const name = parameterName(written);
    const [annotation, value] = [field(written, "type"), field(written, "value")];
    const [rest, isKeywords] = [written.text().startsWith("*"), written.text().startsWith("**")];
    const actual = parametersOf(implementation.node).find((each) => parameterName(each) === name);
    // An overload writes `...` for a default, or leaves it out where the argument selects the overload.
    const fallback =
      isOverload(binding) && (!value || kindOf(value) === "ellipsis") ? actual && field(actual, "value") : value;
    return {
      name,
      optional: value !== undefined || (fallback ? undefined : false),
      rest,
      receiver: hasReceiver && written === all[0] && !rest,
      keywordOnly: isKeywords || (star >= 0 && all.indexOf(written) > star),
      hasType: annotatedAs(view, source, annotation),
      initializer: () => (fallback ? toInitializer(context, fallback) : value || rest ? "unknown" : "none"),
      field: (key) =>
        isKeywords
          ? keywordField({ ...context, method: implementation }, written, key, evidence)
          : fieldOfAnnotation(context, annotation, key, evidence),
    };
  }

  const parameters = all.filter((each) => !kindOf(each).endsWith("_separator")).map(toParameter);
  const keywords = parameters.find(({ rest, keywordOnly }) => rest && keywordOnly);
  return {
    evidence,
    parameters,
    returns: returns(view, binding),
    mayReadKey: (name) => [`"${name}"`, `'${name}'`].some((key) => field(node, "body")?.text().includes(key)),
    mayTake(name) {
      const found = keywords?.field(name);
      if (found && !(isAnswer(found) && found.holds === false)) return `**${keywords?.name} may take it`;
      // A decorator that is given the name, as one that renames a parameter is.
      const decorator = unknownDecorator(view, binding);
      const header = decorator ? node.parent()?.text().slice(0, -node.text().length) : undefined;
      return header?.split(/\W+/).includes(name) ? `@${decorator} may take it` : undefined;
    },
  };
}

/** The signatures that callers see: the overloads, if there are any. */
export function signaturesOf(lookup: Lookup, bindings: Binding[], owner?: Binding): Signature[] {
  const overloads = bindings.filter(isOverload);
  const implementation = bindings.findLast((each) => !isOverload(each));
  return (overloads.length ? overloads : bindings).map((each) =>
    toSignature(lookup, each, implementation ?? each, owner),
  );
}
