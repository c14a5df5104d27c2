// What stands in a symbol's text: a message, a case, a header, or a name that it uses.
import { check, complete, type Reading } from "../check.js";
import { splitList } from "../phrases.js";
import { type Subject, targetOf } from "../subject.js";
import { identifiersIn, isCode, reveal } from "../words.js";
import { DEEP, type Read, type Rule, rule } from "./rule.js";

/** A name may be used through an import or a helper, so only one that the whole file lacks is refuted. */
const uses: Read = ([word = ""], subject) => {
  const [target, code] = [targetOf(subject), reveal(word).replace(/\(\)$/, "(")];
  if (!isCode(word)) return undefined;
  const last = /^([a-z_]\w*|[A-Z_]+_\w+|\w+\.[\w.]+)\(?$/.test(code) ? identifiersIn(code).at(-1) : undefined;
  const inFile =
    last && (code.includes(".") || /[A-Z_(`]/.test(word))
      ? [check({ location: target.location, symbol: [] }, "mentions", last, { silent: true })]
      : [];
  return complete(...inFile, check(target, "quotes", code, { verifiesOnly: true }));
};

const unquoted = (word: string): string => reveal(word).replace(/^(["'])(.*)\1$/, "$2");

/** Code may do the same in another way, so these texts verify a claim and their absence refutes nothing. */
const hasAll = (subject: Subject, texts: string[]): Reading =>
  complete(...texts.map((text) => check(targetOf(subject), "contains", text, { verifiesOnly: true })));

const inEitherQuotes = (subject: Subject, texts: (quote: string) => string[]): Reading[] =>
  ["'", '"'].map((quote) => hasAll(subject, texts(quote)));

export const TEXT: Rule[] = [
  rule(
    '(?:mentions|says|(?:has|contains|carries) the (?:error |debug )?(?:text|string|message|comment)|(?:is tagged(?: with| as)?|has the (?:struct )?tag)(?= \\S*\\w:")) (\\S+)',
    ([text = ""], subject) => complete(check(targetOf(subject), "mentions", unquoted(text))),
  ),
  rule('has the whole message "(.+)"', ([text = ""], subject) =>
    complete(check(targetOf(subject), "quotes", `"${reveal(text)}"`)),
  ),
  rule("(?:reads|uses|references) (?:the |an? )?([a-z]+) option", ([name = ""], subject) =>
    hasAll(subject, [`.${name}`]),
  ),
  rule("sets (?:the |an? )?([A-Z]\\w*(?:-\\w+)*) header", ([name], subject) =>
    ["setHeader('", 'setHeader("', "header('", "set('", 'set("', 'Set("'].map((call) =>
      hasAll(subject, [`${call}${name}${call.at(-1)},`]),
    ),
  ),
  rule("has (?:a case|cases) for (.+)", ([list = ""], subject) => {
    const cases = (quote: string): string[] => splitList(list).map((item) => `case ${quote}${unquoted(item)}${quote}`);
    return [hasAll(subject, cases("")), ...inEitherQuotes(subject, cases)];
  }),
  rule("(?:defines|has) an? (--[\\w-]+) (?:flag|option)", ([flag], subject) =>
    inEitherQuotes(subject, (quote) => [`${quote}${flag}${quote}`]),
  ),
  rule("emits (?:the |an? )?(\\S+)(?: event)?", ([event = ""], subject) =>
    inEitherQuotes(subject, (quote) => [`emit(${quote}${unquoted(event)}${quote}`]),
  ),
  rule(
    `(?:uses|references|reads|checks|looks at|relies on|refers to|accesses|contains|passes) (?:the |an? |both )?(\\S+)(?: env var| environment variable| option)?${DEEP}`,
    uses,
  ),
];
