// Sentences about a JSON, YAML or TOML file.
import { type Context, check, complete, joined, type Reading } from "./check.js";
import { withBounds } from "./packages.js";
import { isUnbacked, readValue, splitList } from "./phrases.js";
import { isCode, oneOf, reveal } from "./words.js";

const NOISE = oneOf(
  "the an? any its our this manifest field key option setting entry directive flag section table compiler compile mode default package project config value property monorepo declared configured minimum required supported list array globs published just job",
);

const NAMES_KEY = / (script|extra|key|field|section|entry|workspaces)$/;

/** The keys that some words name, such as `scripts.test` for "the test script". */
function keysOf(phrase: string, { names, target }: Context): { keys: string; guessed: boolean } | undefined {
  const words = phrase
    .replace(/'s |\b(?:console (?=script)|CI (?=matrix))/g, " ")
    .split(/ +/)
    .filter(
      (word, i, all) =>
        word &&
        !NOISE.test(word) &&
        (!names.includes(reveal(word)) || /^(script|console|directive|version)$/.test(all[i + 1] ?? "")),
    )
    .map((word) => reveal(word).replace(/^["'[]|["'\]]$/g, ""));
  const [first = "", second] = words;
  const workspaces = target.location.endsWith(".yaml") ? "packages" : "workspaces";
  const known = {
    "module path": "module",
    "module name": "module",
    "go version": "go",
    "entry point": "main",
    "main entry point": "main",
    "main entry": "main",
    "node engine": "engines.node",
    "node version": "engines.node",
    "python version": "requires-python",
    workspace: workspaces,
    workspaces,
    "workspace packages": workspaces,
  }[words.join(" ").toLowerCase()];
  if (known) return { keys: known, guessed: true };
  if (/^\S+ (dependency )?group$/.test(words.join(" "))) return { keys: `dependency-groups.${first}`, guessed: true };
  if (words.length === 2 && /^(script|extra)$/.test(second ?? ""))
    return {
      keys: `${second === "script" ? "scripts" : "optional-dependencies"}.${first}`,
      guessed: !target.location.endsWith(".json") && second === "script",
    };
  if (words.length === 2 && /'s /.test(phrase)) return { keys: words.join("."), guessed: true };
  if (first === "script" || words.length === 0 || words.length > 4 || !words.every((word) => /^[\w@./:-]+$/.test(word)))
    return undefined;
  return { keys: words.join("-"), guessed: words.length > 1 || (!isCode(first) && !phrase.startsWith('"')) };
}

function readStatement(words: string, context: Context): Reading[] {
  const target = { location: context.target.location, symbol: [] };
  const negated = / (not|no) |^(not|[Nn]o) /.test(words);
  const text = withBounds(
    words
      .replace(/(?:(?:does|do) )?not /, "")
      .replace(/\b[Nn]o /, "a ")
      .replace(/ list(?= includes| contains)| in the (?:TypeScript |TS )?config$/, "")
      .replace(/^(.+) is (?:defined|declared|present)$/, "has $1"),
  );
  const isSetTo = / set to /.test(text);
  const about = (phrase: string, relation: string, values: (string | undefined)[]): Reading[] => {
    const found = keysOf(phrase || context.target.symbol.join("."), context);
    if (!found || values.includes(undefined) || (negated && values.length > 1)) return [];
    return [
      complete(
        ...values.map((value) =>
          check(target, "value", `${found.keys}${relation}${value}`, {
            negated,
            guessed: found.guessed || target.location.endsWith("go.mod"),
            verifiesOnly: relation
              ? isUnbacked(value ?? "", context.evidence) && relation !== " includes " && !isSetTo
              : !negated && !NAMES_KEY.test(phrase) && !isCode(phrase) && !context.evidence.includes(found.keys),
          }),
        ),
      ),
    ];
  };
  const one = (phrase = ""): string | undefined => (phrase === "none" ? phrase : readValue(phrase, true));
  const items = (phrase = ""): (string | undefined)[] =>
    splitList(phrase.replace(/ (with|on|to) | (?=--?\w)/g, " and ")).map((item) =>
      one(item.replace(/^(the|an?) /, "")),
    );
  const includes = (keys: string, list: string | undefined): Reading[] =>
    about(keys.replace(/\b(en|dis)abled (\S+)$/, "$2 $1able"), " includes ", items(list));
  const wordings: [RegExp, (...parts: string[]) => Reading[]][] = [
    [
      /^(?:.* )?(?:requires?|needs?|asks for|targets?|declares?|supports?(?= \S+ >=)) (python|node|go)(?:\.js)? (?:version )?(\S+)$/i,
      (runtime = "", range) =>
        about(`${runtime} version`, " = ", [runtime.toLowerCase() === "go" ? range?.replace(">=", "") : range]),
    ],
    [
      /^(python|node|go)(?:\.js)? ([\d.]+) is the (?:minimum|lowest|oldest)(?: supported| required)?(?: version)?$/i,
      (runtime = "", version) => about(`${runtime} version`, " = ", [/^go$/i.test(runtime) ? version : `>=${version}`]),
    ],
    [
      /^(?:[Tt]he build backend is|(?:.* )?(?:builds|built) with(?: the)?|(?:.* )?uses(?= \S+ as (?:its|the) build backend$)) ([a-z][\w.-]+)(?: as \w+ build backend| backend)?$/,
      (backend = "") =>
        negated || !target.location.endsWith("pyproject.toml")
          ? []
          : [
              complete(
                check(target, "mentions", backend, { silent: true }),
                check(target, "mentions", `build-backend = "${backend}`, { verifiesOnly: true }),
              ),
            ],
    ],
    [/^(?:.* )?compiles (?:to|for|with(?: the)? target) (es\w+)$/i, (version) => about("target", " = ", [version])],
    [
      /^(?:.* )?(?:is licensed(?: under(?: the)?)? (\S+)(?: licen[cs]e)?|is (\S+)[ -]licensed)$/,
      (after, before) => about("license", " = ", [after ?? before]),
    ],
    [/^(?:[Tt]he )?tests (?:are )?run (?:with|by|on) (\S+)$/, (runner) => includes("the test script", runner)],
    [/^(\S+) (?:is configured|runs) (?:in|as) strict(?: mode)?$/, (tool) => about(`${tool}'s strict`, " = ", ["true"])],
    [
      /^(?:[Tt]he )?(\S+)(?: linter)? is (en|dis)abled$/,
      (linter, state) => (/golangci/.test(target.location) ? includes(`linters's ${state}able`, linter) : []),
    ],
    [/^.* with (\S+) (?:set to |(?<=type ))(\S+)$/, (key = "", value) => about(key, " = ", [one(value)])],
    [/^(?:.* )?extends (?:the shared )?(\S+)$/, (base) => includes("`extends`", base)],
    [
      /^(?:.* )?(?:has|sets|with|is declared as) ("[\w-]+"): (\S+)$/,
      (key = "", value) => about(key, " = ", [one(value)]),
    ],
    [
      /^(?:[Tt]he )?module path ends (?:in|with) (\/v\d+)$/,
      (suffix = "") => about("module path", " includes ", [suffix.slice(1)]),
    ],
    [
      /^.* matrix (?:includes|covers) (?:Node |Python |Go )?(\d[\d.x]*)$/,
      // A version may also be added to a matrix further down, so only one that the file lacks is refuted.
      (version = "") =>
        negated
          ? []
          : ["node-version", "node", "python-version", "go-version"].map((key) =>
              complete(
                check(target, "mentions", version.replace(/\.x$/, ""), { silent: true }),
                check(target, "value", `matrix.${key} includes ${version}`, { verifiesOnly: true }),
              ),
            ),
    ],
    [/^(?:.* )?(workspaces) are (.+)$/, (keys = "", list) => includes(keys, list)],
    [
      /^(?:.* )?is (?:(?:declared|marked|published|configured) as )?(?:an? )?(?:ESM|ES module)(?:-only)?(?: package)?$/,
      () => about("`type`", " = ", ['"module"']),
    ],
    [
      /^(.+?) (?:is|are) (?:among|one of|in|part of|(?:listed|included) (?:in|under)) (.+)$/,
      (item, keys = "") => includes(keys, item),
    ],
    [
      /^(.*?) ?(?:is set to|is pinned to|is constrained to|is named|is called|is|are|equals|points (?:to|at)|says) (.+)$/,
      (keys = "", value) => about(keys, " = ", [one(value)]),
    ],
    [
      /^(?:.* )?(?:sets?|pins?|declares?) (.+?) (?:to|as) (.+)$/,
      (keys = "", value) => about(keys, " = ", [one(value)]),
    ],
    [
      /^(?:.* )?(enables?|turns on|disables?|turns off) (.+)$/,
      (verb = "", keys = "") => about(keys.replace(/ mode$/, ""), " = ", [String(/en|on$/.test(verb))]),
    ],
    [
      /^(.+?) (?:runs?|uses?|includes?|contains?|lists?|calls?|invokes?|pulls? in|passes|installs?|covers?) (.+)$/,
      (keys = "", list) => includes(keys, list),
    ],
    [
      /^(?:.* )?(?:has|have|defines?|declares?|[Tt]here is) (.+?)(?: in the optional dependencies)?$/,
      (keys = "") => (negated && !NAMES_KEY.test(keys) ? [] : about(keys, "", [""])),
    ],
  ];
  return wordings.flatMap(([wording, read]) => {
    const match = wording.exec(text);
    return match ? read(...match.slice(1)) : [];
  });
}

export function readSetting(words: string, context: Context): Reading[] {
  const whole = readStatement(words, context);
  const parts = words
    .replace(/ , with (\S+) set to /, " ; $1 is set to ")
    .split(/ ; | , (?=its |the |it )/)
    .map((part) => readStatement(part, context)[0]);
  return parts.length > 1 ? (parts.every((part) => part !== undefined) ? [joined(parts)] : []) : whole;
}
