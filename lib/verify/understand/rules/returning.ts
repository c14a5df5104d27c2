// What a function returns.
import { isTypeWord } from "../../code/described-type.js";
import { splitOutside } from "../../tokens.js";
import { check, complete } from "../check.js";
import { COUNT, countOf, readType, splitList } from "../phrases.js";
import { targetOf } from "../subject.js";
import { reveal } from "../words.js";
import { type Read, type Rule, rule } from "./rule.js";

const returns: Read = ([declared, only, whole = ""], subject, { evidence }) => {
  const phrase = whole
    .replace(/ (?:, )?(?:and|with) no error$/, "")
    .replace(/^two (bool|boolean|string|int)s$/, "a $1 and a $1");
  const items = splitList(
    phrase
      .replace(/^an? (?:tuple|pair) of |^(?:two|three) (?:values|results): /, "")
      .replace(/^an? \w+ , (?=[*[]\S+$)/, ""),
  );
  const isResult = (item: string): boolean =>
    /^(an?|the) (\S+ ){0,2}\S+$|^[^a-z ]\S*$|^map\[\S+$|^(error|bool|string|int|str|bytes|float)$/.test(item) &&
    !/ (that|which|with|for|if|when) /.test(item);
  const several = items.length > 1 && !/ or /.test(phrase) && items.every(isResult);
  if (!several && /^an? (tuple|pair) of /.test(phrase) && !phrase.endsWith(")")) return undefined;
  const type = several
    ? `(${items.map((item) => reveal(/^(an?|the) /.test(item) ? item : `a ${item}`)).join(", ")})`
    : (readType(items.length === 1 ? (items[0] ?? "") : phrase) ?? /^(?:an?|the) [a-z]+$/.exec(phrase)?.[0]);
  if (type === undefined) return undefined;
  if ((only || phrase !== whole) && !several && /^(a |\*)/.test(type))
    return complete(check(targetOf(subject), "returns", `(${type.replace(/^\*/, "a *")})`));
  // These are values too, which a function of a wider type may return.
  const listsValues =
    /^\(/.test(phrase.replace(/^.* of /, "")) &&
    splitOutside(reveal(phrase).replace(/^.*?\(|\)$/g, ""), ",").some(
      (each) => /^([a-z_]+|True|False)$/.test(each) && !isTypeWord(each) && !/^(any|error|None)$/.test(each),
    );
  const value = /^(?:a )?(None|True|False|this)$/.exec(type)?.[1];
  return complete(
    check(targetOf(subject), "returns", value ?? type, {
      verifiesOnly:
        (value !== undefined && value !== "this" && !declared && !evidence.endsWith(`-> ${value}`)) || listsValues,
    }),
  );
};

export const RETURNING: Rule[] = [
  rule("(?:returns (?:nothing|void|no (?:value|result)s?)|has no return (?:value|type)s?)", (_, subject) =>
    complete(check(targetOf(subject), "returns", "nothing")),
  ),
  rule(`returns ${COUNT} (?:values|results)`, ([count = ""], subject) =>
    complete(
      check(
        targetOf(subject),
        "returns",
        `(${Array(Number(countOf(count)))
          .fill("a value")
          .join(", ")})`,
      ),
    ),
  ),
  rule(
    "(?:returns|has(?= (?:two|three) results: )|gives back|gives you|gives(?= \\(| an? \\S+$)|hands back|(is (?:typed|declared|annotated) (?:as returning|to return)|has (?:the |an? )?return (?:type|annotation)(?: of)?)) (only |just )?(.+)",
    returns,
  ),
  rule("resolves (?:to|with) (.+)", ([phrase = ""], subject) => {
    const type = phrase === "nothing" ? "void" : readType(phrase);
    return type === undefined
      ? undefined
      : complete(
          check(targetOf(subject), "returns", type.startsWith("a ") ? `a Promise of ${type}` : `Promise<${type}>`),
        );
  }),
  // A call or a literal is no type, but the value of a statement.
  rule('returns ([\\w$.]+\\(.*\\)|[a-z]\\w*\\.\\w+|"[^"]*")', ([value = ""], subject) =>
    complete(check(targetOf(subject), "contains", `return ${reveal(value)}`, { verifiesOnly: true })),
  ),
];
