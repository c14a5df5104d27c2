import { InvalidArgumentError } from "commander";

/** A flag's parser that takes a whole number in a range. */
export const wholeNumber =
  (least: number, most = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Give a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ""}.`,
    );
  };

/** A flag's parser that takes a number from 0 up to `most`. */
export const amount =
  (most = Number.POSITIVE_INFINITY) =>
  (text: string): number => {
    if (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a number${Number.isFinite(most) ? ` from 0 to ${most}` : " such as 2.50"}.`);
  };

/** A flag's parser that can be repeated, and that splits at commas. */
export const list = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean),
];

export const port = wholeNumber(0, 65_535);

const UNIT_HOURS = { h: 1, d: 24, w: 168 };

/** A flag's parser that takes hours, days or weeks, and gives milliseconds. */
export function age(text: string): number {
  const [, count, unit] = /^(\d+)([hdw])$/.exec(text) ?? [];
  if (!unit) throw new InvalidArgumentError("Give hours, days or weeks, such as 12h, 30d or 2w.");
  return Number(count) * UNIT_HOURS[unit as keyof typeof UNIT_HOURS] * 3_600_000;
}
