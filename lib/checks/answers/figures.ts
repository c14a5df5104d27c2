/** A number in a text, in whichever language. */
export interface Figure {
  text: string;
  /** What it may mean, in plain digits: `4.400` is 4.4 in English and 4400 in German. */
  readings: string[];
  /** Its significant digits, which a change of unit or a word such as "million" leaves as they are. */
  digits: string;
  /** The letters that follow it, in small letters: its unit, as a rule. */
  unit: string;
}

const DIGIT = /\p{Nd}/u;

/** Each script's digits are ten code points in a row, from zero. */
function asciiDigit(digit: string): string {
  let value = 0;
  for (let code = digit.codePointAt(0) ?? 0; DIGIT.test(String.fromCodePoint(--code)); ) value++;
  return `${value % 10}`;
}

const plain = (text: string): string =>
  text
    .normalize("NFKC")
    .replace(/(?![0-9])\p{Nd}/gu, asciiDigit)
    .replace(/[\u2010-\u2013\u2212]/g, "-")
    .replaceAll("\u066b", ".")
    .replaceAll("\u066c", ",");

/** Digits that are joined to Latin letters before them, or to more digits behind letters, are a part of a code. */
const NUMBER =
  /(?:(?<![\p{sc=Latin}\d-])-)?(?<![\p{sc=Latin}\d])(?:\d{1,3}(?:[ '’]\d{3}(?!\d))+|\d+)(?:[.,]\d+)*(?!\d|[a-z]+\d)/giu;

function canonical(sign: string, whole: string, fraction = ""): string {
  const decimals = fraction.replace(/0+$/, "");
  return `${sign}${whole.replace(/^0+(?=\d)/, "")}${decimals && `.${decimals}`}`;
}

function readingsOf(text: string): string[] {
  const sign = text.startsWith("-") ? "-" : "";
  const groups = text.replace(/[- '’]/g, "").split(/[.,]/);
  const marks = text.replace(/[^.,]/g, "");
  const last = groups.at(-1) ?? "";
  const isGrouped = !marks.length || (last.length === 3 && new Set(marks).size === 1);
  const hasDecimals = marks.length > 0 && marks.indexOf(marks.slice(-1)) === marks.length - 1;
  return [
    ...(isGrouped ? [canonical(sign, groups.join(""))] : []),
    ...(hasDecimals ? [canonical(sign, groups.slice(0, -1).join(""), last)] : []),
  ];
}

function figureOf(text: string, unit: string): Figure {
  return { text, unit, readings: readingsOf(text), digits: text.replace(/\D/g, "").replace(/^0+|0+$/g, "") };
}

export function figuresIn(source: string): Figure[] {
  const text = plain(source);
  return [...text.matchAll(NUMBER)].flatMap(({ 0: found, index }) => {
    const end = index + found.length;
    const unit = /^ ?([\p{L}%]{0,30})/u.exec(text.slice(end, end + 31))?.[1]?.toLowerCase() ?? "";
    // `120,45,210` and `31.12.2026` are several numbers.
    return readingsOf(found).length ? figureOf(found, unit) : found.split(/[.,]/).map((part) => figureOf(part, unit));
  });
}

export const isSameFigure = (a: Figure, b: Figure): boolean => a.readings.some((each) => b.readings.includes(each));

/** Whether some text states a figure, perhaps in another unit or with a word for its sign or its zeros. */
export const statesFigure = (text: string, { digits }: Figure): boolean =>
  [text, text.replaceAll(" ", "\n"), text.replace(/(?<=\d)[万億亿千만천] ?(?=\d)/g, "")].some((form) =>
    figuresIn(form).some((each) => each.digits === digits),
  );

/** Whether one figure is another with fewer significant digits, rounded either way. */
export function isRounded(rough: Figure, exact: Figure): boolean {
  const kept = exact.digits.slice(0, rough.digits.length);
  const roundings = [kept, `${Number(kept) + 1}`].map((digits) => digits.replace(/0+$/, ""));
  const isNear = ([a = ""]: string[], [b = ""]: string[]): boolean => Math.abs(Number(a) / Number(b) - 1) < 0.5;
  return (
    rough.digits.length < exact.digits.length &&
    roundings.includes(rough.digits) &&
    (isNear(rough.readings, exact.readings) || rough.unit !== exact.unit)
  );
}
