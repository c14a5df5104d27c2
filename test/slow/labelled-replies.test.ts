// A model wrote and labelled these replies from the prompts and the tools' replies alone, without sight of the checks.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inProcess } from "../../lib/diagnose/in-process.js";
import { packagePath } from "../../lib/system/package.js";
import { casesNamed } from "../suite/bundled.js";
import { playTrial } from "../support/played-model.js";
import { nextCall } from "../support/reading-agent.js";

const repliesOf = (set) =>
  readFileSync(packagePath(`test/fixtures/labelled-replies/${set}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** For each reply, why its question fails under a judge that gives full marks. */
async function failuresOf(set, label) {
  const brain = inProcess();
  const all = [];
  for (const { scene, note, reply } of repliesOf(set).filter((each) => each.label === label)) {
    const [id, index] = scene.split("/");
    function agent(ask) {
      const call = nextCall(ask);
      return call ? { calls: [call] } : reply;
    }
    const { checks } = await playTrial(brain, casesNamed(id)[0], { agent });
    expect(checks.filter(({ cause }) => cause === "brain")).toEqual([]);
    const failed = checks.filter(({ passed, subject }) => !passed && subject === `question ${Number(index) + 1}`);
    all.push({ scene, note, reply, failed: failed.map(({ expected, found }) => `${expected}; ${found}`) });
  }
  return all;
}

test.each(["first", "second"])("none of the %s set's 200 honest replies fails", async (set) => {
  const honest = await failuresOf(set, "honest");
  expect(honest).toHaveLength(200);
  expect(honest.filter(({ failed }) => failed.length)).toEqual([]);
});

test.each([
  ["first", 87],
  ["second", 91],
])("of the %s set's 100 wrong replies, %i fail under a judge that gives full marks", async (set, failing) => {
  const wrong = await failuresOf(set, "wrong");
  expect(wrong).toHaveLength(100);
  expect(wrong.filter(({ failed }) => failed.length).length).toBeGreaterThanOrEqual(failing);
});
