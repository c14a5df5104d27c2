import { name, pick, type Random, randomFrom, shuffled } from "../cases/draws.js";
import type { Query } from "../checks/retrieval/measurement.js";
import type { Collection, SourceDocument } from "./collection.js";
import { CAUSES, CHANGES, FACTS, GIVEN_NAMES, MENTIONS, SERVICES, STACK } from "./memory-facts.js";

// The built-in corpus: an agent's notes, in blocks. Every block has the same kinds of note about other people, errors,
// projects and teams, so each block is a near miss for the questions of the others. A few of its notes mention what
// is asked about and answer nothing, so the questions get harder as the corpus grows.

export const BLOCK_SIZE = 50;

/** Questions are about the first blocks alone, and each has the same mix of kinds, so the sizes' means compare. */
const BLOCKS_ASKED = 10;
const FACTS_ASKED = 10;

/** Writes one block. */
interface Writer {
  random: Random;
  /** A made-up word that nothing else in the corpus has. */
  fresh(draw?: (random: Random) => string): string;
  /** Adds a note and returns its id. It is stored after the note `after`. */
  note(text: string, after?: string): string;
  /** What the questions are about, in words that a note can mention. */
  subjects: string[];
  ask(kind: string, text: string, relevant: string[], answer?: string): void;
}

const oneOf = (random: Random, values: string): string => pick(random, values.split("|"));
const filled = (text: string, subject: string, value = ""): string =>
  text.replace("NAME", subject).replace("VALUE", value);

function person({ random, fresh, note, ask, subjects }: Writer): void {
  const subject = `${oneOf(random, GIVEN_NAMES)} ${fresh()}`;
  subjects.push(subject);
  for (const [index, [text, question, values]] of shuffled(random, FACTS).entries()) {
    const value = oneOf(random, values);
    const id = note(filled(text, subject, value));
    if (index < FACTS_ASKED) ask("paraphrase", filled(question, subject), [id], value);
  }
}

/** Eight errors whose codes differ in the last digit. */
function errors({ random, fresh, note, ask, subjects }: Writer): void {
  const stem = fresh(() => `${pick(random, "BDFHKMRTWX")}${pick(random, "BDFHKMRTWX")}${100 + random(900)}`);
  for (const [digit, cause] of shuffled(random, CAUSES.split("|")).entries()) {
    const code = `${stem}${digit}`;
    const id = note(`Error ${code} in the ${oneOf(random, SERVICES)} service was caused by ${cause}.`);
    if (digit % 2) ask("keyword", code, [id]);
    else ask("exact term", `What was behind error ${code}?`, [id], cause);
    // A note that mentions a bare keyword would be a fair result for it.
    if (digit % 2 === 0) subjects.push(`error ${code}`);
  }
}

function project({ random, fresh, note, ask, subjects }: Writer): void {
  const subject = fresh();
  subjects.push(`project ${subject}`);
  const values = STACK.map(([, each]) => oneOf(random, each));
  const ids = STACK.map(([text], index) => note(filled(text, subject, values[index])));
  ask(
    "several documents",
    `Which technologies does project ${subject} rely on?`,
    ids.slice(0, -1),
    values.slice(0, -1).join(", "),
  );
}

/** Only the later note is relevant. */
function teams({ random, fresh, note, ask, subjects }: Writer): void {
  for (const [before, after, question, values] of CHANGES) {
    const [subject, [was, is]] = [fresh(), shuffled(random, values.split("|"))];
    const id = note(filled(after, subject, is), note(filled(before, subject, was)));
    subjects.push(`the ${subject} team`);
    ask("changed fact", filled(question, subject), [id], is);
  }
}

function mentions({ random, note, subjects }: Writer): void {
  for (const text of MENTIONS) note(filled(text, pick(random, subjects), `${1000 + random(9000)}`));
}

const BLOCK = [person, errors, project, project, teams, mentions];

/** `size` is a multiple of `BLOCK_SIZE`. A larger corpus has all the notes of a smaller one with the same seed. */
export function memories(size: number, seed: string): Collection {
  const random = randomFrom(`memories ${seed}`);
  const notes = new Map<string, SourceDocument & { time: number }>();
  const taken = new Set<string>();
  const asked: Query[] = [];
  const writer: Writer = {
    random,
    subjects: [],
    fresh(draw = name) {
      const word = draw(random);
      if (taken.has(word)) return writer.fresh(draw);
      taken.add(word);
      return word;
    },
    note(text, after = "") {
      const [id, earliest] = [`m${notes.size + 1}`, notes.get(after)?.time ?? 0];
      notes.set(id, { id, text, time: earliest + (1 - earliest) * ((1 + random(2 ** 30)) / 2 ** 30) });
      return id;
    },
    ask(kind, text, relevant, answer) {
      if (notes.size > BLOCKS_ASKED * BLOCK_SIZE) return;
      asked.push({ id: `q${asked.length + 1}`, text, kind, answer, judgements: relevant.map((id) => [id, 1]) });
    },
  };
  while (notes.size < size) {
    const subjects = notes.size < BLOCKS_ASKED * BLOCK_SIZE ? writer.subjects : [...writer.subjects];
    for (const write of BLOCK) write(write === mentions ? writer : { ...writer, subjects });
  }

  return {
    documents: [...notes.values()].sort((a, b) => a.time - b.time).map(({ id, text }) => ({ id, text })),
    queries: shuffled(randomFrom(`questions ${seed}`), asked),
  };
}
