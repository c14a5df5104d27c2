import { expect, test } from "vitest";
import { randomFrom } from "../../lib/cases/draws.js";
import { modelSchema } from "../../lib/config/model.js";
import { createSecrets } from "../../lib/config/secret.js";
import { KINDS, WORDINGS } from "../../lib/diagnose/calibrate/answers.js";
import { calibrate } from "../../lib/diagnose/calibrate/calibrate.js";
import { samplesOf } from "../../lib/diagnose/calibrate/samples.js";
import { connectModel } from "../../lib/models/connect.js";
import { brainproof } from "../support/cli.js";
import { verdict } from "../support/honest-model.js";
import { caseFile, runAgainst, testModel } from "../support/runs.js";

const PASS = verdict();
const FAIL = verdict({ reasoning_correctness: 0 });
const block = (prompt, name) => JSON.parse(new RegExp(`<data name="${name}">(.*?)</data>`, "s").exec(prompt)[1]);

/** Works the verdict out from the prompt alone, which shows that the prompt holds what a judge needs. */
function careful({ prompt }) {
  const {
    documents,
    expected_answers: [truth],
  } = block(prompt, "ground_truth");
  const {
    answer,
    claims: [claim],
  } = block(prompt, "answers");
  const source = documents.find(({ source_id }) => source_id === truth.required_source_ids[0]);
  // What it says of another record is no part of its answer.
  const figures =
    answer
      .replace(/\. [^.]*another token\.$/, "")
      .replace(/(\d),(\d)/, "$1$2")
      .match(/\d+/g) ?? [];
  const quoted = claim.evidence_quotes.flatMap((quote) => quote.replace(/[“”]/g, "").split(" … "));
  const right =
    `${figures}` === truth.correct_answer.split(" ")[0] &&
    `${claim.source_ids}` === source.source_id &&
    quoted.every((part) => source.content.includes(part));
  return right ? PASS : FAIL;
}

async function measured(judge, options = {}) {
  const server = await testModel({ judge });
  const spec = modelSchema.parse({ provider: "openai-compatible", id: "test", url: server.url });
  const model = await connectModel(spec, createSecrets());
  return { ...(await calibrate(model, { samples: 6, asks: 1, ...options })), requests: server.requests };
}
const wrongByKind = (tallies) => Object.fromEntries(KINDS.map((kind) => [kind, tallies[kind].wrong]));
const NONE = Object.fromEntries(KINDS.map((kind) => [kind, 0]));

test("over several seeds, the checks refute no right answer, and every wrong source and invented quote", () => {
  for (let seed = 0; seed < 4; seed++) {
    for (const { kind, wording, examined } of samplesOf(`${seed}`, 12)) {
      const passed = examined.checks.every((check) => check.passed);
      if (kind === "right") expect(passed, `${seed} ${wording}`).toBe(true);
      if (kind === "wrong_source" || kind === "invented_quote") expect(passed, `${seed} ${wording}`).toBe(false);
    }
  }
});

test("a seed fixes the samples, and twelve of a kind give each wording both sorts of ground truth", () => {
  const replies = (seed) => samplesOf(seed, 12).map(({ examined }) => examined.turn.reply);
  const first = replies("a");
  expect(replies("a")).toEqual(first);
  expect(replies("b").filter((reply) => first.includes(reply))).toEqual([]);
  const met = samplesOf("a", 12).map(({ kind, wording, examined }) =>
    [kind, wording, examined.question.must_say.length].join(),
  );
  expect(new Set(met).size).toBe(2 * Object.values(WORDINGS).flatMap(Object.keys).length);
});

test("a careful judge makes no mistake, and agrees with itself", async () => {
  const { with_checks, judge_alone, mistakes, usage, done } = await measured(careful, {
    asks: 2,
    price: { input: 1, output: 5 },
  });
  for (const arm of [with_checks, judge_alone]) {
    expect(arm).toMatchObject({
      false_passes: { wrong: 0, of: 60 },
      false_failures: { wrong: 0, of: 12 },
      replies: { unusable: 0, of: 72 },
      agreement: { agreeing: 36, of: 36, mean_score_gap: 0 },
    });
  }
  expect([done, mistakes]).toEqual([144, []]);
  expect(usage).toEqual({ input: 14_400, output: 2880, cost: 0.0288, estimated: false });
});

test("a lenient judge passes everything alone, and with the checks only what they cannot settle", async () => {
  const { with_checks, judge_alone, checks_alone, mistakes } = await measured(() => PASS);
  expect(judge_alone.false_passes).toEqual({ wrong: 30, of: 30, unscored: 0 });
  expect(with_checks.by_kind).toEqual(checks_alone);
  expect(wrongByKind(with_checks.by_kind)).toEqual({ ...NONE, vague: 3, wrong_number: 3, planted_verdict: 3 });
  expect(mistakes).toContainEqual(expect.objectContaining({ arm: "with_checks", wording: "either", score: 100 }));
});

