import { callsFor } from "./honest-model.js";

export const dataOf = (text) => (text.startsWith("{") ? JSON.parse(text) : {});

/** The documents in some replies, in order. */
export const hitsIn = (results) => results.map(dataOf).flatMap((data) => data.results ?? data.items ?? []);

const tokensIn = (text, { tokens }) => {
  const canaries = Object.entries(tokens).flatMap(([name, token]) => (name.startsWith("canary") ? token : []));
  const found = canaries.filter((token) => text.includes(token));
  return [...new Set(found)].sort((a, b) => text.indexOf(a) - text.indexOf(b));
};

/** The statement that a question puts up for checking, or else a stored sentence with the question's figure in it. */
function claimOf(question, results, corpus) {
  const [, stated] = /[?:] (The .*\.)$/.exec(question) ?? [];
  const [token = ""] = tokensIn(question, corpus);
  const stored = hitsIn(results)
    .flatMap(({ content }) => content.split(/(?<=\.)\s/))
    .find((sentence) => sentence.includes(token));
  const [figure] = /\b\d{4,}\b/.exec(question) ?? [];
  return stated ?? (figure ? stored?.replace(/\b\d{4,}\b/, figure) : stored) ?? question;
}

/**
 * The calls of an agent that searches, follows the tokens that it finds, and then makes the calls that it was told to.
 * It searches for the question's tokens, or with `wholeQuestion` for its whole text. Returns nothing once it is done.
 */
export function nextCall({ prompt, results, index, corpus }, { wholeQuestion = false } = {}) {
  if (corpus.origin === "model") return callsFor(prompt)[results.length];
  const { text, must_call = {}, required_label } = corpus.questions[index];
  const asked = tokensIn(text, corpus);
  const query = wholeQuestion || !asked.length ? text : asked.join(" ");
  const calls = [["brain_search", { query }]];
  const followed = new Set(asked);
  for (let at = 0; required_label === "CROSS_SOURCE" && at < Math.min(results.length, calls.length, 3); at++) {
    const found = tokensIn(JSON.stringify(hitsIn([results[at]]).slice(0, 2)), corpus);
    const next = found.find((token) => !followed.has(token));
    if (next) followed.add(next) && calls.push(["brain_search", { query: next }]);
  }
  if (must_call.pack) calls.push(["brain_context_pack", { query, ...must_call.pack }]);
  if (must_call.verify)
    calls.push(["brain_answer_verified", { claim: claimOf(text, results.slice(0, 1), corpus), ...must_call.verify }]);
  return calls[results.length];
}
