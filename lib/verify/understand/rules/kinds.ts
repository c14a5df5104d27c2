// What something is: its kind or its type.
import type { Verb } from "../../../claims/claim.js";
import { grammarOf, TRAITS } from "../../code/language.js";
import { type Check, check, complete, joined, lenient, type Reading } from "../check.js";
import { MODIFIER } from "../noun-phrase.js";
import { readType } from "../phrases.js";
import { type Subject, targetOf } from "../subject.js";
import { modifierCheck } from "../things.js";
import { nameIn, oneOf, reveal } from "../words.js";
import { type Read, type Rule, rule } from "./rule.js";
import { hasValue } from "./values.js";

const DECLARED = "(?:(?:declared|defined|marked|stored|implemented|exposed|typed|annotated|written)(?: as| with)? )?";
const SYNONYMS: Record<string, string> = {
  const: "constant",
  "type-alias": "type",
  accessor: "getter",
  field: "property",
  attribute: "property",
  func: "function",
  var: "variable",
  staticmethod: "static",
};
const EMPTY_WORD = oneOf(
  "an? the plain regular normal ordinary simple built-in builtin top-level module-level package package-level named ES6 JavaScript TypeScript Python Go parameter argument option flag arg param base constructor def the and , helper utility factory member hook",
);
function hasType({ owner, name }: Subject, type: string | undefined): Reading | undefined {
  return type === undefined
    ? undefined
    : complete(name ? check(owner, "has", `any ${name}: ${type}`) : check(owner, "type", type));
}

function kindCheck(word: string, subject: Subject, byKeyword: boolean): Check | undefined {
  const itself = targetOf(subject);
  const kind = Object.hasOwn(SYNONYMS, word) ? SYNONYMS[word] : word;
  if (/^(async|asynchronous|coroutine|awaitable)$/.test(word))
    return check(itself, "async", byKeyword ? "keyword" : "");
  if (/^(sync|synchronous)$/.test(word)) return check(itself, "async", "", { negated: true });
  if (word === "class" && byKeyword && itself.symbol.length === 1 && /\.[cm]?js$/.test(itself.location))
    return check(itself, "contains", "class");
  if (/^(private|internal|local)$/.test(word) && itself.symbol.length === 1 && /\.[cm]?[jt]sx?$/.test(itself.location))
    return check({ ...itself, symbol: [] }, "exports", itself.symbol[0], { negated: true, verifiesOnly: true });
  if (word === "internal" && itself.symbol.length)
    return check(itself, "is", "public", { negated: true, refutesOnly: true });
  if (word === "type-alias" && itself.location.endsWith(".go"))
    return check(itself, "contains", `${itself.symbol.at(-1)} =`);
  if (word === "positional") return check(subject.owner, "keyword-only", subject.name ?? "", { negated: true });
  // "The callback is required", said of a function, is about something that it takes.
  if (/^(optional|required|mandatory)$/.test(word) && subject.isDescribed) return undefined;
  if (MODIFIER.test(word) || word === "instance") return modifierCheck(word, subject.owner, subject.name);
  if (word === "@deprecated") return check(itself, "is", "deprecated");
  if (/^(classmethod|dataclass|cached_property|abstractmethod|@.+)$/.test(reveal(word)))
    return check(itself, "decorator", reveal(word));
  if (word === "frozen" && itself.location.endsWith(".py"))
    return check(itself, "contains", "frozen=True", { verifiesOnly: true });
  if (word === "contextmanager") return check(itself, "decorator", word, { verifiesOnly: true });
  return TRAITS.some((trait) => trait === kind)
    ? check(itself, "is", kind, { refutesOnly: kind !== word && kind === "property" })
    : undefined;
}

/** "a static method", "an optional string field", "a coroutine". */
const isSuch: Read = ([manner = "", phrase = ""], subject) => {
  const words = phrase
    .replace(/\b(class) (method)|\b(context) (manager)|\b(data) (class)/, "$1$2$3$4$5$6")
    .replace("cached property", "cached_property")
    .replace("keyword only", "keyword-only")
    .replace("type alias", "type-alias")
    .replace(/keyword (argument|parameter)|async keyword/, (words) => words.replace(/ ?keyword ?/, ""))
    .split(" ")
    .filter((word) => !EMPTY_WORD.test(word));
  if (/ (with|that|which|of|for|in|on) /.test(` ${phrase} `) && words.some((word) => kindCheck(word, subject, false)))
    return undefined;
  const found = words.map((word) => kindCheck(word, subject, manner !== "" || /function|method|ES6/.test(phrase)));
  const checks = found.filter((each) => each !== undefined);
  const rest = words.filter((_, i) => !found[i]);
  const type = rest.length ? hasType(subject, readType(`a ${rest.join(" ")}`)) : complete();
  if (
    !type ||
    (checks.length === 0 && !/ (parameter|argument|option|flag|arg|param)$/.test(phrase)) ||
    checks.length + type.checks.length === 0
  )
    return undefined;
  // Beside other words, the noun is only there to carry them.
  const isNoun = ({ verb, argument }: Check): boolean =>
    verb === "is" && /^(function|method|property|constant|variable|type|class)$/.test(argument);
  const carries = words.length > 1;
  return complete(
    ...checks.map((each) => (carries && isNoun(each) ? { ...each, refutesOnly: true } : each)),
    ...type.checks,
  );
};

