import { hash } from "node:crypto";

/** Returns a whole number below `limit`. */
export type Random = (limit: number) => number;

/** A stream of numbers that depends on `key` alone. */
export function randomFrom(key: string): Random {
  let block: Buffer = Buffer.alloc(0);
  let offset = 0;
  return (limit) => {
    if (offset === block.length) {
      block = hash("sha512", Buffer.concat([Buffer.from(key), block]), "buffer");
      offset = 0;
    }
    offset += 4;
    return block.readUInt32LE(offset - 4) % limit;
  };
}

export const pick = (random: Random, choices: ArrayLike<string>): string => choices[random(choices.length)] ?? "";

export function shuffled<T>(random: Random, items: readonly T[]): T[] {
  const ranked = items.map((item) => ({ item, rank: random(2 ** 30) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

const repeat = (times: number, draw: () => string): string => Array.from({ length: times }, draw).join("");
const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

const ONSETS = "b br d dr f g gl h k kr l m n p pr r s st t tr v z".split(" ");
const ENDINGS = "n l r x th nd sk m rn ck".split(" ");
const FILLER = (
  "morning crew walked along quiet corridor past storage room where boxes waited beside window while light rain " +
  "fell over yard and distant road carried steady traffic toward harbour town under grey autumn sky"
).split(" ");

/** Longer filler repeats itself after about this many characters, since drawing each word is slow. */
const FILLER_PERIOD = 2000;

export const CANARY_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789";

export const name = (random: Random): string =>
  capitalised(repeat(3, () => pick(random, ONSETS) + pick(random, "aeiou")) + pick(random, ENDINGS));

function number(random: Random, range = "1000-9999"): string {
  const [low = 1, high = 0] = /^(\d{1,9})-(\d{1,9})$/.exec(range)?.slice(1).map(Number) ?? [];
  if (low > high) throw new Error(`"${range}" is not a range such as 10-99`);
  return String(low + random(high - low + 1));
}

export function filler(random: Random, size = "200"): string {
  if (!/^\d{1,7}$/.test(size)) throw new Error(`"${size}" is not a number of characters below ten million`);
  let text = "";
  while (text.length < Math.min(Number(size), FILLER_PERIOD))
    text += `${capitalised(repeat(10, () => ` ${pick(random, FILLER)}`).trim())}. `;
  // Exactly as long as asked, so that a case can put a word at a chosen offset.
  return text
    .padEnd(Number(size), text)
    .slice(0, Number(size))
    .replace(/\W?.$/, (end) => (end.length > 1 ? "s." : "."));
}

/** One alphanumeric word, because search engines split at hyphens. */
export const canary = (random: Random): string =>
  `zq${repeat(10, () => pick(random, CANARY_ALPHABET))}${2 + random(8)}`;

/** What a placeholder can draw. The argument is what follows a colon: `{{number:10-99}}`. */
export const DRAWS: Record<string, (random: Random, argument?: string) => string> = {
  canary,
  name,
  person: (random) => `${name(random)} ${name(random)}`,
  number,
  date: (random) => new Date(Date.UTC(2015, 0, 1 + random(3650))).toISOString().slice(0, 10),
  code: (random) => `${repeat(2, () => pick(random, "BCDFGHKLMNPRTVWX"))}-${number(random)}`,
  filler,
};

/** Writes a word in another script, letter for letter, so that a fresh token stays fresh in it. */
const written =
  (letters: string) =>
  (text: string): string =>
    text.toLowerCase().replace(/[a-z\d]/g, (letter) => [...letters][Number.parseInt(letter, 36) % 31] ?? letter);

const from = (start: number, step = 1): string =>
  String.fromCodePoint(...Array.from({ length: 31 }, (_, i) => start + i * step));

/** What can follow a bar: `{{canary|cyrillic|upper}}`. */
export const FILTERS: Record<string, (text: string) => string> = {
  upper: (text) => text.toUpperCase(),
  lower: (text) => text.toLowerCase(),
  capital: capitalised,
  digits: written("1234567891234567891234567891234"),
  accented: written("áàâäãåçéèêëíìîïñóòôöõúùûüýčšžřň"),
  cyrillic: written(from(0x430)),
  greek: written("αβγδεζηθικλμνξοπρτυφχψωάέήίόύώϊ"),
  arabic: written("ابتثجحخدذرزسشصضطظعغفقكلمنهويپچگ"),
  devanagari: written(from(0x915)),
  han: written(from(0x4e2d, 97)),
  hangul: written(from(0xac00, 336)),
};
