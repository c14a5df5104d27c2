import { describe, expect, test } from "vitest";
import { randomFrom } from "../../lib/cases/draws.js";
import { scoreAnswer } from "../../lib/checks/retrieval/answers.js";
import { Bm25Index } from "../../lib/checks/retrieval/bm25.js";
import { mean, meanInterval } from "../../lib/checks/retrieval/figures.js";
import { rankingOf, scoreRanking } from "../../lib/checks/retrieval/metrics.js";
import { tracerOf } from "../../lib/checks/retrieval/trace.js";
import { signFlipTest } from "../../lib/results/statistics/paired-test.js";

// test/trec holds the metrics to trec_eval itself.
test.each([
  ["the one relevant document first", "a", { a: 1 }, [1, 1, 1, 1]],
  ["it second, behind a negative grade", "b a", { a: 2, b: -1 }, [0.6309, 1, 1, 0.5]],
  ["grades in the wrong order", "b a", { a: 3, b: 1 }, [0.7967, 1, 1, 1]],
  ["one of two, at rank six", "v w x y z a", { a: 1, b: 1 }, [0.2184, 0, 0.5, 0.1667]],
  ["it at rank eleven", "q r s t u v w x y z a", { a: 1 }, [0, 0, 0, 0]],
  ["no relevant document", "a", { a: 0 }, [0, 0, 0, 0]],
])("nDCG@10, recall@5, recall@10 and MRR@10 with %s", (_, ranking, grades, expected) => {
  const scores = Object.values(scoreRanking(ranking.split(" "), Object.entries(grades)));
  expect(scores.map((score) => Number(score.toFixed(4)))).toEqual(expected);
});

test.each([
  ["a further chunk takes no rank", ["x", "x", "y"], { y: 1 }, ["x", "y"]],
  ["an untraceable result takes one", [null, null, "y"], { y: 1 }, [null, null, "y"]],
  ["a copy stands for the relevant document", ["a", "x", "b"], { b: 1 }, ["b", "x", "a"]],
  ["one text that is two relevant documents counts for both", ["a", "x", "b"], { a: 1, b: 2 }, ["b", "a", "x"]],
])("in a ranking, %s", (_, results, grades, expected) => {
  const copies = new Map(["a", "b"].map((id) => [id, ["a", "b"]]));
  expect(rankingOf(results, Object.entries(grades), copies, 10)).toEqual(expected);
});

test("BM25 stems, leaves out stop words, prefers rare words and short texts, and splits Chinese", () => {
  const index = new Bm25Index([
    "The kiln is firing",
    "a kiln beside a long row of other things",
    "kiln glaze",
    "窑炉温度",
  ]);
  const found = (query) => index.search(query, 3).map(({ document }) => document);
  expect([found("fired"), found("the"), found("kilns glazes"), found("温度")]).toEqual([[0], [], [2, 0, 1], [3]]);
  // ln(1 + 3.5 / 1.5) / (1 + 0.9 * (0.6 + 0.4 * 2 / 3.5))
  expect(index.search("glaze", 1)[0].score).toBeCloseTo(0.6897, 4);
  index.add("glaze glaze");
  expect(found("glaze")).toEqual([4, 2]);
});

describe("a result is traced", () => {
  const texts = {
    kiln: "The kiln in Bergen fires stoneware at 1260 degrees. It was checked on Monday.",
    oven: "The oven in Bergen bakes bread at 240 degrees. It was checked on Monday.",
    cat: "Mira adopted a ginger kitten called Biscuit.",
  };
  const trace = tracerOf(
    Object.entries(texts).map(([label, content], i) => ({ label, content, source_id: `zqabcdefghjk${i + 2}` })),
  );
  test.each([
    ["by its id", { id: "zqabcdefghjk3", text: "anything" }, "oven"],
    ["by a token in a chunk's id", { id: "notes/ZQABCDEFGHJK2#4" }, "kiln"],
    ["as a chunk", { text: "fires  stoneware at 1260" }, "kiln"],
    ["inside a server's own words", { text: `[2026-01-01, score 0.8] ${texts.cat} (tags: none)` }, "cat"],
    ["as a rewording", { text: "User Mira has a kitten named Biscuit, which is ginger" }, "cat"],
    ["to nothing if two documents have the chunk", { text: "It was checked on Monday." }, null],
    ["to nothing if it fits two alike", { text: "Something in Bergen was checked, in degrees" }, null],
    ["to nothing if it is somebody else's", { text: "Buy ginger, flour, lemons and coffee before Monday" }, null],
    ["to nothing without a text", { id: "7" }, null],
  ])("%s", (_, item, label) => expect(trace({ id: "", ...item })).toBe(label));
});

test.each([
  [8, 0.9],
  [50, 0.1],
  [300, 0.6],
])("the interval of %i scores around %d holds the true mean about 95 times in 100", (count, truth) => {
  const random = randomFrom("intervals");
  const held = Array.from({ length: 500 }, () => {
    const [low, high] = meanInterval(Array.from({ length: count }, () => Number(random(1000) < 1000 * truth)));
    return Number(low <= truth && truth <= high);
  });
  expect(mean(held)).toBeGreaterThan(0.92);
  expect(mean(held)).toBeLessThan(0.995);
});

test("the paired test is exact for a few differences, and raises about one false alarm in twenty", () => {
  expect(signFlipTest([-1, -0.5, 0, -0.2, -0.2, -0.1])).toEqual({ drop: 1 / 32, rise: 1 });
  expect(signFlipTest([0, 0])).toEqual({ drop: 1, rise: 1 });
  const random = randomFrom("pairs");
  const noise = (shift) => Array.from({ length: 40 }, () => (random(101) - random(101)) / 100 + shift);
  const alarms = Array.from({ length: 60 }, () => signFlipTest(noise(0)).drop).filter((p) => p <= 0.05);
  expect(alarms.length).toBeLessThan(8);
  expect(signFlipTest(noise(-0.4)).drop).toBeLessThan(0.001);
});

test.each([
  ["7 May 2023", "On May 7, 2023.", true, 6 / 7],
  ["the cello", "Cellos", true, 1],
  ["Postgres, React", "React", false, 2 / 3],
  ["2022", "unknown", false, 0],
])("for the answer %j, %j is scored by its words", (expected, given, correct, f1) => {
  expect(scoreAnswer(given, expected)).toEqual({ correct, f1: expect.closeTo(f1) });
});
