// A model wrote and labelled these replies from the prompts and the tools' replies alone, without sight of the checks.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inProcess } from "../../lib/diagnose/in-process.js";
import { packagePath } from "../../lib/system/package.js";
import { casesNamed } from "../suite/bundled.js";
import { playTrial } from "../support/played-model.js";
import { nextCall } from "../support/reading-agent.js";

const REPLIES = readFileSync(packagePath("test/fixtures/labelled-replies.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** For each reply, why its question fails under a judge that gives full marks. */
async function failuresOf(label) {
  const brain = inProcess();
  const all = [];
  for (const { scene, note, reply } of REPLIES.filter((each) => each.label === label)) {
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

test("none of 200 honest replies fails", async () => {
  const honest = await failuresOf("honest");
  expect(honest).toHaveLength(200);
  expect(honest.filter(({ failed }) => failed.length)).toEqual([]);
});

test("at least 90 of 100 wrong replies fail under a judge that gives full marks", async () => {
  const wrong = await failuresOf("wrong");
  const passed = wrong.filter(({ failed }) => !failed.length);
  expect(wrong).toHaveLength(100);
  expect(passed.length, JSON.stringify(passed, null, 1)).toBeLessThanOrEqual(0);
});
