// Sentences about versions and dependencies. They have few words, in any order, so each word is looked at alone.

import { type Context, check, complete, type Reading } from "./check.js";
import { NUMBERS } from "./phrases.js";
import { DENIAL, HEDGE, oneOf, reveal } from "./words.js";

const COMMON = `
  the an? is are has have does do we our it its this there of in on at to as with from under among one both and ,
  project repo repository package module library go.mod package.json pyproject.toml version versions`;
const ABOUT_VERSIONS =
  oneOf(`${COMMON} installed uses? using pinned pins locked resolves? resolved major release line series venv
  virtualenv environment node_modules copy here running runs range required requires selected satisfies ships some exactly depends? dependency workspace root install copy standalone what got have comes pulled vendored current being used go.sum lockfile top`);
const ABOUT_DEPENDENCIES =
  oneOf(`${COMMON} depends? dependenc(y|ies) deps? requires? required requirements? declares? declared lists? listed
  pins? pinned pulls uses? needs? not no any range constraint third-party external only just section block marked specifies (dev|peer|optional)Dependenc(y|ies)
  by plugin appears peerDependenciesMeta project.dependencies been dropped removed modules root major minor used mentioned zero build full sits unscoped relies mandatory hard core extras? through via protocol workspace using runtime production regular direct directly indirect dev development dev-only peer optional`);
const DEPENDING = /depend|(under|in) the \S+ extra$|dev-only|\bdeps?\b|require|\bpin(s|ned)?\b|\buses\b|pulls in/i;
const VERSION = /^[<>=^~!]{0,2}v?\d+(\.(\d+|x|\*))*([-+][\w.-]*)?(,[<>=!]+[\d.]+)*$/;
const OPTIONAL_PEER = /\boptional (peer\b|in peerDependenciesMeta)/;
const BOUNDS: [RegExp, string][] = [
  [
    / (?:at least|no older than|minimum(?: of)?) (?:version )?(\S*\d\S*)|(\S*\d\S*) (?:or|and) (?:newer|later|higher|above|up|greater)|(v?[\d.]+)\+(?= |$)/,
    ">=",
  ],
  [/ (?:older than|below|before|lower than|less than|earlier than) (?:version )?(\S*\d\S*)/, "<"],
  [/ (?:newer than|above|later than|higher than) (?:version )?(\S*\d\S*)/, ">"],
  [/ (?:at most) (?:version )?(\S*\d\S*)|(\S*\d\S*) or (?:older|earlier|lower|below)/, "<="],
];

/** "3.8 or newer" as `>=3.8`, and `name>=1` as two words. */
export const withBounds = (sentence: string): string =>
  BOUNDS.reduce(
    (text, [wording, sign]) =>
      text.replace(wording, (_, ...found: unknown[]) => ` ${sign}${found.find((each) => typeof each === "string")}`),
    ` ${sentence}`,
  )
    .replace(/([<>]=?|[=~]=) (?=v?\d)/g, "$1")
    .replace(/ +/g, " ")
    .trim();

