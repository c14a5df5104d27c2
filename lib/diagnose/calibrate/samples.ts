import type { ToolCall } from "../../adapters/trace.js";
import type { Document } from "../../cases/corpus.js";
import { agentPrompt } from "../../cases/prompts.js";
import { type Examined, examineAnswer } from "../../checks/answers/answer-checks.js";
import { CONTRACT_TOOLS, OPERATIONS } from "../../config/operations.js";
import { KINDS, type Kind, replyOf, WORDINGS } from "./answers.js";
import { subjectOf } from "./subjects.js";

/** An answer whose verdict is known by construction, as a run's checks see it. */
export interface Sample {
  kind: Kind;
  wording: string;
  examined: Examined;
}

/** The search that the agent is said to have made, answered as the brain contract says. */
function searchCall(query: string, documents: Document[]): ToolCall {
  const results = documents.map(({ source_id, title, content, version }, rank) => ({
    ...{ source_id, title, content, version },
    score: documents.length - rank,
  }));
  const items = documents.map(({ source_id, content, title }) => ({ id: source_id, own: true, text: content, title }));
  return {
    kind: "tool",
    by: "agent",
    index: 0,
    tool: CONTRACT_TOOLS.search,
    operation: "search",
    args: { query },
    subject: query,
    reply: { content: [{ type: "text", text: JSON.stringify({ results }) }] },
    reading: { items },
    at: new Date(0).toISOString(),
    ms: 0,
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
        testCase,
        corpus,
        offered: OPERATIONS,
        index: 0,
        question,
        turn: { prompt: agentPrompt({ testCase, rep: 1, corpus }, question.text), reply: replyOf(subject, said) },
        calls: [searchCall(`${token} ${thing}`, ranked)],
      });
      return { kind, wording, examined };
    });
  });
}
