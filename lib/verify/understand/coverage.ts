// Whether prose says more than its evidence shows.
import { fitsDescription, isTypeWord } from "../code/described-type.js";
import { readSignature } from "../code/pasted-signature.js";
import type { Context } from "./check.js";
import { FACTUAL } from "./remarks.js";
import { identifiersIn, oneOf, partsOfNames, reveal } from "./words.js";

/** Words that claim no more than that a name occurs. */
const OCCURRING = oneOf(
  "the an? its it this that their of to in on for from with by at and via we use reference contain include list mention appear here",
);
/** Words that only say what sort of code it is. No verb of doing is among them: any code would "show" it. */
const PLAIN = oneOf(`
  is are has have as into through under which there itself own both then also up inside internally directly initially among
  line code here file module package function method class variable constant field property option setting value statement
  entry key script section alias hook helper instance handler wrapper object type interface struct protocol workspace directive
  flag header attribute member tag config configuration folder directory environment version constraint project library
  called named predefined`);
const KIND = oneOf(
  "function method class variable constant field property attribute option object type interface struct instance map list set",
);
const ASSIGNS = /(?<![=!<>])=(?!=)|\bset\w*\(|^[\w"'.-]+: +[^|]*$/i;
/** Words that the code shows in another spelling. */
const SHOWN_BY: [words: RegExp, code: RegExp][] = [
  [oneOf("set assign store initialise initialize configure start out point"), ASSIGNS],
  [oneOf("default fall back"), /(?<![=!<>])=(?!=)|\|\||\?\?| or |default|^[\w"'.-]+: +[^|]*$/i],
  [oneOf("define declare"), /^(export |const |let |var |def |func |function |class |type |[\w$.]+ = |define)/],
  [oneOf("call calling invoke run pass delegate"), /^(?!def |func |function )[^{]*\w\(/],
  [oneOf("create construct build built"), /\bnew \w|\bcreate\w*\(|\bNew\w*\(/],
  [oneOf("read"), /^[\w$.?]+(\[.*\])?$|\.get\(|[gG]etenv\(|^[^=]*= .*\w\.\w/],
  [oneOf("take accept expect parameter argument signature receive"), /^(def|func|function|async|constructor)\b|: \w/],
  [oneOf("return"), /\)\s*(:|->|=>)?\s*[\w(*[][^{]*(?<!\(\))\s*\{?$|^[A-Z]\w*[<[]/],
  [oneOf("optional"), /\?:/],
  [oneOf("goroutine start"), /^go /],
  [oneOf("generic over"), /\w[<[][A-Z]/],
  [oneOf("slice array"), /\[/],
  [oneOf("pointer"), /\*/],
  [oneOf("boolean"), /\bbool|true|false/i],
  [oneOf("or newer later higher least minimum supported"), />=/],
  [oneOf("depend dependency requires need"), /["':=\d]/],
  [oneOf("extend inherit derive subclass base"), /\bclass \w+(\(| extends )/],
  [oneOf("getter"), /\bget \w|@property|Getter/],
  [oneOf("function method"), /\b(def|func|function)\b/],
  [oneOf("tagged"), /\w:"/],
  [oneOf("memoised memoized cached"), /cache/],
  [oneOf("coroutine"), /\basync\b/],
  [oneOf("variadic rest"), /\.\.\.|\*args/],
  [oneOf("string"), /\bstr\b|["'`]/],
  [oneOf("integer number"), /\b(u?int\d*|float\d*)\b/],
  [oneOf("enable enabled turn turned"), /\btrue\b/i],
  [oneOf("disable disabled off"), /\bfalse\b/i],
  [oneOf("import requires come load pull"), /\b(require|import)\b/],
  [oneOf("export expose"), /\bexports?\b/],
  [oneOf("throw raise"), /\b(throw|raise)\b/],
  [oneOf("event"), /\bemit\(/],
  [oneOf("constructor"), /\bthis\.|\bself\.|__init__|options\./],
  [oneOf("ms millisecond"), /\d{3}/],
  [
    oneOf("check test compare detect against look"),
    /[=!]==?|\bif .* in |HasPrefix\(|\.(is|Is|As)\(|[Ee]quals?\(|[Cc]ompare|\binstanceof\b/,
  ],
  [oneOf("check"), /\b[Ii]s[A-Z]\w*\(/],
  [oneOf("empty"), /\{\}|\[\]$/],
  [oneOf("validate"), /\b(check|assert)\w*\(/],
  [oneOf("hash"), /hash|\b(sha\d+|md5)\b/i],
  [oneOf("serialise serialize"), /\b(dumps|stringify|Marshal)\(/],
  [oneOf("parse"), /\b(loads?|safe_load|Unmarshal)\(/],
  [oneOf("synchronously"), /Sync\(/],
  [oneOf("union"), /^(export )?type .*= .*\|/],
  [oneOf("just kept same equal"), /^(\w+ ){0,2}[\w.]+ += [\w.]+;?$|^type \w+ \S+$/],
  [oneOf("register listener listen event"), /\.(on|once|addEventListener)\(/],
  [oneOf("message saying reading"), /(Error|errors\.New|Errorf)\(["'`]/],
  [oneOf("text message"), /^[\w%.:!-]+( [\w%.:!-]+)+$/],
  [oneOf("guard narrowing predicate"), /\b\w+ is \w/],
  [oneOf("honour honor consult respect"), /^[\w$]+(\.[\w$]+)+$/],
];
/** Verbs that say no more than that a call's result is used, which a line shows by keeping or returning it. */
const OBTAINING = oneOf("get obtain read come pick look find build make create generate compute convert wrap");
const KEEPS_RESULT = /(^\s*return |[^=!<>]= ).*\w\(/;
/** Words for what a setting does. */
const SHOWN_BY_SETTING: [words: RegExp, entry: RegExp][] = [
  [oneOf("output configured mode marked declared run point map"), /./],
  [oneOf("compile compiled"), /"(target|outDir)"/],
  [oneOf("build go"), /"outDir"/],
  [oneOf("esm"), /"type": *"module"/],
  [oneOf("console"), /scripts/],
  [oneOf("subpath"), /"exports"/],
  [oneOf("pin pinned"), /(==|@|\sv|: *")\d+\.\d/],
  [oneOf("constrained"), /["<>=^~]\d/],
  [oneOf("free"), /\bfalse\b/],
];

const stems = (word: string): string[] => [
  word,
  word.replace(/s$/, ""),
  word.replace(/e?[sd]$|ing$/, ""),
  word.replace(/d$/, ""),
];
const figures = (text: string): string => text.replace(/(?<=\d)_(?=\d)/g, "").replace(/["'`]/g, '"');
const isLiteral = (word: string): boolean => /^(["']|-?\d)/.test(word);

/** Whether a word that is code, a literal or a sign stands in the evidence as it is, and not only in its parts. */
function standsWhole(word: string, { evidence, line, target, names }: Context): boolean {
  // `int64` does not show "an int".
  if (/^(u?int\d*|float\d*|Set|Map)$/.test(word)) return identifiersIn(evidence).includes(word);
  if (/^["']/.test(word)) return figures(evidence).includes(figures(word)) || evidence === word.slice(1, -1);
  if (/\w[[<{]|^[*[@<>=!]/.test(word)) return evidence.replace(/\s/g, "").includes(word.replace(/\s/g, ""));
  const known = identifiersIn([evidence, line, target.location, ...target.symbol, ...names].join(" "));
  return !/\p{Ll}\p{Lu}|\p{L}[_.]\p{L}/u.test(word) || identifiersIn(word).every((name) => known.includes(name));
}

/** Whether the evidence gives the word the part that the words before it do: what is returned, assigned, or the thing's kind. */
function playsItsPart(word: string, before: string, ahead: string, { evidence, target }: Context): boolean {
  if (/(^| )(is|are) (an? |the )?(\S+ )?$/.test(before) && KIND.test(word) && !/^type guard/.test(ahead)) {
    return (
      identifiersIn(evidence).includes(word) || SHOWN_BY.some(([said, code]) => said.test(word) && code.test(evidence))
    );
  }
  // These words are also parts of many names, and have to stand as themselves.
  if (word === "async" || (word === "error" && /(^| )of (type )?$/.test(before))) {
    if (!identifiersIn(evidence).includes(word)) return false;
  }
  if (ahead.startsWith("default export")) return /export default|module\.exports =/.test(evidence);
  if (/^\w+(-\w+)+ package/.test(ahead)) return evidence.includes(word);
  const [, pointed] = /^pointer to (?:an? )?(\w+)/.exec(ahead) ?? [];
  if (pointed) return evidence.includes(`*${pointed}`);
  // A result's type does not show what is taken.
  const taken = /(^| )(takes|accepts) (?!.*return)/.test(before) && readSignature(evidence)?.parameters;
  if (taken && /^(bool|string|error)$/.test(word))
    return taken.some(({ type = "" }) => type.includes(word.slice(0, 3)));
  // `async def` is somewhere in many a function that is not async.
  if (/^(async|static|private|protected|abstract|readonly|deprecated)$/.test(word))
    return evidence.includes(target.symbol.at(-1) ?? "");
  if (/(^| )return(s|ing) (?!.*( and | , ))/.test(before) && !OCCURRING.test(word)) {
    const returned =
      readSignature(evidence)?.returns ??
      /\breturn ([\w$.]+);?$/.exec(evidence)?.[1] ??
      (/^[^(]*\w\(|\breturn\b/.test(evidence) ? "" : evidence);
    return isTypeWord(word)
      ? fitsDescription(returned, word) === true
      : returned.toLowerCase().includes(word.toLowerCase());
  }
  if (
    ahead !== word ||
    !/(^| )(is|to|as|equals) $/.test(before) ||
    !/(^| )(is|sets?|defaults?|equals|back|starts) /.test(before)
  )
    return true;
  const given = /(?:[=:,]|\|\||\?\?| or|\)\((?=")) *([^=:,]+?)\)?[;,]?$/
    .exec(figures(evidence).replace(/"[^"]*"/g, (text) => text.replace(/[=:,]/g, "\0")))?.[1]
    ?.replaceAll("\0", ":");
  const plain = (text = ""): string => figures(text).replace(/[=:,]/g, ":").replace(/^"|"$/g, "").toLowerCase();
  return (
    plain(given) === plain(word) ||
    (!isLiteral(word) &&
      (PLAIN.test(word) ||
        SHOWN_BY.some(([said, code]) => said.test(word) && code.test(evidence)) ||
        plain(given).startsWith(`${plain(word)}_`) ||
        plain(given).endsWith(`.${plain(word)}`)))
  );
}

/** The words of prose that neither its evidence nor its target shows. */
export function beyondEvidence(written: string[], context: Context): string[] {
  const { evidence, line, target, names, kind } = context;
  const words = written.map((word) => reveal(word).replace(/(?<=\w)'s$|\(\)$/, ""));
  const isSetting = kind === "data" || kind === "text";
  // `devDependencies` above a line does not show that it is among the "dependencies".
  const around = isSetting
    ? (line.toLowerCase().match(/[\w-]+/g) ?? [])
    : partsOfNames(line.replace(/\b(export|default|import|return|async|static)\b/g, "")).filter(
        (part) => !FACTUAL.test(part),
      );
  const shown = new Set(
    [...[evidence, target.location, ...target.symbol, ...names].flatMap(partsOfNames), ...around].flatMap(stems),
  );
  const isName = kind !== "data" && /^[\w$#]+(\(\))?$/.test(evidence);
  const isPlain = (stem: string): boolean =>
    OCCURRING.test(stem) ||
    (!isName && (PLAIN.test(stem) || SHOWN_BY.some(([said, code]) => said.test(stem) && code.test(evidence)))) ||
    (isSetting
      ? SHOWN_BY_SETTING.some(([said, entry]) => said.test(stem) && entry.test(line))
      : OBTAINING.test(stem) && KEEPS_RESULT.test(line));
  const isShortened = (stem: string): boolean =>
    stem.length > 5 &&
    !FACTUAL.test(stem) &&
    partsOfNames(evidence).some((short) => short.length > 3 && stem.startsWith(short));
  const isShown = (part: string): boolean =>
    stems(part).some((stem) => shown.has(stem) || isPlain(stem) || isShortened(stem));
  const isOnLine = (word: string): boolean => /^[A-Za-z]\w*[A-Z_.][\w.]*$/.test(word) && line.includes(word);
  // "A is 1 and B is 2" is not shown by code that says the reverse.
  const places = words.filter(isLiteral).map((word) => figures(evidence).indexOf(figures(word)));
  const isCrossed = places.some((place, i) => place < (places[i - 1] ?? -1));
  // "Allows X" and "is X" are not shown by `X = false`.
  const isDenied = /\bfalse\b/i.test(evidence) && !/\b(false|off|disable[ds]?|free)\b/i.test(words.join(" "));
  if (isCrossed || isDenied) return written;
  return written.filter((_, i) => {
    const word = words[i] ?? "";
    if (
      !standsWhole(word, context) ||
      !playsItsPart(word, `${words.slice(0, i).join(" ")} `, words.slice(i).join(" "), context)
    )
      return true;
    // `%j` has no parts that are words.
    if (/^[%:-]+\w/.test(word)) return !evidence.includes(word);
    // `OPTIONS` is a value, though "options" is a plain word.
    if (/^[A-Z]{4,}$/.test(word) && stems(word.toLowerCase()).some(isPlain)) return !evidence.includes(word);
    const namesFile = target.location.toLowerCase().includes(`.${word.toLowerCase()}rc`);
    return !isOnLine(word) && !namesFile && !partsOfNames(word).every(isShown);
  });
}
