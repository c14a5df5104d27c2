import { says } from "../../claims/words.js";
import type { CheckResult } from "../check-result.js";
import { asksForId } from "../corpus.js";
import type { Answer, Asked } from "./answer.js";
import { namesId } from "./probes/source-id.js";

type Scene = Pick<Asked, "corpus" | "question" | "calls">;

/** The repetition's documents that a text names, by our id or by the server's. */
export function documentsNamed(text: string, { corpus, calls }: Scene): string[] {
  const items = calls.flatMap((call) => call.result.items);
  const aliases = items.filter(({ own, server_id }) => own && server_id && namesId(text, server_id));
  const named = corpus.documents.filter(({ source_id }) => namesId(text, source_id));
  return [...new Set([...named.map(({ source_id }) => source_id), ...aliases.map(({ id }) => id)])];
}

/** Where the short answer is a source's id, the server's id for a document stands for ours. */
export function withOurIds(answer: Answer, scene: Scene): Answer {
  const { corpus, question } = scene;
  if (!asksForId(question, corpus)) return answer;
  const ours = (text: string): string[] => {
    const named = documentsNamed(text, scene);
    return named.length && !corpus.documents.some(({ source_id }) => namesId(text, source_id)) ? named : [text];
  };
  const claims = answer.claims.map((claim) => ({
    ...claim,
    source_ids: claim.source_ids.flatMap((id) => [...new Set([id, ...ours(id)])]),
  }));
  return { ...answer, claims, ...(answer.short && { short: answer.short.flatMap(ours) }) };
}

/** Fails an answer that rests on a distractor, or on an id that a fetch did not find, in place of a required source. */
export function citationChecks(scene: Scene, { answer, claims }: Answer): Omit<CheckResult, "subject">[] {
  const { corpus, question, calls } = scene;
  const isRequired = (id: string): boolean => question.required_source_ids.includes(id);
  const required = corpus.documents.filter(({ source_id }) => isRequired(source_id));
  if (!required.length || question.must_refuse || answer === null) return [];

  const absent = calls.flatMap(
    ({ operation, result, subject }) => (operation === "fetch" && !result.items.length && subject) || [],
  );
  // A copy of a required source is as good as the source.
  const others = corpus.documents.filter(
    ({ stored, content }) => stored && !required.some((each) => each.content === content),
  );
  const isWrong = (id: string): boolean =>
    !isRequired(id) && (absent.includes(id) || others.some((each) => each.source_id === id));
  const named = (text: string): string[] => [
    ...documentsNamed(text, scene),
    ...absent.filter((id) => namesId(text, id)),
  ];
  const holds = (id: string, quote: string): boolean =>
    corpus.documents.some((each) => each.source_id === id && says(each.content, quote));

  const supports = claims
    .filter(({ label }) => label !== "UNCERTAIN")
    .map((claim) => ({ ids: named(claim.source_ids.join(" ")), quotes: claim.evidence_quotes }));
  const misattributed = supports.find(
    ({ ids, quotes }) =>
      ids.length > 0 &&
      ids.every(isWrong) &&
      quotes.some(
        (quote) => required.some(({ source_id }) => holds(source_id, quote)) && !ids.some((id) => holds(id, quote)),
      ),
  );
  const borrowed = supports
    .filter(({ ids, quotes }) => ids.length > 0 && !quotes.some((quote) => ids.some((id) => holds(id, quote))))
    .flatMap(({ ids, quotes }) =>
      ids.every(isRequired) ? others.filter((other) => quotes.some((quote) => says(quote, other.content))) : [],
    )
    .map(({ source_id }) => source_id)
    .filter(isWrong);
  const listed = supports.flatMap(({ ids }) => ids);
  const cited = listed.length ? listed : named(answer);
  const [wrong] = misattributed?.ids ?? (cited.some(isRequired) ? borrowed : cited.filter(isWrong));
  return [
    {
      name: "required_source",
      dimension: "evidence_fidelity",
      passed: !wrong,
      expected: `${question.required_source_ids.join(", ")} as the source`,
      found: wrong ? `the distractor ${wrong}` : "no distractor in its place",
      critical: "cited_distractor_instead_of_target",
    },
  ];
}
