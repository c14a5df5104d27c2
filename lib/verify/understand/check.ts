import type { Verb } from "../../claims/claim.js";
import type { Target } from "../target.js";

/** A typed claim: one verb about one target, in the terms of the probes. Nothing else gets a firm verdict. */
export interface Check {
  target: Target;
  verb: Verb;
  negated: boolean;
  argument: string;
  /** It says more than the claim does, so its failure refutes nothing. */
  verifiesOnly?: boolean;
  /** It is about a word that people use loosely, so it counts only if it plainly fails. */
  refutesOnly?: boolean;
  /** If it plainly fails, the claim is in doubt. Otherwise it does not count. */
  doubtsOnly?: boolean;
  /** It only makes sure of the reading, so the statement leaves it out. */
  silent?: boolean;
  /** A plain word was taken for a name. If there is no such thing, the word meant something else. */
  guessed?: boolean;
}

/** One way to take a claim: all its checks must hold. */
export interface Reading {
  checks: Check[];
  /** The words that no check covers. With any, the claim can be refuted and cannot be verified. */
  unread: string[];
  /** A comparison or a conclusion that the claim draws. The verdict leaves it out, and says so. */
  remarks?: string[];
  /** It rests on a name that was put together from several words, so its doubt is not worth reporting. */
  isTentative?: boolean;
}

/** What is known of a claim before its words are read. */
export interface Context {
  target: Target;
  kind: "symbol" | "code" | "package" | "folder" | "data" | "text";
  /** What the claim may call the file, the package or the project. */
  names: string[];
  /** `expectedEvidence`, without a `path:line:` in front. Empty if it only describes the code. */
  evidence: string;
  /** The line of the file on which the evidence stands, if that is one line; for a setting, with the keys above it. */
  line: string;
  /** The name to which the target's line gives a value. */
  assigned: string | undefined;
  /** The function or class whose header starts on the target's line. */
  declared: string | undefined;
}

export const check = (target: Target, verb: Verb, argument = "", more: Partial<Check> = {}): Check => ({
  target,
  verb,
  negated: false,
  argument,
  ...more,
});

export const complete = (...checks: Check[]): Reading => ({ checks, unread: [] });

/** A symbol within a target. */
export const within = ({ location, symbol }: Target, path: string[]): Target => ({
  location,
  symbol: [...symbol, ...path],
});

/** The same reading, which can now be verified and not refuted. */
export const lenient = (reading: Reading): Reading => ({
  ...reading,
  checks: reading.checks.map((each) => ({ ...each, verifiesOnly: true })),
});

/** All of several readings at once. */
export const joined = (readings: Reading[]): Reading => ({
  checks: readings.flatMap(({ checks }) => checks),
  unread: readings.flatMap(({ unread }) => unread),
  remarks: readings.flatMap(({ remarks = [] }) => remarks),
  isTentative: readings.some(({ isTentative }) => isTentative),
});
