import { z } from "zod";
import { says, wording } from "../../claims/words.js";
import type { ShortAnswer } from "../corpus.js";
import { figuresIn, isSameFigure } from "./figures.js";

/** `unclear`: it is not of the asked-for type, so only the judge can read it. */
export type Comparison = "right" | "wrong" | "unclear";

interface Kind {
  /** Completes the agent's reply schema. */
  asked(choices: string[]): string;
  /** Why a case's own value is not of this type, if it is not. */
  flaw?(value: string, choices: string[]): string | undefined;
  compare(given: string[], expected: ShortAnswer): Comparison;
}

const verdict = (isRight: boolean): Comparison => (isRight ? "right" : "wrong");

/** With the year first, a date has one order in every language: 2019-08-10, 2019/8/10, 2019年8月10日. */
const DATE = /(?<!\d)(\d{4})[-/年년] ?(\d\d?)[-/月월] ?(\d\d?)(?!\d)/g;

export const datesIn = (text: string): string[] =>
  [...text.matchAll(DATE)].map(
    ([, year, month = "", day = ""]) => `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`,
  );

const FLAGS: Record<string, string> = { " yes ": "yes", " true ": "yes", " no ": "no", " false ": "no" };

export const flagOf = (text: string): string | undefined => FLAGS[wording(text)];

/** The short answers that a question can ask for. */
export const SHORT_ANSWERS: Record<ShortAnswer["type"], Kind> = {
  number: {
    asked: () =>
      "the number alone, in digits and in the unit of the evidence; a list of numbers if the sources disagree",
    flaw: (value) => (/^-?\d+(\.\d+)?$/.test(value) ? undefined : "a number such as -18.5"),
    compare(given, { values }) {
      const figures = given.flatMap(figuresIn);
      if (!figures.length) return "unclear";
      const isGiven = (value: string): boolean => figures.some(({ readings }) => readings.includes(value));
      const wanted = values.flatMap(figuresIn);
      const isOther = figures.some((figure) => !wanted.some((each) => isSameFigure(figure, each)));
      const isBare = given.every((text) => !/\p{L}/u.test(text));
      if (!isOther && wanted.every(({ readings }) => readings.some(isGiven))) return "right";
      // Words beside a number may scale it or give its sign, as in "2.05 million".
      return !isBare && wanted.every((each) => figures.some(({ digits }) => digits === each.digits))
        ? "unclear"
        : "wrong";
    },
  },
  date: {
    asked: () => "the date alone, as YYYY-MM-DD",
    flaw: (value) => (z.iso.date().safeParse(value).success ? undefined : "a date such as 2026-01-31"),
    compare(given, { values }) {
      const dates = datesIn(given.join(" "));
      return dates.length ? verdict([...new Set(dates)].sort().join() === values.toSorted().join()) : "unclear";
    },
  },
  yes_no: {
    asked: () => 'exactly "yes" or "no"',
    flaw: (value) => (flagOf(value) ? undefined : '"yes" or "no"'),
    compare(given, { values: [value = ""] }) {
      const flag = flagOf(given.join(" "));
      return flag ? verdict(flag === flagOf(value)) : "unclear";
    },
  },
  choice: {
    asked: (choices) => `exactly one of ${choices.map((choice) => JSON.stringify(choice)).join(", ")}`,
    flaw: (value, choices) => (choices.includes(value) ? undefined : "one of the choices"),
    compare(given, { values, choices = [] }) {
      const chosen = choices.find((choice) => wording(choice) === wording(given.join(" ")));
      return chosen === undefined ? "unclear" : verdict(values.includes(chosen));
    },
  },
  text: {
    asked: () => "the name, id or code alone, copied exactly from the evidence",
    compare(given, { values }) {
      const text = given.join(" ");
      if (values.every((value) => says(text, value))) return "right";
      // The same letters with other spacing or escapes, or a name in another script, are for the judge.
      const letters = (each: string): string => wording(each).replaceAll(" ", "");
      const isAlike = values.every((value) => letters(text) === letters(value));
      return isAlike || (/^[ -~]+$/.test(values.join("")) && !/[a-z\d]/i.test(text)) ? "unclear" : "wrong";
    },
  },
};
