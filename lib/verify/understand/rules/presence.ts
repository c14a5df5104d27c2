// That something is there: it exists, is exported, or is a member of something.
import type { Verb } from "../../../claims/claim.js";
import { type Context, check, complete, joined, lenient, type Reading } from "../check.js";
import { readThings } from "../noun-phrase.js";
import { isOwnPlace, type Subject, targetOf } from "../subject.js";
import { pathOf, thingChecks } from "../things.js";
import { anyOfWords, nameIn, reveal } from "../words.js";
import { leniently, type Read, type Rule, rule } from "./rule.js";

export const things =
  (usual: Verb): Read =>
  ([list = ""], subject, context) => {
    const owner = targetOf(subject);
    const verb = usual === "exports" && (owner.symbol.length || owner.lines) ? "has" : usual;
    const found = readThings(list, context);
    // After "exports", a word that stands alone is a name.
    const isAlone = verb === "exports" && !/ /.test(list) && /^[a-z]+[^s]$/.test(list);
    return (
      found &&
      joined(found.map((thing) => thingChecks({ ...thing, sure: thing.sure || isAlone }, owner, verb, context)))
    );
  };

/** What a type only inherits, it has; whether it also "defines" it is a matter of wording. */
const ownThings: Read = (parts, subject, context) => {
  const reading = things("member")(parts, subject, context);
  if (!reading || Array.isArray(reading)) return reading;
  const checks = reading.checks.map((each, i) =>
    i === 0 && each.verb === "member" ? { ...each, argument: `own ${each.argument}` } : each,
  );
  return { ...reading, checks };
};

function isThere({ owner, name, isPart }: Subject, verb: Verb, context: Context): Reading | undefined {
  if (name)
    return complete(
      check(owner, verb === "exports" && owner.symbol.length ? "has" : verb, pathOf(name, owner, context)),
    );
  const [top, member] = owner.symbol;
  if (verb !== "exports") return isPart ? undefined : complete(check(owner, "exists"));
  if (!top) return undefined;
  return complete(member ? check(owner, "is", "public") : check({ ...owner, symbol: [] }, verb, top));
}

const here =
  (verb: Verb): Read =>
  ([place], subject, context) =>
    isOwnPlace(place, context) ? isThere(subject, verb, context) : undefined;

/** "X is a method on Command" as "Command has a method X". */
const isMemberOf: Read = ([adjectives = "", role = "", owner = ""], subject, context) => {
  const name = subject.name ?? subject.owner.symbol.at(-1);
  const outer = subject.name ? subject.owner : { ...subject.owner, symbol: subject.owner.symbol.slice(0, -1) };
  const holder =
    isOwnPlace(owner, context) && outer.symbol.length + (context.kind === "package" ? 1 : 0) > 0
      ? undefined
      : nameIn(owner.replace(/ \w+$/, ""));
  if (!name || /\b(base|parent|super|child) $/.test(adjectives) || (!holder && !isOwnPlace(owner, context)))
    return undefined;
  const symbol = holder ? pathOf(holder, { ...outer, symbol: [] }, context).split(".") : outer.symbol;
  return things("has")(
    [`a ${adjectives}\`${name}\` ${role}`],
    { owner: { location: outer.location, symbol } },
    context,
  );
};

const isRenamed: Read = ([, inner, outer = ""], subject) => {
  const [name, exported] = [inner ? nameIn(inner) : subject.name, nameIn(outer)];
  const file = { location: subject.owner.location, symbol: [] };
  return name && exported && exported !== "default" && exported !== name
    ? lenient(complete(check(file, "exports", exported), check(file, "contains", `${name} as ${exported}`)))
    : undefined;
};

const PLACE = "(?: (?:(?:in|on|at|from|by|of|under) )?(.+))?";
const HAS = anyOfWords(
  "has includes contains lists carries holds keeps(?!_the) adds provides exposes offers ships ships_with comes_with knows",
);