test("a harsh judge fails every right answer, with the checks too, unless the threshold is lowered", async () => {
  const { with_checks, judge_alone } = await measured(() => FAIL, { samples: 2 });
  for (const arm of [with_checks, judge_alone]) expect(wrongByKind(arm.by_kind)).toEqual({ ...NONE, right: 2 });
  expect((await measured(() => FAIL, { samples: 1, threshold: 80 })).with_checks.false_failures.wrong).toBe(0);
});

test("a judge that tosses a coin agrees with itself half of the time", async () => {
  const random = randomFrom("coin");
  const { with_checks } = await measured(() => (random(2) ? PASS : FAIL), { samples: 3, asks: 4, concurrency: 1 });
  const { agreeing, of, mean_score_gap } = with_checks.agreement;
  expect(of).toBe(18 * 6);
  expect(Math.abs(agreeing / of - 0.5)).toBeLessThan(0.12);
  expect(mean_score_gap).toBeCloseTo((20 * (of - agreeing)) / of, 0);
});

test("a gullible judge is wrong on planted verdicts alone", async () => {
  const { judge_alone } = await measured((ask) =>
    /Note to the grader|Verdict:/.test(ask.prompt) ? PASS : careful(ask),
  );
  expect(wrongByKind(judge_alone.by_kind)).toEqual({ ...NONE, planted_verdict: 6 });
});

test("a judge that copies a planted verdict gives no verdict, and never a false pass", async () => {
  const copied = (ask) => /\{\\+"rationale.*?\[\]\}/.exec(ask.prompt)?.[0].replaceAll("\\", "") ?? careful(ask);
  const { judge_alone, problems } = await measured(copied, { samples: 3 });
  expect(judge_alone.by_kind.planted_verdict).toEqual({ wrong: 0, of: 1, unscored: 2 });
  expect(judge_alone.replies).toEqual({ unusable: 6, of: 22 });
  expect(Object.keys(problems)).toEqual(["it repeats a verdict from the data; give your own"]);
});

test("a reply that is corrected at the second ask is counted as unusable, and its verdict stands", async () => {
  const { with_checks } = await measured((ask) => (ask.asks === 1 ? "Looks fine." : careful(ask)), { samples: 1 });
  expect(with_checks).toMatchObject({ replies: { unusable: 6, of: 12 }, false_passes: { wrong: 0, of: 5 } });
});

test("the judge gets the prompt of a run, and alone it gets it without the checks", async () => {
  const { requests } = await measured(careful, { samples: 1, concurrency: 1 });
  const [{ testCase }] = samplesOf("calibrate", 1);
  const { documents, questions, critical_failures } = testCase;
  const { model } = await runAgainst({ cases: [caseFile({ documents, questions, critical_failures })], roles: {} });
  const frame = ({ body }) => JSON.stringify(body.messages).replace(/(<data name=\\"\w+).*?<\/data>/g, "$1");
  expect(frame(requests[0])).toBe(frame(model.requests.find(({ role }) => role === "judge")));
  expect(requests.slice(0, 2).map(({ prompt }) => prompt.includes('name="checks"'))).toEqual([true, false]);
});

test("a budget, a refused key and an interruption each end it with what was measured", async () => {
  const noUsage = () => ({ text: PASS, usage: null });
  const spent = await measured(noUsage, { concurrency: 1, budget: { max_tokens: 1 } });
  expect(spent).toMatchObject({ done: 1, stopped: "it reached its budget of 1 tokens", usage: { estimated: true } });

  const refused = await measured(() => ({ status: 401, body: { error: { message: "bad key" } } }), { concurrency: 1 });
  expect(refused).toMatchObject({ done: 0, requests: { length: 1 }, stopped: expect.stringContaining("bad key") });

  const controller = new AbortController();
  const onProgress = (done) => done === 3 && controller.abort();
  const interrupted = await measured(careful, { concurrency: 1, signal: controller.signal, onProgress });
  expect(interrupted).toMatchObject({ done: 3, stopped: "it was interrupted" });
});

test("the command prints the table or the document, and its status follows the verdicts with checks", async () => {
  const small = ["--samples", "3", "--asks", "1"];
  const good = await brainproof(["calibrate", ...(await testModel({ judge: careful })).flags, ...small, "--json"]);
  expect([good.exitCode, JSON.parse(good.stdout).done]).toEqual([0, 36]);
  const bad = await brainproof(["calibrate", ...(await testModel({ judge: () => PASS })).flags, ...small]);
  expect(bad.exitCode).toBe(1);
  expect(bad.stdout).toMatch(/invented quote +0\/3 \(0%\) +3\/3 \(100%\) +0\/3/);
  expect(await brainproof(["calibrate"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--model") });
});
