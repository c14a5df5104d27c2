// What stands in a symbol's text: a message, a case, a header, or a name that it uses.
import { check, complete } from "../check.js";
import { splitList } from "../phrases.js";
import { targetOf } from "../subject.js";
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

export const TEXT: Rule[] = [
  rule(
    '(?:mentions|says|(?:has|contains|carries) the (?:error |debug )?(?:text|string|message|comment)|(?:is tagged(?: with| as)?|has the (?:struct )?tag)(?= \\S*\\w:")) (\\S+)',
    ([text = ""], subject) =>
      complete(check(targetOf(subject), "mentions", reveal(text).replace(/^(["'])(.*)\1$/, "$2"))),
  ),
  rule('has the whole message "(.+)"', ([text = ""], subject) =>
    complete(check(targetOf(subject), "quotes", `"${reveal(text)}"`)),
  ),
  rule("(?:reads|uses|references) (?:the |an? )?([a-z]+) option", ([name = ""], subject) =>
    complete(check(targetOf(subject), "contains", `.${name}`, { verifiesOnly: true })),
  ),
  rule("sets (?:the |an? )?([A-Z]\\w*(?:-\\w+)*) header", ([name], subject) =>
    ["setHeader('", 'setHeader("', "header('", "set('", 'set("', 'Set("'].map((call) =>
      complete(check(targetOf(subject), "contains", `${call}${name}${call.at(-1)},`, { verifiesOnly: true })),
    ),
  ),
  rule("has (?:a case|cases) for (.+)", ([list = ""], subject) =>
    ["", "'", '"'].map((quote) =>
      complete(
        ...splitList(list).map((item) =>
          check(targetOf(subject), "contains", `case ${quote}${reveal(item).replace(/^["']|["']$/g, "")}${quote}`, {
            verifiesOnly: true,
          }),
        ),
      ),
    ),
  ),
  rule("(?:defines|has) an? (--[\\w-]+) (?:flag|option)", ([flag], subject) =>
    ["'", '"'].map((quote) =>
      complete(check(targetOf(subject), "contains", `${quote}${flag}${quote}`, { verifiesOnly: true })),
    ),
  ),
  rule("emits (?:the |an? )?(\\S+)(?: event)?", ([event = ""], subject) =>
    ["'", '"'].map((quote) =>
      complete(
        check(targetOf(subject), "contains", `emit(${quote}${reveal(event).replace(/["']/g, "")}${quote}`, {
          verifiesOnly: true,
        }),
      ),
    ),
  ),
  rule(
    `(?:uses|references|reads|checks|looks at|relies on|refers to|accesses|contains|passes) (?:the |an? |both )?(\\S+)(?: env var| environment variable| option)?${DEEP}`,
    uses,
  ),
];
