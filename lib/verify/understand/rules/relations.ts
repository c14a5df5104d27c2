// How a symbol stands to others: what it extends, calls or imports.
import { type Check, check, complete, lenient } from "../check.js";
import { splitList } from "../phrases.js";
import { isOwnPlace, targetOf } from "../subject.js";
import { anyOfWords, identifiersIn, isCode, nameIn, reveal } from "../words.js";
import { DEEP, forEachName, leniently, namesIn, type Read, type Rule, rule } from "./rule.js";

const calls =
  (more: Partial<Check>): Read =>
  ([list = ""], subject, { evidence }) => {
    const written = namesIn(list);
    const callees = written?.map((word) => nameIn(word.replace(/^new /, "").replace(/^.*\)\./, "")));
    if (!written || !callees?.every((name) => name !== undefined)) return undefined;
    // "wraps the operation" names nothing.
    if (
      callees.some(
        (name) =>
          /^[a-z]+$/.test(name) && /(^| )(the|an?|its) [a-z]+$/.test(list) && !identifiersIn(evidence).includes(name),
      )
    )
      return undefined;
    const target = targetOf(subject);
    const isVague = (name: string, i: number): boolean =>
      !isCode(written[i] ?? "") && /^[a-z]/.test(name) && !evidence.includes(name);
    const withArguments = written
      .filter((word) => /\(.*\w.*\)$/.test(word))
      .map((word) => check(target, "quotes", word));
    return complete(
      ...callees.map((name, i) => check(target, "calls", name, { verifiesOnly: isVague(name, i), ...more })),
      ...withArguments,
    );
  };

/** A class that "has a route decorator" may offer one, and not carry it. */
const hasDecorator: Read = (parts, subject, context) =>
  [forEachName("decorator")(parts, subject, context)].flat().map((reading) => {
    const offered = reading?.checks
      .filter(({ argument }) => /^\w+$/.test(argument))
      .map(({ target, argument }) =>
        check(target, "member", argument, { negated: true, doubtsOnly: true, guessed: true }),
      );
    return reading && complete(...(offered ?? []), ...reading.checks);
  });

/** A method that is there, and that the type's own text does not declare. */
const isInherited: Read = ([word = "", from], subject) => {
  const [name, base, target] = [nameIn(word), from && nameIn(from), targetOf(subject)];
  const file = { location: target.location, symbol: [] };
  if (!name) return undefined;
  const header = { py: `def ${name}(`, go: `) ${name}(` }[target.location.replace(/.*\./, "")];
  const lacks = (where: Check["target"], text: string): Check =>
    check(where, "contains", text, { negated: true, verifiesOnly: true, silent: true });
  const fromBase = base ? [check(target, "extends", base), check({ location: base, symbol: [] }, "member", name)] : [];
  return complete(
    check(target, "member", name),
    ...lenient(complete(...fromBase)).checks,
    ...(header
      ? [check(target, "contains", header, { negated: true }), lacks(target, `${name} =`)]
      : [lacks(target, name)]),
    lacks(file, `${target.symbol.at(-1)}.${name} =`),
  );
};

/** In Go, a capital does not tell a type from a method. */
const inheritsName: Read = (parts, subject, context) =>
  (subject.owner.location.endsWith(".go") ? leniently(forEachName("extends")) : forEachName("extends"))(
    parts,
    subject,
    context,
  );

/** Each language has its ways to give an import another name. */
const isAliased: Read = ([word = "", alias = ""], { owner }) => {
  const [name, local] = [reveal(word), nameIn(alias)];
  const file = { location: owner.location, symbol: [] };
  if (!local || owner.symbol.length) return undefined;
  const ways = [`${name} as ${local}`, `${local} = require("${name}")`, `import ${local} from "${name}"`];
  const checks = owner.location.endsWith(".go")
    ? [[check(file, "imports", `${local} from ${name}`), check(file, "contains", `${local} "`)]]
    : ways.map((text) => [check(file, "imports", name), check(file, "quotes", text)]);
  return checks.map((each) => lenient(complete(...each)));
};

