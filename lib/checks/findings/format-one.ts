import type { Document } from "../../contract/document.js";
import type { Event, History } from "../../contract/history.js";
import { takesDocument } from "../../contract/operations/index.js";
import { type Corpus, optionsOf } from "../corpus.js";

const argumentsOf = ({ domain, source_id, content, title, version }: Document, { operation }: Event): Event["args"] =>
  operation === "ingest" ? { domain, source_id, content, title, version } : { domain, source_id };

/** A log of format 1 kept only the subject of each call. Its other arguments are taken from the corpus. */
export function withArguments(history: History, { documents, script }: Corpus): History {
  const calls = script.flat();
  const unsent = documents.filter(({ stored }) => stored);
  return history.map((event) => {
    const { by, operation, subject = "", args } = event;
    const call = by === "script" ? calls.shift() : undefined;
    if (!operation || args.domain !== undefined) return event;
    const next = !call && operation === "ingest" ? unsent.findIndex(({ source_id }) => source_id === subject) : -1;
    const document =
      (next >= 0 ? unsent.splice(next, 1)[0] : undefined) ??
      documents.find(({ label, source_id, content }) =>
        call ? label === call.subject : source_id === subject || content.includes(subject),
      );
    const given = document && takesDocument(operation) ? argumentsOf(document, event) : call && optionsOf(call);
    return { ...event, args: { ...args, ...given, domain: (call ?? document ?? documents[0])?.domain } };
  });
}