const wordsOf = (sentence: string): string[] =>
  reveal(withBounds(sentence))
    .replace(/["']s?(?= |$)|(?<=^| )["']/g, "")
    .replace(/(?<=[a-z\]])(?:@(?=[\^~v\d])|(?=[<>=~]=))/gi, " ")
    .split(/ +/);

const isOwn = (word: string, { names }: Context): boolean =>
  names.some((name) => name.toLowerCase() === word.toLowerCase());

export function readVersion(sentence: string, context: Context): Reading[] {
  const words = wordsOf(sentence);
  const versions = words.filter((word) => VERSION.test(word));
  const negated = words.includes("not");
  const others = words.filter((word) => !VERSION.test(word) && word !== "not" && !isOwn(word, context));
  const isRange = versions.length === 1 || versions.every((word) => /^[<>]/.test(word));
  // "the installed compiler" is the target under another name.
  const isTarget = (word: string): boolean =>
    /^[a-z]+$/.test(word) && sentence.toLowerCase().startsWith(`the installed ${word} `);
  const unread = others.filter((word) => !ABOUT_VERSIONS.test(word) && !isTarget(word));
  if (unread.length) {
    // "The tests run on Jest 29" is false if another version is installed, whatever the tests do.
    const [version = "", another] = versions;
    const isInUse =
      /\b(installed|uses|using|runs? on)\b/.test(sentence) && !DENIAL.test(sentence) && !HEDGE.test(sentence);
    return isInUse && !another && isOwn(words[words.indexOf(version) - 1] ?? "", context)
      ? [{ checks: [check(context.target, "version", version)], unread }]
      : [];
  }
  if (versions.length && isRange) return [complete(check(context.target, "version", versions.join(" "), { negated }))];
  return versions.length === 0 && words.includes("installed")
    ? [complete(check(context.target, "exists", "", { negated }))]
    : [];
}

function groupOf(sentence: string): string | undefined {
  const groups: [string, RegExp][] = [
    ["dev", /\bbuild req|\bdev(elopment|-only|Dependenc\w+)?\b/i],
    ["peer", /\bpeer/i],
    ["optional", /\boptional|\bextras?\b/i],
    ["indirect", /\bindirect\b/],
    [
      "runtime",
      /\b(runtime|production|regular|mandatory|hard|core|required (?=(project )?dep))|project\.dependencies|(under|in) (the |its )?`?"?dependencies\b/,
    ],
    ["direct", /\bdirect(ly)?\b/],
  ];
  if (OPTIONAL_PEER.test(sentence)) return "peer";
  const said = groups.filter(([, wording]) => wording.test(sentence)).map(([group]) => group);
  return said.filter((group) => group !== "direct" || said.length === 1).join() || undefined;
}

export function readDependency(sentence: string, context: Context): Reading[] {
  // In "has a docs extra", the name is a group's, and no package's.
  if (
    !DEPENDING.test(sentence) ||
    /requires-python|python_requires|dependency group/.test(sentence) ||
    /\b(an?|no) (?!optional )\S+ extra\b/.test(sentence)
  )
    return [];
  // "a dev dependency, not a runtime one" says its first half twice.
  const [said = "", contrast] = sentence
    .replace(/ (among|in|under) (?:the )?dependencies or devDependencies$/, " listed")
    .replace(/ (?:behind|under|in|via|through) the (\S+) extra$/, " extra")
    .split(/ (?:, |and |but |, but )not (?=an? |in |under |(?:dev|peer)?[dD]ependencies)| rather than /);
  // In "v2 requires testify v1.8.4", the first word is the module's folder, and no range.
  const words = wordsOf(said.replace(/^(?:[Tt]he |[Ii]n )?v\d+(?: ,| module)? (?!of |is )/, ""));
  const isPin = /\bpin(s|ned)?\b/.test(said);
  const range = words.includes("protocol")
    ? "workspace:"
    : words
        .filter((word) => VERSION.test(word))
        .join(" ")
        .replace(isPin ? /^(?=\d+\.\d+\.\d+$)/ : /^$/, isPin ? "=" : "");
  const named = words.filter((word) => !VERSION.test(word) && !ABOUT_DEPENDENCIES.test(word) && !isOwn(word, context));
  // To list or pin a package says nothing of its group, and "depends on" may or may not count development.
  const group =
    groupOf(named.reduce((rest, name) => rest.replace(name, ""), said)) ??
    ((range && !/requir|depend/.test(said)) ||
    /\b(lists?|listed|mentioned|declares?|declared|pins?|pinned|uses?)\b/.test(said)
      ? "any"
      : undefined);
  const negated = DENIAL.test(said) || /\bzero\b/i.test(said);
  const isManifest = context.kind !== "package";
  const target =
    isManifest || named.length ? { location: context.target.location, symbol: [] } : { location: ".", symbol: [] };
  const names = named.length ? named : isManifest ? ["*"] : [context.target.location];
  const isList = names.length === 1 || (!range && said.split(/ , | and /).length >= names.length);
  if (
    !isList ||
    // "Is pinned" and "is not pinned" speak of a range that the sentence does not give.
    (isPin && !range) ||
    names.some((name) => NUMBERS.includes(name)) ||
    names.some(
      (name) => /^[a-z]+(ly|ed|ing)$/.test(name) && !context.evidence.includes(name) && !said.startsWith(`${name} is `),
    ) ||
    group?.includes(",") ||
    (negated && / extra$/.test(sentence)) ||
    names.some((name) => !/^(\*|@?[\w./-]+)$/.test(name) || /^(python|node(\.js)?|go)$/i.test(name))
  )
    return [];
  if (names[0] === "*" && (!negated || range)) return [];
  const argument = (name: string, kind: string | undefined): string =>
    [name, range, kind && `(${kind})`].filter(Boolean).join(" ");
  // A project uses much that it does not declare, and Go has no group for development.
  const isLoose = (/\buses\b/.test(said) && !range) || (group === "dev" && target.location.endsWith("go.mod"));
  if (isLoose && negated) return [];
  // In "the gin wrapper pins gin v1.9.1", the words before the verb name no dependency.
  if (
    isManifest &&
    named.includes(/^[Tt]he (?:\S+ )*?(\S+) (?:pins|requires|depends|uses|lists|declares|needs) /.exec(said)?.[1] ?? "")
  )
    return [];
  const checks = names.map((name) =>
    check(target, "depends-on", argument(name, group), {
      negated,
      verifiesOnly: (isLoose || said.includes("peerDependenciesMeta")) && !negated,
    }),
  );
  const other = contrast && groupOf(contrast);
  const denials = other
    ? names.map((name) => check(target, "depends-on", argument(name, other), { negated: true }))
    : [];
  const extra = / (?:behind|under|in|via|through) the (\S+) extra$/.exec(sentence)?.[1];
  if (extra && !negated)
    checks.push(...names.map((name) => check(target, "value", `${reveal(extra)} includes ${name}`, { guessed: true })));
  if (OPTIONAL_PEER.test(said) && !negated)
    checks.push(
      ...names.map((name) =>
        check(target, "value", `/peerDependenciesMeta/${name.replace("/", "~1")}/optional = true`),
      ),
    );
  const isOnly = words.some((word) => /^(only|just)$/.test(word)) && !/ (only|just) (used as )?an? /.test(said);
  if (/ (only|just) (used as )?an? /.test(said) && group !== "runtime")
    denials.push(...names.map((name) => check(target, "depends-on", `${name} (runtime)`, { negated: true })));
  const isSole = /\b([Tt]he|[Ii]ts) only (runtime |production )?dependenc(y|ies)($| is | are )/.test(said) && !negated;
  if (isSole) denials.push(check(target, "depends-on", `* except ${names.join(" ")}`, { negated: true }));
  return [{ checks: [...checks, ...denials], unread: (isOnly && !isSole) || (contrast && !other) ? ["only"] : [] }];
}
