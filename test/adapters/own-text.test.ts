import { expect, test } from "vitest";
import { Ledger } from "../../lib/adapters/ledger.js";
import { addsNothing } from "../../lib/adapters/own-text.js";

const A = "A frost split a main in the old town. That started flood zqaaaaaaaaaa2.";
const EDITED = "A thaw split a main in the old town. That started flood zqaaaaaaaaaa2.";
const B = "Blackout zqbbbbbbbbbb3 was caused by flood zqaaaaaaaaaa2.";

const documents = Object.entries({ A, B }).map(([label, content]) => ({
  label,
  source_id: `id-${label}`,
  domain: "brain-test",
  title: `Title ${label}`,
  content,
  stored: true,
}));
const journal = { entries: [{ domain: "brain-test", source_id: "id-A", content: EDITED }] };
const ledger = new Ledger({ documents, script: [], questions: [], tokens: {} }, journal);

test.each([
  ["cut", A.slice(8, 50), true],
  ["respaced", A.replaceAll(" ", "\n "), true],
  ["joined to its id and title", `id-A: Title A\n${A.toUpperCase()}`, true],
  ["joined to another of ours", `${A}\n${B}`, true],
  ["joined to its other version", `${A}\n${EDITED}`, true],
  ["with a word added", `${A} Mine.`, false],
  ["beside a user's text of the same words", `${A}\nA frost split a main.`, false],
  ["replaced by another of ours and a user's text of that one's words", `Blackout was caused by flood.\n${B}`, false],
])("whether a text that is %s is all ours", (_, text, ours) => {
  expect(addsNothing(ledger, "id-A", text)).toBe(ours);
});
