// What a function takes.

import { isTypeWord } from "../../code/described-type.js";
import { readSignature } from "../../code/pasted-signature.js";
import { check, complete, joined, lenient, type Reading } from "../check.js";
import { PARAMETER, readThings, type Thing } from "../noun-phrase.js";
import { COUNT, countOf, NUMBERS, splitList } from "../phrases.js";
import { type Subject, targetOf } from "../subject.js";
import { thingChecks } from "../things.js";
import { anyOfWords, oneOf, reveal } from "../words.js";
import { things } from "./presence.js";
import { type Read, type Rule, rule } from "./rule.js";

const TAKES = anyOfWords(
  "takes accepts wants receives expects is_(?:called|constructed|created|initiali[sz]ed)_with is_constructed_from",
);
const ARGUMENTS = `(?:positional |separate |required )?${anyOfWords("arguments? args? parameters? params?")}`;
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const PLACE = anyOfWords(`${ORDINALS.join(" ")} last final only sole`);
const SKIPPED = oneOf("just plain");

/** A parameter in a list: its name, or a description that starts with an article. */
function parameterItem(phrase: string): string | undefined {
  const words = phrase.split(" ").filter((word) => !SKIPPED.test(word) && !PARAMETER.test(word.replace(/s$/, "")));
  const [first = "", second] = words;
  const hasArticle = /^(an?|the)$/.test(first);
  if (/^(not|no|and|or|both|keyword-only)$/.test(first) || words.some((word) => /^(single|one)$/.test(word)))
    return undefined;
  const [, gathered] = /^(?:\*{1,2}(?=[a-z]+$)|\.{3})([a-z]\w*)$/.exec(reveal(words.join(" "))) ?? [];
  if (gathered && !isTypeWord(gathered)) return `...${gathered}`;
  if (words.length === 1 && !hasArticle)
    return /^[a-z_]\w*$/.test(reveal(first))
      ? reveal(first) + (first.startsWith("`") ? "!" : "")
      : `a ${reveal(first)}`;
  if (
    !hasArticle ||
    second === undefined ||
    words.length > 5 ||
    / (that|which|with|for|when|as|not|no|is|followed|defaulting|like|in|after|between|and|,)( |$)/.test(phrase)
  )
    return undefined;
  return words.length === 2 && /^`?[a-z]\w*[A-Z_]\w*`?$/.test(second) ? reveal(second) : reveal(words.join(" "));
}

function inOrder(subject: Subject, items: (string | undefined)[]): Reading | undefined {
  return items.includes(undefined) ? undefined : complete(check(targetOf(subject), "parameters", items.join(", ")));
}

function atPlace(subject: Subject, place: string, item: string | undefined): Reading | undefined {
  if (/^(only|sole)$/.test(place)) return inOrder(subject, [item]);
  return inOrder(
    subject,
    ORDINALS.includes(place) ? [...Array<string>(ORDINALS.indexOf(place)).fill("_"), item, "..."] : ["...", item],
  );
}

/** Keyword-only parameters are not among "two positional arguments", and there may be some beside those. */
const counted: Read = ([word = "", positional], subject) => {
  const [target, count] = [targetOf(subject), countOf(word)];
  const all = check(target, "parameters", count, { verifiesOnly: positional !== undefined });
  const leading = check(target, "parameters", `${"_, ".repeat(Number(count))}...`, { silent: true });
  return positional && count !== "0" ? complete(leading, all) : complete(all);
};

const exactly: Read = ([list = ""], subject) =>
  inOrder(subject, splitList(list.replace(/^(\S+ (?:argument|parameter))$/, "a $1")).map(parameterItem));

