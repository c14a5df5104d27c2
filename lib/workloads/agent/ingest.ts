import { dataBlock, documentsView } from "../../cases/prompts.js";
import { contrast } from "../../checks/check-result.js";
import type { Document } from "../../contract/document.js";
import { type Event, refusalOf, replyOf } from "../../contract/history.js";
import { argumentsFor, type IngestOptions, ingestDocuments, ingestFailure } from "../ingest.js";
import { stampedContent } from "../stamps.js";
import type { Connected } from "../workload.js";
import { runAgent } from "./conversation.js";

/**
 * Models repeat themselves, so a generated text can rightly be a duplicate of another repetition's, which may be
 * deleted at any moment. Such a document is sent once more with a token that makes it this repetition's own.
 */
async function restamp(
  { session, corpus, progress, draw }: Connected,
  document: Document,
  event: Event,
): Promise<Event> {
  const { duplicate, duplicate_of = "" } = event.result;
  if (!duplicate || session.ledger.sourceIdOf(duplicate_of) || corpus.origin !== "model") return event;
  const content = stampedContent(document.content, draw);
  progress.restamped[document.label] = content;
  return session.ask("ingest", argumentsFor("ingest", { ...document, content }));
}

/** Has the agent make the calls, and takes for each document the one that sent it exactly. */
async function sendByAgent(
  context: Connected,
  ...[documents, take]: Parameters<NonNullable<IngestOptions["sendAll"]>>
): Promise<void> {
  const { session, capabilities, settings, progress } = context;
  await runAgent(context, {
    prompt: `Store each of these documents with brain_ingest, in this order, with every field exactly as given. Then reply "done".\n${dataBlock("documents", documentsView(documents))}`,
    maxSteps: documents.length + settings.max_steps,
    permit: {
      writes: ["ingest"],
      newId: () => undefined,
      sourceIdOfText: (text) => documents.find(({ content }) => content === text)?.source_id,
    },
  });

  const writes = session.history.filter((event) => event.operation === "ingest" && replyOf(event));
  const differs = (name: string, sent: unknown, wanted: unknown): boolean =>
    !!capabilities.operations.ingest?.features.includes(name) && `${sent}` !== `${wanted}`;
  for (const document of documents) {
    const { source_id, content, version, domain } = document;
    const named = writes.filter(
      ({ args }) =>
        !differs("source_id", args.source_id, source_id) &&
        !differs("version", args.version ?? 1, version) &&
        !differs("namespace", args.domain, domain),
    );
    const exact = named.filter(({ args }) => args.content === content);
    const event = exact.find((each) => !refusalOf(each)) ?? exact[0];
    const texts = named[0]
      ? contrast(content, `${named[0].args.content ?? ""}`)
      : { expected: "it", found: "no call that did" };
    if (event) await take(document, event);
    else
      progress.failures.push({
        ...ingestFailure(document, `the agent to send ${texts.expected}`, texts.found, named[0]),
        cause: "agent",
      });
  }
}

/** Stores the documents, by the harness or by the agent, and waits until those that the questions rest on can be found. */
export function ingestForAgent(context: Connected): Promise<number | undefined> {
  const required = new Set(context.corpus.questions.flatMap((question) => question.required_source_ids));
  return ingestDocuments(context, {
    searched: ({ source_id }) => required.has(source_id),
    review: (document, event) => restamp(context, document, event),
    sendAll:
      context.settings.ingest === "model" ? (documents, take) => sendByAgent(context, documents, take) : undefined,
  });
}
