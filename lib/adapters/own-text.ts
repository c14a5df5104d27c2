import { wordsOf } from "../claims/words.js";
import type { Ledger } from "./ledger.js";

/** Whether all of a stored text is ours. A server may cut or respace it, but may not have added to it. */
export function addsNothing(ledger: Ledger, sourceId: string, text = ""): boolean {
  const own = ledger.textsOf(sourceId);
  const { documents } = ledger.corpus;
  if (own.some((each) => each.includes(text)) || documents.some(({ content }) => content.includes(text))) return true;
  // A server may also join a document's id and title, or another document of ours, to its text.
  const joined = documents.flatMap((each) => (each.source_id === sourceId ? [sourceId, each.title] : each.content));
  const written = wordsOf([...own, ...joined.filter((part) => text.includes(part))].join(" "));
  const [words, letters, vocabulary] = [wordsOf(text), written.join(""), new Set(written)];
  return (
    words.join("").length <= letters.length && words.every((word) => vocabulary.has(word) || letters.includes(word))
  );
}

/** Whether a stored text is one of ours with a few words replaced and none added, as a faulty server leaves it. */
export function isAlteredCopy(ledger: Ledger, sourceId: string, text = ""): boolean {
  const words = wordsOf(text);
  return ledger.textsOf(sourceId).some((content) => {
    const written = wordsOf(content);
    const vocabulary = new Set(written);
    const foreign = words.filter((word) => !vocabulary.has(word)).length;
    return words.length <= written.length && foreign + written.length - words.length <= written.length / 4;
  });
}