/** Whether an item of a list gives a parameter's type, as "a string" and "variadic *Option" do, and not its name. */
const isType = (item: string): boolean =>
  (/^(an? |the )?(optional |variadic )?(`?(\*|\[\]|\.{3})*([a-z]+\.)?[A-Z]\S*|[a-z]+\[\S+|\[\]\S+)( of \S+| instance| argument| parameter)?$/.test(
    item,
  ) &&
    !/ [A-Z]+s?( |$)/.test(` ${item}`)) ||
  (/^an? (optional )?\w+( of \S+)?$/.test(item) && isTypeWord(item.replace(/^an? (optional )?| of .*/g, ""))) ||
  /^an? (bool|boolean|string|int|integer|float) (argument|parameter)$/.test(item);

/** Each item by its type or by its name; and failing that, all by what they are for. */
const takes: Read = ([said = ""], subject, context) => {
  const list = subject.owner.location.endsWith(".go")
    ? said.replace(/\b(an?|the) context(?: argument| parameter)?(?=$| and | ,)/, "$1 Context")
    : said;
  const items = splitList(list);
  const anywhere = (some: string[], verifiesOnly: boolean): Reading | undefined => {
    const reading = inOrder(subject, [
      "...",
      ...some.map((item) =>
        parameterItem(
          item
            .replace("variadic ", "")
            .replace(/^optional /, "an optional ")
            .replace(/ (instance|argument|parameter)$/, ""),
        ),
      ),
      "...",
    ]);
    return reading && complete(...reading.checks.map((each) => ({ ...each, verifiesOnly, guessed: true })));
  };
  const [typed, named] = [items.filter(isType), items.filter((item) => !isType(item))];
  // People list parameters in their order, and a list in another order may be a claim about that.
  const order =
    items.length > 1
      ? anywhere(items, false)?.checks.map((each) => ({
          ...each,
          argument: each.argument.replace("..., ", "order: "),
          doubtsOnly: true,
        }))
      : undefined;
  const parts = [
    ...(typed.length ? [anywhere(typed, false)] : []),
    ...(named.length ? [things("option")([typed.length ? named.join(" and ") : list], subject, context)].flat() : []),
    ...(/\bvariadic [^a-z]/.test(list) ? [inOrder(subject, ["...", "..._"])] : []),
    complete(...(order ?? [])),
  ];
  const byPurpose = anywhere(items, true);
  return [
    parts.every((part) => part !== undefined) ? joined(parts) : undefined,
    byPurpose && complete(...byPurpose.checks, ...(order ?? [])),
  ];
};

/** A parameter that is there and that callers must give. */
const requires: Read = ([list = ""], subject, context) => {
  const owner = targetOf(subject);
  const found = owner.symbol.length || owner.lines ? readThings(list, context) : undefined;
  const needed = (thing: Thing): Reading => {
    const named = thingChecks(thing, owner, "option", context);
    return { ...named, checks: [...named.checks, check(owner, "required", thing.name)] };
  };
  return (
    found &&
    joined(
      found.map((thing) =>
        needed({
          ...thing,
          role: /^(method|field|property)$/.test(thing.role ?? "") || /^[A-Z]/.test(thing.name) ? "option" : thing.role,
        }),
      ),
    )
  );
};

/** Something may be supported in many ways, so only a named parameter or option can be missing. */
const supports: Read = (parts, subject, context) =>
  [things("option")(parts, subject, context)]
    .flat()
    .map(
      (each) =>
        each && (/ (option|flag|setting|parameter|argument|keyword)s?$/.test(parts[0] ?? "") ? each : lenient(each)),
    );

export const CALLING: Rule[] = [
  rule(
    `(?:${TAKES}|has|declares) ${COUNT} (positional )?${ARGUMENTS}(?: (?:besides|other than|apart from|except|beyond) (?:self|the receiver))?`,
    counted,
  ),
  rule(
    `${TAKES} (?:rest|variadic|a variable number of|any number of) (?:${ARGUMENTS}|positional values)`,
    (_, subject) => inOrder(subject, ["...", "..._"]),
  ),
  rule(
    `(?:is variadic (?:over|in)|${TAKES} (?:an? |.+ as )?(?:variadic(?: list of)?|any number of|a variable number of)) (?!positional |its |the )(\\S+)(?: ${ARGUMENTS}| values| (?!slices|arrays|lists)(\\w+))?`,
    ([type = "", name], subject) =>
      joined(
        [
          ["...", "..._"],
          ["...", `a ${name ? `${name} ` : ""}${reveal(type)}`],
        ].flatMap((items) => inOrder(subject, items) ?? []),
      ),
  ),
  rule(
    `(?:${TAKES}|has (?:the )?signature|is (?:declared|defined) as|is(?= \\S*\\([a-z_][^"']*\\))|looks like) (\\S*\\(.*\\)\\S*(?: (?:->|=>) \\S+| [^a-z ]\\S*| (?:error|string|bool|int))?)(?: (?:, )?in (?:this|that) order)?`,
    ([pasted = ""], subject) =>
      // `debuglog('app')` is a call, and no header.
      /\(["']/.test(pasted)
        ? undefined
        : readSignature(reveal(pasted)) && complete(check(targetOf(subject), "signature", reveal(pasted))),
  ),
  rule(`requires (?:an? |the )?(\\S+) as its (${PLACE}) ${ARGUMENTS}`, ([name = "", place = ""], subject) => {
    const placed = atPlace(subject, place, parameterItem(name));
    return placed && complete(...placed.checks, check(targetOf(subject), "required", reveal(name), { guessed: true }));
  }),
  rule(`${TAKES} (.+) as (?:its |the |an? )?(${PLACE}) ${ARGUMENTS}`, ([item = "", place = ""], subject) =>
    atPlace(subject, place, parameterItem(item)),
  ),
  rule(`${TAKES} (?:an?|the) (${PLACE}) (\\S+) ${ARGUMENTS}`, ([place = "", item = ""], subject) =>
    atPlace(subject, place, parameterItem(item)),
  ),
  rule(`has as its (${PLACE}) ${ARGUMENTS} (.+)`, ([place = "", item = ""], subject) =>
    atPlace(subject, place, parameterItem(item)),
  ),
  rule(
    `${TAKES} (?!\\w+ ${ARGUMENTS} ,)(.+ (?:first|then|followed by|in (?:this|that) order)(?: .+)?)`,
    ([list = ""], subject) => {
      const bare = list.replace(/ (?:, )?in (?:this|that) order$| (?:first|second|third|last)\b/g, "");
      const reading = inOrder(subject, [
        ...bare.split(/ (?:, )?(?:and )?(?:then|followed by) | , (?:and )?| and /).map(parameterItem),
        "...",
      ]);
      // Without "first", the list may start anywhere.
      return reading && complete(...reading.checks.map((each) => ({ ...each, verifiesOnly: !/ first\b/.test(list) })));
    },
  ),
  rule(`(?:${TAKES} (?:only|just|exactly|a single)(?! (?:\\w+ )?${ARGUMENTS} ,)|(?:only|just) ${TAKES}) (.+)`, exactly),
  rule(
    `(?:${TAKES}|has) (?:exactly |only |just )?(${NUMBERS.join("|")}|\\d|a single(?= \\w+ (?:,|named|called))) ${ARGUMENTS}(?::| ,| ;| named| called)? (.+)`,
    ([count = "", list = ""], subject, context) =>
      splitList(list).length === Number(countOf(count))
        ? exactly([list.replace(" and then ", " and ")], subject, context)
        : undefined,
  ),
  rule(`(?:has|${TAKES}) (?:only|just) an? (\\S+ ${ARGUMENTS})`, exactly),
  rule(`${TAKES} (two|three) (\\w+)s(?::| ,) (.+)`, ([count = "", type = "", list = ""], subject) =>
    isTypeWord(type) && splitList(list).length === Number(countOf(count))
      ? inOrder(
          subject,
          splitList(list).map((name) => `a ${reveal(name).replace(/^(then )?(the |an? )?/, "")} ${type}`),
        )
      : undefined,
  ),
  rule(`${TAKES} (two|three) ((?:byte )?\\w+)s`, ([count = "", type = ""], subject) =>
    isTypeWord(type.replace("byte ", ""))
      ? inOrder(subject, ["...", ...Array<string>(Number(countOf(count))).fill(`a ${type}`), "..."])
      : undefined,
  ),
  rule(`${TAKES} (.+) as (?:${NUMBERS.join("|")}|\\d) ${ARGUMENTS}`, exactly),
  rule(`${TAKES} (.+) before (.+)`, ([first = "", second = ""], subject) => {
    const items = [first, second].map(parameterItem);
    const both = inOrder(subject, ["...", ...items, "..."]);
    return both && joined([both, complete(check(targetOf(subject), "parameters", `order: ${items.join(", ")}`))]);
  }),
  rule(
    "(?:has|takes|accepts|collects (?:its |the )?(?:extra )?arguments in) a rest parameter (?:named|called) (\\w+)",
    ([name], subject) => complete(check(targetOf(subject), "parameter", `...${name}`)),
  ),
  rule(
    "collects (?:its |the |any )?(?:extra |remaining )?(?:positional |keyword )?arguments in(?:to)? `?(?:\\*{1,2}|\\.{3})(\\w+)`?",
    ([name], subject) => complete(check(targetOf(subject), "parameter", `...${name}`)),
  ),
  rule(`ends (?:with|in) a (?:variadic|rest) ([a-z]\\w*) ${ARGUMENTS}`, ([name], subject) =>
    inOrder(subject, ["...", `...${name}`]),
  ),
  rule(`${TAKES} a single (string|number|boolean|int)`, ([type], subject) => inOrder(subject, [`a ${type}`])),
  rule(`${TAKES} a single (optional .+|.+ of type .+)`, ([item], subject, context) => {
    const named = [things("parameter")([`a ${item}`], subject, context)].flat()[0];
    return named && complete(...named.checks, check(targetOf(subject), "parameters", "1"));
  }),
  rule(`${TAKES} (?:the |its )?(\\w+) as (?:a rest parameter|varargs)`, ([name], subject) =>
    complete(check(targetOf(subject), "parameter", `...${name}`, { verifiesOnly: true })),
  ),
  rule(`${TAKES} (.+)`, takes),
  rule("(?:requires|needs) (.+)", requires),
  rule("(?:supports|allows|can be (?:called|constructed|created) with) (.+)", supports),
];
