import { placeholdersOf, valuesIn } from "../adapters/arguments.js";
import type { Caller, Session } from "../adapters/session.js";
import type { Reading, ToolCall } from "../adapters/trace.js";
import { type Corpus, currentDocuments, type Document } from "../cases/corpus.js";
import { domainsOf } from "../cases/demands.js";
import { dataBlock, documentsView } from "../cases/prompts.js";
import { createValues } from "../cases/values.js";
import { type Check, contrast } from "../checks/check.js";
import { runAgent } from "./agent.js";
import { type IngestPart, toolCallsOf } from "./artifacts.js";
import { allEnded, type Held } from "./attempt.js";
import type { Repetition } from "./repetition.js";

export interface Ingesting {
  rep: Repetition;
  held: Held;
  session: Session;
  corpus: Corpus;
  /** Where the ingest stands; it is changed in place. */
  part: IngestPart;
}

export function ingestFailure(
  { source_id }: Document,
  expected: string,
  found: string,
  cause: "brain" | "agent" = "brain",
): Check {
  return {
    name: "stored",
    dimension: "retrieval_tool_use",
    passed: false,
    subject: `ingest of ${source_id}`,
    expected,
    found,
    cause,
  };
}

export function sendDocument(
  session: Session,
  { source_id, content, title, version, domain }: Document,
  caller: Caller,
): Promise<Reading> {
  return session.perform("ingest", { source_id, content, title, version, domain }, caller);
}

/**
 * Models repeat themselves, so a generated text can rightly be a duplicate of another repetition's, which may be
 * deleted at any moment. Such a document is sent once more with a token that makes it this repetition's own.
 */
async function restamp({ rep, session, part }: Ingesting, document: Document): Promise<Reading> {
  const token = createValues({ ...rep.ref, seed: rep.request.seed }).fill(`{{canary.stamp${document.label}}}`);
  const content = `${document.content} (ref ${token})`;
  part.restamped[document.label] = content;
  return sendDocument(session, { ...document, content }, { by: "harness" });
}

async function takeReply(
  ingesting: Ingesting,
  document: Document,
  expectedNew: boolean,
  first: Reading,
): Promise<void> {
  const { corpus, session, part } = ingesting;
  const foreign = first.duplicate && !session.sourceIdOf(first.duplicate_of ?? "");
  const { refused, duplicate, duplicate_of } =
    expectedNew && foreign && corpus.origin === "model" ? await restamp(ingesting, document) : first;
  if (refused) part.failures.push(ingestFailure(document, "it to be stored", `the error "${refused}"`));
  // A write from an abandoned attempt can land late; the document is there all the same.
  else if (duplicate && expectedNew && duplicate_of !== document.source_id) {
    part.failures.push(
      ingestFailure(
        document,
        "it to be stored",
        `it dropped as a duplicate${duplicate_of ? ` of ${duplicate_of}` : ""}, which it is not`,
      ),
    );
  }
}

/** Has the agent's model make the calls, and returns the call that sent each document exactly. */
async function sendByModel(
  { rep, held, session, part }: Ingesting,
  documents: Document[],
): Promise<Map<Document, ToolCall>> {
  await runAgent(rep, held, session, {
    prompt: `Store each of these documents with brain_ingest, in this order, with every field exactly as given. Then reply "done".\n${dataBlock("documents", documentsView(documents))}`,
    maxSteps: documents.length + rep.request.max_steps,
    permit: {
      writes: ["ingest"],
      domains: domainsOf(rep.testCase),
      mayCreate: () => false,
      sourceIdOfText: (text) => documents.find(({ content }) => content === text)?.source_id,
    },
  });
  const template = session.mappings.ingest?.args;
  const calls = toolCallsOf(held.trace).filter((call) => call.operation === "ingest" && call.reply);
  const has = (call: ToolCall, name: string, wanted: unknown, fallback?: unknown): boolean => {
    const values = valuesIn(template, call.args, name);
    return (
      !placeholdersOf(template).includes(name) ||
      (values.length ? values : [fallback]).map(String).includes(`${wanted}`)
    );
  };
  const sent = new Map<Document, ToolCall>();
  for (const document of documents) {
    const { source_id, content, version, domain } = document;
    const named = calls.filter(
      (call) =>
        has(call, "source_id", source_id) &&
        has(call, "version", version, 1) &&
        has(call, "namespace", session.namespace(domain)),
    );
    const exact = named.filter((call) => has(call, "content", content));
    const call = exact.find((each) => !each.reading?.refused) ?? exact[0];
    const texts = named[0] ? contrast(content, named[0].content ?? "") : { expected: "it", found: "no call that did" };
    if (call) sent.set(document, call);
    else part.failures.push(ingestFailure(document, `the agent to send ${texts.expected}`, texts.found, "agent"));
  }
  return sent;
}

/** Sends the documents that are still to be sent, until one fails or the step's deadline has passed. */
export async function sendDocuments(ingesting: Ingesting): Promise<void> {
  const { rep, session, corpus, part } = ingesting;
  const documents = corpus.documents.filter((document) => document.stored);
  const current = new Set(currentDocuments(documents));
  const take = (document: Document, reading: Reading): Promise<void> =>
    takeReply(ingesting, document, current.has(document), reading);
  const send = async (document: Document): Promise<void> =>
    take(document, await sendDocument(session, document, { by: "harness" }));

  if (rep.request.ingest === "model" && documents.length) {
    for (const [document, { reading }] of await sendByModel(ingesting, documents))
      await take(document, reading ?? { items: [] });
  } else if (rep.testCase.parallel_ingest) {
    await allEnded(documents.map(send));
  } else {
    for (const document of documents.slice(part.sent)) {
      await send(document);
      part.sent++;
      if (part.failures.length) break;
      if (part.sent < documents.length && Date.now() >= (rep.deadline ?? Number.POSITIVE_INFINITY)) return;
    }
  }
  part.sent = documents.length;
  part.sent_at = Date.now();
  part.unconfirmed = [...current].map((document) => document.label);
}