const EXTENDS = anyOfWords(
  "extends subclasses inherits_from derives_from is_derived_from descends_from embeds is_an?_(?:indirect_subclass|descendant|subclass|subtype|child|extension|kind)_of is_a_class_extending",
);
const FROM = "from (?:the (?:local (?=\\.))?|Node's (?:built-in )?)?(\\S+)(?: module| package| library)?";

export const RELATIONS: Rule[] = [
  rule(
    "(?:directly (?:extends|subclasses|inherits from|derives from)|(?:inherits|derives) (?:directly|straight) from|is a direct subclass of) (.+)",
    forEachName("extends", " directly"),
  ),
  rule("(?:extends|subclasses|inherits from) (.+) directly", forEachName("extends", " directly")),
  rule(
    `(?:gets|inherits|picks up) (?:(?:the|an?|its) (?=\\S+ (?:option|method|field|property|attribute) ))?(\\S+)(?: option| method| field| property| attribute)? (?:from|through|via) (?:the embedded |its (?:base|parent)(?: class)? |its |the )?(\\S+)(?: base(?: class)?| class)?`,
    ([member = "", base = ""], subject) => {
      const [name, owner, target] = [nameIn(member), nameIn(base), targetOf(subject)];
      if (!name || !owner) return undefined;
      if (/^(inheritance|embedding)$/.test(owner)) return complete(check(target, "member", name));
      // The base's name alone may also be that of a package.
      const bases = [
        { location: target.location, symbol: [owner] },
        { location: owner, symbol: [] },
      ];
      return bases.map((base) =>
        complete(
          check(target, "extends", owner, { verifiesOnly: true }),
          check(target, "member", name),
          check(base, "member", name, { verifiesOnly: true }),
        ),
      );
    },
  ),
  rule(
    "(?:inherits|gets) (?:its |the )?(\\S+)(?: method)?(?: from (\\S+))? (?:, not|without|and does not) (?:(?:re)?defin|overrid)(?:ing|e) (?:it|its own)",
    isInherited,
  ),
  rule(`(?:imports|requires) (\\S+) (?:as|under the (?:name|alias)) (\\S+)`, isAliased),
  rule(
    `${EXTENDS} (?:the (?=[A-Z]))?(\\S+) (?:from|of) (?:the )?(\\S+)(?: module| package| library)?`,
    ([base = "", module = ""], subject) => {
      const target = targetOf(subject);
      return complete(
        check(target, "extends", reveal(base)),
        check({ location: target.location, symbol: [] }, "imports", reveal(module), { verifiesOnly: true }),
      );
    },
  ),
  rule(`${EXTENDS} (.+)`, forEachName("extends")),
  rule("inherits ([A-Z].+)", inheritsName),
  rule(
    "(?:is built on(?: top of)?|builds on|is based on|mixes in|is (?:composed|made up) of) (?!a call)(.+?)(?: as its base class)?",
    leniently(forEachName("extends")),
  ),
  rule("is (?:an?|the) (?:base|parent|super) ?class of (\\S+)", ([heir = ""], subject) => {
    const [base, name] = [targetOf(subject).symbol.at(-1), nameIn(heir)];
    return base && name
      ? complete(check({ location: name, symbol: [] }, "extends", base, { guessed: true }))
      : undefined;
  }),
  rule("is (an? \\S+(?: \\w+)?) subclass", forEachName("extends")),
  rule("(?:is )?(?:inherited|promoted) from (?:the embedded |the )?(\\S+)", ([base = ""], { owner, name }) => {
    const holder = nameIn(base);
    if (!name || !holder) return undefined;
    return complete(
      check(owner, "extends", holder),
      check({ location: holder, symbol: [] }, "member", name, { verifiesOnly: true }),
    );
  }),
  rule("(?:implements|satisfies|conforms to|fulfil+s) (.+)", (parts, subject, context) => {
    const isType =
      namesIn(parts[0] ?? "")?.every((name) => /(^|\.)[A-Z][\w<>[\], ]*$|^error$/.test(name)) &&
      !/ method|\(/.test(parts[0] ?? "");
    const [, named] = /^the (\w+) interface$/.exec(parts[0] ?? "") ?? [];
    if (named && !isType) return complete(check(targetOf(subject), "implements", named, { verifiesOnly: true }));
    return isType ? forEachName("implements")(parts, subject, context) : undefined;
  }),
  rule(
    "is (?:(?:decorated|annotated|wrapped|marked|cached|memoi[sz]ed) (?:with|by|in|as|via)|decorated) (`?@(?!deprecated$).+|.+ decorator|\\S*lru_cache)",
    forEachName("decorator"),
  ),
  rule("is decorated (?:with|by|as) (.+)", forEachName("decorator")),
  rule("is wrapped (?:with|by|in) (\\S+)", leniently(forEachName("decorator"))),
  rule("(?:has|carries|uses) (.+ decorators?|(?:the |an? )?`?@.+)", hasDecorator),

  rule(
    `(?:calls|invokes|delegates to|forwards to|defers to|hands (?:the work |it |everything )?(?:off |over )?to|calls into|is a (?:thin )?wrapper (?:around|over|for)) (.+?)${DEEP}`,
    calls({}),
  ),
  rule(
    `(?:ends up calling|(?:eventually|ultimately|indirectly) calls|goes through|wraps|runs|instantiates|(?:creates|constructs|builds|makes) a new|creates|constructs|builds|is (?:built|implemented) (?:on top of|on|with|via|using)) (.+?)${DEEP}`,
    calls({ verifiesOnly: true }),
  ),
  rule(
    "(?:raises|throws|(?:can|may) (?:raise|throw)|(?:has|contains) a (?:throw|raise) of) (.+?)(?: in its body)?",
    forEachName("throws"),
  ),

  rule(`re-?exports (?:the (?=\\S+ type ))?(\\S+)(?: type)? ${FROM}`, ([name = "", module = ""], subject) =>
    nameIn(name) && name !== "everything"
      ? complete(
          check(targetOf(subject), "exports", reveal(name)),
          check(targetOf(subject), "imports", `${reveal(name)} from ${reveal(module)}`),
        )
      : undefined,
  ),
  rule("uses (?:the |Node's )?(\\S+) (?:package|module|library)", ([module = ""], subject) => {
    const target = targetOf(subject);
    return complete(
      target.symbol.length
        ? check(target, "contains", `${reveal(module)}.`, { verifiesOnly: true })
        : check(target, "imports", reveal(module)),
    );
  }),
  rule("uses ([a-z]+(?:-[a-z]+)+)", ([module = ""], subject) =>
    targetOf(subject).symbol.length
      ? undefined
      : complete(check(targetOf(subject), "imports", module, { verifiesOnly: true })),
  ),
  rule(
    "(?:has|contains) an? (?:imports|requires)|(?:imports|requires) (?:anything|any (?:other )?(?:module|package)s?)",
    (_, subject) =>
      targetOf(subject).symbol.length ? undefined : complete(check(targetOf(subject), "imports", "any module")),
  ),
  rule(`(?:imports|requires) anything ${FROM}`, forEachName("imports")),
  rule(
    `(?:imports|requires|pulls in|re-?exports) (\\S+(?: (?:, |and |, and )\\S+)*) ${FROM}`,
    ([list = "", module = ""], subject) =>
      complete(
        ...splitList(list).map((name) =>
          check(
            targetOf(subject),
            "imports",
            name === "everything" ? `* from ${reveal(module)}` : `${reveal(name)} from ${reveal(module)}`,
          ),
        ),
      ),
  ),
  rule(`(is imported|comes|is required|is re-?exported) ${FROM}`, ([verb, module = ""], subject, context) =>
    context.kind === "package" || isOwnPlace(module, context) || targetOf(subject).symbol.length === 0
      ? undefined
      : complete(
          check(
            { location: subject.owner.location, symbol: [] },
            "imports",
            `${targetOf(subject).symbol.at(-1)} from ${reveal(module)}`,
            { verifiesOnly: verb === "comes" },
          ),
        ),
  ),
  rule("(?:imports|requires|pulls in|loads) (.+?)(?: directly)?", (parts, subject, context) =>
    targetOf(subject).symbol.length || context.kind === "package"
      ? undefined
      : forEachName("imports")(parts, subject, context),
  ),
];