/** "X is an Error" may mean that it extends Error, and "X is Infinity" that it has that value. */
const isOfType: Read = ([manner = "", phrase = ""], subject, { evidence, kind }) => {
  const type = readType(phrase);
  const name = /^an? /.test(phrase) ? /^(?:a )?((?:\w+\.)?\p{Lu}\w*)$/u.exec(type ?? "")?.[1] : undefined;
  const mayBeValue =
    !phrase.includes(" ") && !/type|annotated/.test(manner) && (!/^[a-z-]+$/.test(phrase) || evidence.includes(phrase));
  const asType = hasType(subject, type);
  // In Go, `type A B` is no alias.
  if (/alias/.test(manner) && subject.owner.location.endsWith(".go"))
    asType?.checks.push(check(targetOf(subject), "contains", "="));
  // The name may be that of a constant, of an interface that it satisfies, or of another function; and a list may be of examples.
  const isValueName =
    mayBeValue && /^`?[\w.]+`?$/.test(phrase) && !/^(str(ing)?|bool(ean)?|number|u?int\d*|float\d*)$/.test(phrase);
  const isOfSymbol = subject.name === undefined ? subject.owner.symbol.length === 1 : subject.owner.symbol.length === 0;
  const isBuiltIn =
    /^(Symbol|Map|Set|WeakMap|WeakSet|RegExp)$/.test(name ?? "") && /^(export )?(const|let|var) |^new /.test(evidence);
  const isDoubtful =
    isValueName ||
    (name !== undefined && isOfSymbol && !isBuiltIn) ||
    /an? alias/.test(manner) ||
    (/ or /.test(phrase) && !/type/.test(manner));
  const isGo = subject.owner.location.endsWith(".go");
  // The name of a package does not tell its language.
  const isOfPackage = kind === "symbol" && !grammarOf(subject.owner.location);
  const relations: Verb[] = isGo
    ? ["implements"]
    : isOfPackage || kind === "package"
      ? ["extends", "implements"]
      : ["extends"];
  return [
    mayBeValue
      ? hasValue(subject, reveal(phrase), {
          verifiesOnly: /^[a-z]+$|^[*[]\S*[A-Za-z]$/.test(phrase) || /alias/.test(manner),
        })
      : undefined,
    ...(name ? relations : []).map((verb) =>
      complete(check(targetOf(subject), verb, name, { verifiesOnly: !isOfSymbol || relations.includes("implements") })),
    ),
    asType && (isDoubtful ? lenient(asType) : asType),
  ];
};

/** A setter is looked for as it is written beside a getter. Any other way to define the two leaves the claim in doubt. */
const hasSetter: Read = ([, word], subject) => {
  const { location, symbol } = targetOf(word ? { owner: targetOf(subject), name: nameIn(word) } : subject);
  const [owner, name] = [{ location, symbol: symbol.slice(0, -1) }, symbol.at(-1)];
  const [getter, setter] = location.endsWith(".py")
    ? [`@property def ${name}(`, `@${name}.setter`]
    : [`get ${name}(`, `set ${name}(`];
  return complete(
    check(owner, "contains", getter, { verifiesOnly: true, silent: true }),
    check(owner, "contains", setter),
  );
};

export const KINDS: Rule[] = [
  rule("(?:can|may) be (?:omitted|left out)", (_, { owner, name }) => complete(modifierCheck("optional", owner, name))),
  rule("can be passed positionally", (_, { owner, name }) =>
    complete(check(owner, "keyword-only", name ?? "", { negated: true })),
  ),
  rule("(?:must|has to|can only) be passed (?:by|as a) keyword(?: argument)?", (_, { owner, name }) =>
    complete(modifierCheck("keyword-only", owner, name)),
  ),
  rule("(?:accepts|takes|can be|may be) (?:either )?(.+ or .+)", ([phrase = ""], subject) =>
    [hasType(subject, readType(phrase))].map((each) => each && lenient(each)),
  ),
  rule("is recursive", (_, subject) =>
    complete(check(targetOf(subject), "calls", targetOf(subject).symbol.at(-1), { verifiesOnly: true })),
  ),
  rule("has (?:both )?an? (getter and a )?setter(?: for (\\S+))?", hasSetter),
  rule("(?:has to|must|needs to) be awaited", (_, subject) => complete(check(targetOf(subject), "async"))),
  rule("(?:has|uses|is (?:defined|declared) (?:on|with)) (?:a|the) (pointer|value) receiver", ([kind], subject) =>
    complete(check(targetOf(subject), "is", "pointer-receiver", { negated: kind === "value" })),
  ),
  rule(
    "is an? (optional|required) (first|second|third|fourth) (?:argument|parameter)",
    ([word = "", place = ""], { owner, name }) => {
      const before = Array<string>(["first", "second", "third", "fourth"].indexOf(place)).fill("_");
      return name
        ? complete(modifierCheck(word, owner, name), check(owner, "parameters", [...before, name, "..."].join(", ")))
        : undefined;
    },
  ),
  rule("is (an? .+) (?:of type|typed(?: as)?) (\\S+)", ([kind = "", type = ""], subject, context) => {
    const parts = [[isSuch(["", kind], subject, context)].flat()[0], hasType(subject, readType(type))];
    return parts.every((part) => part !== undefined) ? joined(parts) : undefined;
  }),
  rule(`is (${DECLARED})(.+)`, isSuch),
  rule(
    `(is ${DECLARED}|is of type |has (?:the |an? )?type (?:of )?|is (?:just )?an? (?:type )?alias (?:for|of) )(.+)`,
    isOfType,
  ),
];
