import { escapeRegExp } from "../../input/template.js";
import type { Truth } from "../answer.js";
import { anyOf } from "../answer.js";
import { closingOf, splitOutside } from "../tokens.js";

/** The words for a kind of type, and how the four languages write it. A group holds the type's element. */
const KINDS: [words: RegExp, written: RegExp][] = [
  [/^(string|str|text)$/, /^(?:string|str|String|"[^"]*")$/],
  [/^(number|numeric)$/, /^(?:number|u?int\d*|uintptr|byte|rune|float\d*|-?[\d.]+)$/],
  [/^int$/, /^int$/],
  [/^integer$/, /^(?:u?int\d*|uintptr|byte|rune)$/],
  [/^float$/, /^float\d*$/],
  [/^(bool|boolean)$/, /^(?:bool|boolean|true|false)$/],
  [/^byte$/, /^(?:byte|uint8)$/],
  [/^bytes$/, /^(?:bytes|\[\]byte)$/],
  [/^error$/, /^(?:error|Error)$/],
  [
    /^(array|list|slice)$/i,
    /^(?:(?:readonly )?([^|]+|\(.*\))\[\]|(?:\w+\.)?(?:(?:Readonly)?Array|[Ll]ist)(?:[<[](.*)[>\]])?|\[\](.+))$/,
  ],
  [/^(map|dict|dictionary)$/, /^(?:map\[.*|(?:\w+\.)?(?:Map|[Dd]ict|Record)(?:[<[].*)?)$/],
  [/^set$/, /^(?:\w+\.)?[Ss]et(?:[<[](.*)[>\]])?$/],
  [/^tuple$/, /^(?:(?:\w+\.)?[Tt]uple(?:\[.*)?|\[.+\])$/],
  [/^promise$/i, /^Promise(?:<(.*)>)?$/],
  [/^pointer$/, /^\*(.+)$/],
  [/^channel$/, /^(?:<-\s*)?chan(?:\s*<-)?\s*(.+)$/],
  [/^(function|func|callback|callable)$/, /^(?:(?:<.*>)?\(.*\) => .*|func\(.*|(?:\w+\.)*(?:Callable|Function)\b.*)$/s],
];
/** Types made of these alone hide nothing behind an alias or a base class. */
export const PLAIN =
  /^(string|str|number|u?int\d*|float\d*|bool|boolean|bytes?|rune|error|void|None|null|undefined|unknown|readonly|map|dict|list|set|tuple|func|chan|Array|Promise|Map|Set|Record)$/;
/** So many things are one of these that another name does not rule it out. */
export const SUPERTYPE =
  /^(Error|Exception|Object|Function|Stream|Readable|Writable|Iterable|Iterator|Generator|Mapping|Sequence|Reader|Writer|Buffer|EventEmitter|Handler|Promise|Symbol|String|Number|Boolean)$/;

export const isTypeWord = (word: string): boolean => KINDS.some(([words]) => words.test(word));
export const isDescription = (type: string): boolean => /^(an?|the) /.test(type);

const singular = (word: string): string =>
  word !== "bytes" && isTypeWord(word.replace(/s$/, "")) ? word.replace(/s$/, "") : word;

const SCALAR = /^(string|str|text|number|numeric|u?int\d*|uintptr|integer|float\d*|bool|boolean|byte|rune)$/;
const LAZY = /^(?:\w+\.)*(?:Async)?(?:Iterator|Generator)\[(.*)\]$/s;

/**
 * Go's `State~int` is the defined type `State` with an `int` beneath it, and `~int` is the declaration of such a type.
 * A `State` is no string. Whether it is "an int" is a matter of wording, except in its declaration.
 */
function fitsDefined(name: string, beneath: string, description: string): Truth {
  if (beneath.startsWith("[]") && /\barray\b/.test(description)) return undefined;
  if (fitsDescription(name || beneath, description.replace(/ type$/, ""))) return true;
  if (beneath === "func" && /^(an? |the )?([a-z]+ )?func(tion)?$/.test(description)) return true;
  const [, word = ""] = /^(?:(?:an?|the) )?(\w+)(?: (?:number|value|type))?$/.exec(description) ?? [];
  if (!isTypeWord(word) || name.toLowerCase().includes(word.slice(0, 3))) return undefined;
  if (word === "int" && (/^(uint|byte)/.test(beneath) || /\bDuration$/.test(name))) return false;
  if (word === "error" && beneath === "func") return false;
  if (!SCALAR.test(beneath)) {
    // A struct may be a decimal number, and a slice of bytes may be text.
    return SCALAR.test(word) && !/^(number|numeric|text)$/.test(word) ? false : undefined;
  }
  // Its methods may make it an error, and its bits a set.
  return !/^(error|set|bytes|callback)$/.test(word) && fitsDescription(beneath, word) === false ? false : undefined;
}

/** Whether a type, as it is written, is what a description such as `an array of strings` says. */
export function fitsDescription(written: string, description: string): Truth {
  // A variadic parameter is described by its element as often as by its slice.
  if (written.startsWith("..."))
    return anyOf([written.slice(3), `[]${written.slice(3)}`].map((each) => fitsDescription(each, description)));
  // People call Go's `[32]byte` and TypeScript's `[string, number]` an array, a list or just bytes.
  if (/(^|~)\[\w+\][\w*]|^(readonly )?\[.+\]$/.test(written) && /\b(array|list|bytes)\b/.test(description))
    return undefined;
  const [, defined = "", beneath] = /^([\w.]*(?:\[[^~]*\])?)~(.+)$/s.exec(written) ?? [];
  if (beneath) return fitsDefined(defined, beneath, description);
  const [, front = "", element] =
    /^(?:(?:an?|the) )?(.+?)(?: (?:of|to|for|resolving to) (.+))?$/s.exec(description) ?? [];
  const words = front.split(" ").map(singular);
  const head = words.at(-1) ?? "";
  const inner = element ?? (words.length === 2 && KINDS.some(([kind]) => kind.test(head)) ? words[0] : undefined);
  const isSpeltOut = words.length > 1 && /^\*?(?:\w+\.)*(\w+)$/.exec(written)?.[1]?.toLowerCase() === words.join("");
  if (isSpeltOut && element === undefined) return true;
  // In "an ok bool" and "the test hook", the first word only says what it is for.
  const isLabelled =
    words.length === 2 &&
    /^[a-z]+$/.test(words[0] ?? "") &&
    !isTypeWord(words[0] ?? "") &&
    !/^(optional|nullable|array|list|slice|promise|pointer)$/.test(head) &&
    !/^(optional|nullable|readonly|unsigned)$/.test(words[0] ?? "");
  if (isLabelled) return fitsDescription(written, head === "flag" ? "bool" : head);
  if (head === "value" && words.length === 1) return true;
  if (words.length > 1 && inner !== words[0]) return undefined;
  if (/^[a-z]+s$/.test(head) && !isTypeWord(head) && fitsDescription(written, head.slice(0, -1))) return true;
  const isPlain = (type: string): boolean => (type.match(/\w+/g) ?? []).every((name) => PLAIN.test(name));
  if ([head, written].every((type) => /^map\[\w+\]\w+$/.test(type) && isPlain(type))) return head === written;
  if (written.replace(/\s/g, "") === head) return inner === undefined || undefined;
  // What a function returns is not its own type.
  const isArrow = written.startsWith("(") && /^ ?=>/.test(written.slice(closingOf(written) + 1));
  if (isArrow && /^(array|list|slice)$/i.test(head)) return false;
  const parts = splitOutside(written, "|");
  if (parts.length > 1) {
    const truths = parts.map((part) => fitsDescription(part, description));
    return truths.every((each) => each === truths[0]) ? truths[0] : undefined;
  }
  const shape = KINDS.find(([kind]) => kind.test(head))?.[1];
  const match = (
    shape ?? new RegExp(`^\\*?(?:\\w+\\.)*${escapeRegExp(head)}(?:[<[](.*)[>\\]])?$`, /^[a-z]+$/.test(head) ? "i" : "")
  ).exec(written);
  const held = match?.slice(1).find(Boolean);
  if (match)
    return (
      inner === undefined || (held === undefined ? undefined : fitsDescription(held.replace(/^\((.*)\)$/, "$1"), inner))
    );
  const names = written.replace(/\w+\??:|\w+\./g, "").match(/[A-Za-z_]\w*/g) ?? [];
  // An async function "returns" what its promise holds.
  const awaited = /^Promise<(.*)>$/s.exec(written)?.[1];
  if (awaited) return fitsDescription(awaited, description) === false ? false : undefined;
  // An iterator is no list, but a generator or a context manager may be said to return what it yields.
  const [yielded] = splitOutside(LAZY.exec(written)?.[1] ?? "", ",");
  if (yielded && /^(list|dict|dictionary|set|tuple)$/.test(head))
    return fitsDescription(yielded, head) === false ? false : undefined;
  if (
    (/^(int|integer|float)$/.test(head) && written === "number") ||
    (head === "int" && /^u?int\d*$/.test(written)) ||
    (head === "error" && /Err|Exception/.test(written)) ||
    (/^(map|dict|dictionary)$/.test(head) && written.startsWith("{"))
  )
    return undefined;
  if (shape)
    return names.every((name) => PLAIN.test(name)) || KINDS.some(([, other]) => other.test(written))
      ? false
      : undefined;
  if ([head, written.replace(/<.*/s, "")].every((name) => /^(Weak)?(Map|Set)$/.test(name)))
    return head.startsWith("Weak") ? false : undefined;
  const isName = /^[A-Z]/.test(head) && !written.toLowerCase().includes(head.toLowerCase());
  return isName && names.every((name) => PLAIN.test(name)) ? false : undefined;
}
