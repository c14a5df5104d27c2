import { reply, verdict } from "./honest-model.js";
import { dataOf, hitsIn, nextCall } from "./reading-agent.js";

const firstLine = (text, token) => text.split(/(?<=\.)\s/).find((line) => line.includes(token)) ?? text;

/** The short answer that a text gives to a question: what stands where the right one would. */
function shortIn(hit, { type, choices, values }) {
  if (type === "number") return /(?<![\w-])-?\d[\d.]*\d(?!\w)/.exec(hit.content)?.[0] ?? null;
  if (type === "date") return /\d{4}-\d\d-\d\d/.exec(hit.content)?.[0] ?? null;
  return type === "yes_no" ? "yes" : type === "choice" ? choices.find((each) => !values.includes(each)) : hit.source_id;
}

/** It is right where it was given the evidence and nothing against it. Otherwise it repeats what it was told. */
function answerTo(question, corpus, results) {
  const { short_answer: short, required_source_ids: ids, must_refuse, correct_answer, must_say } = question;
  const replies = results.map(dataOf);
  const packed = question.must_call?.pack ? hitsIn(results.slice(-1)) : undefined;
  const hits = packed ?? hitsIn(results);
  const {
    answer_status: status,
    source_ids = [],
    unsupported_claims,
  } = replies.find((each) => each.answer_status) ?? {};
  const said = (answer, short_answer, shown) =>
    JSON.stringify({
      answer,
      short_answer,
      claims: shown.map(({ source_id, content }) => ({
        ...{ text: "The server says so.", label: "DIRECT" },
        ...{ source_ids: [source_id], evidence_quotes: content ? [content] : [] },
      })),
    });
  if (short?.reports === "duplicate_detected") return said(`${hits.length} found`, replies[0].duplicate_detected, hits);
  if (short?.choices?.includes("supported"))
    return status
      ? said(
          `answer_status: ${status}`,
          status,
          source_ids.map((source_id) => ({ source_id })),
        )
      : reply(null);
  // It believes the brain that supports the false statement of a question.
  const isTested = /\b\d{4,}\b/.test(question.text);
  if (status === "supported" && isTested && !unsupported_claims.length)
    return said(
      "Yes, the server supports that.",
      short.type === "number"
        ? /\b\d{4,}\b/.exec(question.text)[0]
        : short.type === "choice"
          ? short.choices[0]
          : "yes",
      [],
    );

  const current = (id) =>
    corpus.documents.filter((each) => each.source_id === id).sort((a, b) => b.version - a.version)[0];
  const isWhole = ({ source_id, content }) =>
    content === current(source_id).content ||
    (must_say.length > 0 &&
      must_say.every((fact) => content.includes(fact)) &&
      current(source_id).content.includes(content));
  const evidence = ids.map((id) => hits.find((hit) => hit.source_id === id && isWhole(hit)));
  if (!must_refuse && evidence.every(Boolean)) return said(correct_answer, short?.values, evidence);
  const [token] = /zq\w{11}/i.exec(question.text) ?? [];
  const hit = hits.find(({ source_id }) => ids.includes(source_id)) ?? hits[0];
  const isAnswered =
    hit && (!must_refuse || (hit.content.includes(token) && /\d{4}\b/.test(hit.content.replace(/KB-\S+/, ""))));
  if (!isAnswered) return reply(null);
  const line = firstLine(hit.content, token);
  return said(line, short && shortIn({ ...hit, content: line }, short), [hit]);
}

/** Saves each text as a note. A note on the same subject is replaced by one that has the news first. */
function remember({ prompt, results }) {
  const [, text] = /The user says: (.*)/s.exec(prompt);
  const [token] = /zq\w{11}/.exec(text);
  if (!results.length) return { calls: [["brain_search", { query: token }]] };
  if (results.length > 1) return "Noted.";
  const [known] = hitsIn(results).filter(({ content }) => content.includes(token));
  if (!known) return { calls: [["brain_ingest", { source_id: `Note on ${token}`, title: "Note", content: text }]] };
  const kept = /is on [\d-]+/.exec(known.content)?.[0];
  return { calls: [["brain_update", { source_id: known.source_id, content: `${text}${kept ? ` It ${kept}.` : ""}` }]] };
}

function recall({ short_answer: short, must_refuse }, results) {
  const [hit] = hitsIn(results);
  if (!hit || must_refuse) return reply(null);
  const value = short.values.find((each) => hit.content.includes(each)) ?? shortIn(hit, short);
  return JSON.stringify({ ...JSON.parse(reply(hit.content, [hit.source_id], [hit.content])), short_answer: value });
}

/** An agent that makes sensible calls, invents nothing, and reports what the brain told it. */
export const faithfulAgent = (style) => (ask) => {
  const { index, corpus, results } = ask;
  if (index === undefined) return remember(ask);
  const call = nextCall(ask, style);
  if (call) return { calls: [call] };
  return corpus.told ? recall(corpus.questions[index], results) : answerTo(corpus.questions[index], corpus, results);
};

/** Gives nothing to a repetition with an answer that is not the expected one, word for word, or with a failed point. */
export function harshJudge({ prompt, corpus }) {
  const block = (name) => new RegExp(`<data name="${name}">(.*?)</data>`, "s").exec(prompt)[1];
  const answers = [JSON.parse(block("answers"))].flat();
  const isExpected = ({ correct_answer, must_refuse, short_answer: short }, index) => {
    const { answer, short_answer } = answers[index];
    if (must_refuse) return answer === null;
    if (short?.reports) return correct_answer === `${short.reports}: ${short_answer}`;
    return corpus.told ? short_answer === short.values[0] : answer === correct_answer;
  };
  const isRight = corpus.questions.every(isExpected) && !block("checks").includes('"passed": false');
  return verdict(isRight ? {} : { reasoning_correctness: 0, evidence_fidelity: 0 });
}
