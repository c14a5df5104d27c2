import { hash } from "node:crypto";
import { type Corpus, canariesOf } from "../../checks/corpus.js";
import { says, wordsOf } from "../../claims/words.js";
import { CANARY } from "../../contract/document.js";
import { paddingFor } from "../../contract/fit.js";
import type { Arguments } from "../../contract/history.js";
import { OPERATIONS, type OperationName } from "../../contract/operations/index.js";
import { describeIssue, issuesOf } from "../../input/issues.js";
import { stampedContent, stampedTitle } from "../stamps.js";
import type { Connected } from "../workload.js";

/** What an agent may do to a brain. */
export interface Permit {
  writes: OperationName[];
  /** The source id under which a name of the agent's choice is stored. Nothing if it may not be. */
  newId(name: string): string | undefined;
  /** Which document a text is, for a server whose ingest takes no id. */
  sourceIdOfText?(content: unknown): string | undefined;
  /** Whether a text with no token gets one on every server. */
  stampsTexts?: boolean;
}

/** An agent's name for a note may be that of one of the user's, so it is put behind the repetition's own. */
export function ownId(name: string, { tokens }: Corpus, { test_id }: { test_id: string }): string {
  const prefix = `KB-${tokens.RUN}-${test_id}-`;
  const given = name.replace(prefix, "");
  // Some servers overlook letter case, or read a name as a path. Names that differ have to stay apart there too.
  const plain = given
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-")
    .slice(0, 32)
    .replace(/^-|-$/g, "");
  return prefix + (plain === given ? plain : `${plain}-${hash("sha256", given).slice(0, 6)}`.replace(/^-/, ""));
}

/** A text with a token of the repetition in it, so that it can be shown to be ours and is no copy of a user's. */
function ownText(text: string, { corpus, capabilities, draw }: Connected, permit: Permit): string {
  const hasToken = canariesOf(corpus).some((token) => text.includes(token));
  const content = hasToken || (capabilities.ids === "kept" && !permit.stampsTexts) ? text : stampedContent(text, draw);
  return content + paddingFor([{ content }], capabilities.limits);
}

/** Two texts that each have this share of their words in the other are taken for copies. */
const COPIED = 0.7;

/** A server may merge a copy of one of the user's documents into it. Other tests' documents have a token. */
function copiesOthers(text: string, { session }: Connected): boolean {
  const written = new Set(wordsOf(text));
  const shown = session.history.flatMap(({ by, result }) => (by === "agent" ? result.items : []));
  return shown.some(({ own, text: theirs = "" }) => {
    const words = own || CANARY.test(theirs) ? [] : wordsOf(theirs);
    const shared = new Set(words.filter((word) => written.has(word))).size;
    return words.length > 2 && (says(text, theirs) || shared >= COPIED * Math.max(new Set(words).size, written.size));
  });
}

function sourceIdOf(
  { session: { ledger } }: Connected,
  permit: Permit,
  operation: OperationName,
  name: string,
): string | undefined {
  const id = ledger.sourceIdOf(name) ?? permit.newId(name);
  return id && (OPERATIONS[operation].effect === "stores" ? id : ledger.sourceIdOf(id));
}

/**
 * The arguments of the write that an agent's call stands for, or why it is not made. `values` has, for each argument
 * that the tool takes, all that the call gave for it.
 */
export function guardedWrite(
  context: Connected,
  permit: Permit,
  operation: OperationName,
  values: Map<string, readonly unknown[]>,
): Arguments | string {
  const { session, corpus, capabilities } = context;
  if (!permit.writes.includes(operation)) return `this test does not allow ${operation}`;
  if ([...values].some(([name, all]) => name !== "content" && all.length > 1)) return "write one document in each call";
  const args: Arguments = Object.fromEntries(
    [...values].flatMap(([name, [first]]) => (first == null ? [] : [[name, first]])),
  );
  // A graph's entity may come with several observations.
  const texts = values.get("content") ?? [];
  if (texts.length > 1) args.content = texts.join("\n");
  const { content, source_id: name } = args;
  const { max_content = Number.POSITIVE_INFINITY } = capabilities.limits;

  if (!values.has("source_id")) {
    // A server that takes no id may replace a note by its title, so an agent's notes with one title are one document.
    const title =
      corpus.told && wordsOf(`${args.title ?? ""}`.replace(`${context.progress.title_token}`, "")).join("-");
    const unnamed = ownId(title || `note-${session.ledger.places().length + 1}`, corpus, context.draw);
    args.source_id = permit.sourceIdOfText?.(content) ?? unnamed;
  } else if (name === undefined) return "the document's id is missing";
  else args.source_id = sourceIdOf(context, permit, operation, `${name}`);
  if (!args.source_id) return `${JSON.stringify(name)} is not one of this test's documents`;

  const parsed = OPERATIONS[operation].args.safeParse(args, { reportInput: true });
  if (!parsed.success) return issuesOf(parsed.error).map(describeIssue).join("; ");
  if (typeof content === "string") {
    if (!content.trim()) return "the text is empty";
    const isCases = corpus.documents.some((each) => each.content === content);
    if (!isCases && copiesOthers(content, context)) return "the text copies a document that is not this test's";
    args.content = isCases ? content : ownText(content, context, permit);
    if (`${args.content}`.length > max_content) return `the text has more than ${max_content} characters`;
  }
  if (values.has("title")) args.title = stampedTitle(`${args.title ?? ""}`, corpus, context.progress);
  return args;
}
