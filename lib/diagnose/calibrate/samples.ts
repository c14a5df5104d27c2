import { agentPrompt } from "../../cases/prompts.js";
import type { CaseDefinition } from "../../cases/schema.js";
import { type Examined, examineAnswer } from "../../checks/answers/answer-checks.js";
import type { Document } from "../../contract/document.js";
import type { Event } from "../../contract/history.js";
import { OPERATIONS } from "../../contract/operations/index.js";
import { KINDS, type Kind, replyText, WORDINGS } from "./answers.js";
import { subjectOf } from "./subjects.js";

/** An answer whose verdict is known by construction, as a run's checks see it. */
export interface Sample {
  kind: Kind;
  wording: string;
  testCase: CaseDefinition;
  examined: Examined;
}

/** The search that the agent is said to have made, answered as the brain contract says. */
function searchCall(query: string, documents: Document[]): Event {
  const results = documents.map(({ source_id, title, content, version }, rank) => ({
    ...{ source_id, title, content, version },
    score: documents.length - rank,
  }));
  const items = documents.map(({ source_id, content, title }) => ({ id: source_id, own: true, text: content, title }));
  const [{ tool }, args] = [OPERATIONS.search, { query }];
  const reply = { content: [{ type: "text", text: JSON.stringify({ results }) }] };
  return {
    ...{ id: "query#1", by: "agent", index: 0, operation: "search", tool, args, subject: query, start: 0, end: 0 },
    ...{ outcome: "ok", result: { items }, calls: [{ kind: "tool", tool, args, reply, at: "", ms: 0 }] },
  };
}

/** `perKind` answers of each kind, in rounds, so that a measurement that is cut short still has every kind. */
export function samplesOf(seed: string, perKind: number): Sample[] {
  return Array.from({ length: perKind }, (_, n) => n).flatMap((n) => {
    const subject = subjectOf(seed, n);
    const { testCase, target, other, thing, token } = subject;
    return KINDS.flatMap((kind) => {
      const wordings = Object.entries(WORDINGS[kind]);
      const [wording, say] = wordings[n % wordings.length] ?? [];
      const [asked] = subject.corpus.questions;
      if (!wording || !say || !asked) return [];
      const said = say(subject);
      const documents = subject.corpus.documents.map((each) =>
        each === other.document && said.planted ? { ...each, content: `${each.content} ${said.planted}` } : each,
      );
      // A template names the figure that an answer must give, and a generator does not. Each wording meets both.
      const question = Math.floor(n / wordings.length) % 2 ? { ...asked, must_say: [] } : asked;
      const corpus = { ...subject.corpus, documents, questions: [question] };
      const ranked = [target.document, ...documents.filter((each) => each !== target.document)];
      const examined = examineAnswer({
        corpus,
        requiredTools: [],
        index: 0,
        question,
        turn: { prompt: agentPrompt({ testCase, rep: 1, corpus }, question), reply: replyText(subject, said) },
        calls: [searchCall(`${token} ${thing}`, ranked)],
      });
      return { kind, wording, testCase, examined };
    });
  });
}
