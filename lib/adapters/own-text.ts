import { wordsOf } from "../claims/words.js";
import { withoutEscapes } from "../system/plain-text.js";
import type { Ledger } from "./ledger.js";

/** An agent's notes are not in the corpus, and a server may join them or put one in the place of another. */
function isMadeOfNotes(ledger: Ledger, text: string): boolean {
  const notes = ledger.places().flatMap(({ source_id }) => ledger.textsOf(source_id).filter(Boolean));
  const longestFirst = notes.sort((a, b) => b.length - a.length);
  return !longestFirst.reduce((rest, note) => rest.replaceAll(note, ""), text).trim();
}

/** Whether all of a stored text is ours. A server may cut, respace or escape it, but may not have added to it. */
export function addsNothing(ledger: Ledger, sourceId: string, text = ""): boolean {
  const own = ledger.textsOf(sourceId);
  if (own.includes(withoutEscapes(text))) return true;
  const { documents } = ledger.corpus;
  if (own.some((each) => each.includes(text)) || documents.some(({ content }) => content.includes(text))) return true;
  if (ledger.corpus.told && isMadeOfNotes(ledger, text)) return true;
  // A server may also join a document's id and title, or whole texts of ours, to each other.
  const shown = (parts: string[]): string[] => [...new Set(parts)].filter((part) => text.includes(part));
  const names = shown(documents.flatMap((each) => (each.source_id === sourceId ? [sourceId, each.title] : [])));
  const whole = shown([...own, ...documents.map(({ content }) => content)]);
  const words = wordsOf(text);
  // A text that is not there in full must not leave room for a user's words beside one that is.
  return [whole, ...own.map((each) => [each])].some((parts) => {
    const written = wordsOf([...parts, ...names].join(" "));
    const [letters, vocabulary] = [written.join(""), new Set(written)];
    return (
      words.join("").length <= letters.length && words.every((word) => vocabulary.has(word) || letters.includes(word))
    );
  });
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