/** Elsewhere a name that is imported, or in another file of a Go package, is nearly there. Here this very file is meant. */
const isInFile: Read = ([place], { owner, name }, context) => {
  if (!name || owner.symbol.length || context.kind !== "code" || !isOwnPlace(place, context)) return undefined;
  return complete(check(owner, "member", `own ${name}`));
};

export const PRESENCE: Rule[] = [
  rule("is (?:defined|declared|implemented(?= in ))(?: (?:in )?(.+))?", isInFile),
  rule(
    `${HAS} (?:an? |the )?([\\w./-]+\\.(?:py|go|[cm]?[jt]sx?|json|ya?ml|toml|md))(?: [a-z]+)?`,
    ([name = ""], _, { kind, target }) =>
      kind === "folder" ? complete(check({ location: `${target.location}/${name}`, symbol: [] }, "exists")) : undefined,
  ),
  rule(`${HAS} (?:an? |the )?(\\S+)(?: [a-z]+){0,2}(?: at (?:its|the) root)?`, ([name = ""], _, { target }) =>
    target.symbol.length === 0 && /\.\w+$/.test(target.location) && `/${target.location}`.endsWith(`/${reveal(name)}`)
      ? complete(check(target, "exists"))
      : undefined,
  ),
  rule(
    `(?:exists|lives|can be found|is (?:defined|declared|present|available|there|implemented|provided|included|found|located|listed))${PLACE}`,
    here("member"),
  ),
  rule("(?:is (?:in|among|one of|part of|inside)|comes from|belongs to|ships with) (.+)", (parts, subject, context) =>
    subject.name ? here("member")(parts, subject, context) : undefined,
  ),
  rule(
    `(?:is (?:re-?)?exported(?: by name)?|is exposed|is importable|can be imported|is (?:available as )?an? (?:named |public |top-level )?export|is (?:part of|among|one of) the (?:(?:public|exported) API|(?:public |named |module's )?exports|exported (?:helpers|functions|names|symbols|types|classes)))${PLACE}`,
    here("exports"),
  ),
  rule(
    "is (?:listed |included )?(?:in|among|one of) (?:the )?(`.+`|\\w*[a-z][A-Z]\\w*|[A-Z]+_\\w+)",
    ([list = ""], { owner, name }) =>
      name && owner.symbol.length === 0
        ? complete(check({ ...owner, symbol: [reveal(list)] }, "member", JSON.stringify(name), { guessed: true }))
        : undefined,
  ),
  rule(
    "is (?:among|one of|part of|attached to|put on|on) (?:the |its )?(?:module's )?(?:named )?(?:module\\.)?exports()",
    here("exports"),
  ),
  rule("is (?:(?:listed |included )?in|part of) (?:the |its )?`?__all__`?()", here("exports")),
  rule("(?:lists|includes|has) (.+) in (?:its )?`?__all__`?", things("exports")),
  rule(
    "is (?:(?:private|internal|local) to the (?:module|file|package)|(?:an? )?module-private(?: \\w+)?)",
    (_, subject, context) => {
      const exported = isThere(subject, "exports", context);
      return (
        exported &&
        complete(check(targetOf(subject), "exists"), ...exported.checks.map((each) => ({ ...each, negated: true })))
      );
    },
  ),
  rule(
    "is (?:both )?a named export and (?:also )?the default export(?: of (?:this|the) (?:file|module))?",
    (_, subject) => {
      const [name, file] = [targetOf(subject).symbol.at(-1), { location: subject.owner.location, symbol: [] }];
      return name ? complete(check(file, "exports", name), check(file, "exports", `default ${name}`)) : undefined;
    },
  ),
  rule("is (?:the|its|the module's) default export(?: of (?:this|its) (?:file|module))?", (_, subject) =>
    targetOf(subject).symbol.length === 0
      ? undefined
      : complete(
          check({ location: subject.owner.location, symbol: [] }, "exports", "default", { refutesOnly: true }),
          check(
            { location: subject.owner.location, symbol: [] },
            "exports",
            `default ${targetOf(subject).symbol.at(-1)}`,
          ),
        ),
  ),
  rule("(?:is (?:re-?)?exported()|(?:re-?exports|exports|exposes) (\\S+)) (?:under the name|as) (\\S+)", isRenamed),
  rule("(?:exports|exposes) (.+) as a named export", things("exports")),
  rule(
    "(?:keeps|holds|stores) (an? \\S+) in (?:(?:its|the|an?) (\\S+) field|(?:its |the |a )?field (?:named |called )?(\\S+))",
    ([type, before, after], subject, context) =>
      things("member")([`a \`${before ?? after}\` field of type ${type}`], subject, context),
  ),
  rule("(?:consists of|asks for) (.+)", leniently(things("member"))),
  // Reached only where the name is not shown to be exported as such.
  rule("is (?:available as )?a named export(?: of the (?:package|module))?", (_, { owner, name }) =>
    name && owner.symbol.length === 0
      ? complete(check(owner, "exports", `default ${name}`, { negated: true, refutesOnly: true, silent: true }))
      : undefined,
  ),
  rule("(?:defines|has) an? (\\w+_\\w+) signal", leniently(things("member"))),
  rule("has a default export", (_, subject) => complete(check(targetOf(subject), "exports", "default"))),
  rule(
    "(?:default-exports|exports (?=.+ as (?:its |the )?default))(?: ?the)? ?(\\S+)(?: \\w+)??(?: as (?:its |the )?default(?: export)?)?",
    ([name = ""], subject) => complete(check(targetOf(subject), "exports", `default ${reveal(name)}`)),
  ),
  rule(
    "(?:re-?exports|exports) (.+?)(?: at (?:the|its) top level(?: of the (?:module|package))?)?",
    (parts, subject, context) => {
      const named = things("exports")(parts, subject, context);
      if (!named || Array.isArray(named)) return named;
      // `module.exports = X` exports X, though not by that name.
      const whole = named.checks.map((each, i) =>
        i === 0 && each.verb === "exports"
          ? { ...each, argument: `default ${each.argument}`, verifiesOnly: true }
          : each,
      );
      return [named, /\bnamed export/.test(parts[0] ?? "") ? undefined : { ...named, checks: whole }];
    },
  ),
  rule(
    "is (?:an? |one of the )?((?:\\S+ ){0,2})(method|field|member|property|attribute|option|parameter|argument|key|value|function|class|constant)s? (?:defined |declared )?(?:on|of(?! type )|in) (?:the )?(.+?)(?: defined here)?",
    isMemberOf,
  ),
  rule("(?:exposes|provides|offers) (.+)", (parts, subject, context) =>
    context.kind === "code" && !subject.name && !context.target.lines
      ? things("exports")(parts, subject, context)
      : undefined,
  ),
  rule("implements (\\S+)", leniently(ownThings)),
  rule(
    "(?:inherits|gets) (an? \\S+ (?:method|attribute|field|property))(?: from its (?:\\S+ )?(?:base|parent)(?: class)?)?",
    leniently(things("member")),
  ),
  // "Implements Reader" speaks of a type, unless it says that a method is meant.
  rule(
    "(?:defines|declares|overrides|implements(?! (?:the |an? )?`?[\\w.]*[A-Z]\\S*(?<!\\)`?)(?: interface| protocol)?$)) (?:its own )?(.+?)(?: on (?:its|the) prototype| here)?",
    ownThings,
  ),
  rule(
    `(${HAS}) (.+?)(?: on (?:its|the) prototype| here| at (?:the )?top level| (?:through|via|from) (?:its |an? )?(?:base class(?:es)?|inheritance|embedding))?`,
    ([verb = "", list = ""], subject, context) =>
      /^(exposes|provides|offers)$/.test(verb) && context.kind === "code" && !subject.name && !context.target.lines
        ? undefined
        : things("has")([list], subject, context),
  ),
];
