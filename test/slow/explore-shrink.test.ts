import { expect, test } from "vitest";
import { REPORTED_FAULTS } from "../../bench/explore/reported-faults.mjs";
import { inject } from "../../lib/brain/faults/fault.js";
import { faultNamed } from "../../lib/brain/faults/index.js";
import { parseCase } from "../../lib/cases/parse.js";
import { callLines, rawCalls } from "../../lib/checks/findings/raw-calls.js";
import { promisesOf } from "../../lib/checks/state/document.js";
import { refine } from "../../lib/diagnose/explore/findings.js";
import { reduceCalls, reduceTexts } from "../../lib/diagnose/explore/reduce.js";
import { shrinkHistory } from "../../lib/diagnose/explore/shrink.js";
import { inProcess } from "../../lib/diagnose/in-process.js";
import { cutAt } from "../../lib/diagnose/tokens.js";
import { parseYaml } from "../../lib/input/yaml-source.js";
import { histories } from "../explore/support.js";
import { runInProcess } from "../support/in-process.js";

const REVIVES = REPORTED_FAULTS["indexer-revives-deleted"];

async function firstViolation(brain, seed) {
  let made = 0;
  for await (const trial of histories(brain, seed)) {
    const check = trial.checks?.find(({ passed }) => !passed);
    if (check) return { ...trial, check };
    made += trial.operations;
    if (made > 10_000) throw new Error("nothing was found");
  }
}

test.each([
  ["converts-line-ends", 2, 2, /\\r\\n/],
  ["deleted-in-search", 7, 3, /brain_delete/],
  ["update-clears-tags", 11, 3, /"tags":/],
  ["delete-crosses-domains", 8, 3, /brain-test-b/],
  ["loses-parallel-writes", 1, 3, /2 calls at once/],
  ["deletes-are-not-saved", 13, 3, /start it again/],
  ["index-per-process", 13, 3, /to the second process/],
])("%s is found and shrunk to a case that names promise %i, in at most %i calls", async (name, promise, most, sign) => {
  const brain = inProcess(faultNamed(name));
  const violated = await firstViolation(brain, name);
  const shrunk = await shrinkHistory(violated, { ...brain, name: "found", until: Date.now() + 50_000 });
  expect(shrunk).toMatchObject({ minimal: true, check: { promise } });
  expect(shrunk.size).toBeLessThanOrEqual(most);
  const lines = callLines(shrunk.calls).join("\n");
  expect(lines).toMatch(sign);
  expect(lines).toContain("this reply is the wrong one");

  const written = parseCase(parseYaml(shrunk.yaml, "found.yaml"), (warning) => expect.fail(warning));
  const outcomeOn = async (on) => (await runInProcess(on, [written]))[0].outcome;
  expect([await outcomeOn(inProcess(faultNamed(name))), await outcomeOn(inProcess())]).toEqual(["fail", "pass"]);
});

test("a delete that has to arrive in the middle of a write is found, and its case and calls keep the delay", async () => {
  const brain = () =>
    inProcess({ ...faultNamed("deleted-in-search"), brainOn: (index) => inject(REVIVES.inject, index) });
  const faulty = brain();
  const violated = await firstViolation(faulty, "chase");
  const shrunk = await shrinkHistory(violated, { ...faulty, name: "found", until: Date.now() + 50_000 });
  expect(shrunk.size).toBeLessThanOrEqual(4);
  expect(shrunk.yaml).toMatch(/delete: "D1"\s+delay_ms: \d/);
  expect(callLines(shrunk.calls).join("\n")).toMatch(/ms later.*\n.*brain_delete/);
});

test("a shrink whose time is up before its first trial gives no case", async () => {
  const brain = inProcess(faultNamed("deleted-in-fetch"));
  const violated = await firstViolation(brain, "late");
  expect(await shrinkHistory(violated, { ...brain, name: "late", until: 0 })).toBeUndefined();
});

test("two texts of one id are not shortened until only a space tells them apart", async () => {
  const call = (operation, subject) => [{ operation, subject, domain: "brain-test" }];
  const documents = ["zqa is moored. ", "zqa is sunk. "].map((content, i) => ({
    ...{ label: `D${i + 1}`, source_id: "note", title: "Note", version: 1, content },
  }));
  const texts = ({ documents }) => new Set(documents.map(({ content }) => content));
  const reduction = {
    best: { documents, script: [call("ingest", "D1"), call("ingest", "D2"), call("fetch", "D2")], own_server: false },
    ...{ cut: cutAt({ canary: "zqa" }), grain: "character", plainId: (label) => label },
    async offer(candidate) {
      if (texts(candidate).size === 2) reduction.best = candidate;
      return reduction.best === candidate;
    },
  };
  await reduceTexts(reduction);
  const [first, second] = [...texts(reduction.best)].map((text) => text.trim());
  expect(first).toBe("zqa");
  expect(second).toMatch(/^zqa ?\S$/);
});

test.each([
  ["is not the cause gives way to one write of its text", () => true, ["ingest D2", "delete D2"]],
  ["is the cause stays", (calls) => calls.includes("update D2"), ["ingest D1", "update D2", "delete D2"]],
])("an update that %s", async (_, alsoNeeds, fewest) => {
  const callsOf = ({ script }) => script.flat().map(({ operation, subject }) => `${operation} ${subject}`);
  const script = ["ingest D1", "update D2", "delete D2"].map((call) => [
    { operation: call.split(" ")[0], subject: call.split(" ")[1], domain: "brain-test" },
  ]);
  const reduction = {
    best: { documents: ["D1", "D2"].map((label) => ({ label, source_id: "note" })), script, own_server: false },
    async offer(candidate) {
      const calls = callsOf(candidate);
      if (/^(ingest D1,update D2|ingest D2),delete D2$/.test(calls.join()) && alsoNeeds(calls))
        reduction.best = candidate;
      return reduction.best === candidate;
    },
  };
  await reduceCalls(reduction);
  expect(callsOf(reduction.best)).toEqual(fewest);
});

test("the proof of a history that has stayed long holds the write that the wrong reply is about", async () => {
  const brain = inProcess(faultNamed("deleted-in-fetch"));
  const { history, check } = await firstViolation(brain, "long");
  const wrong = history.find(({ id }) => id === check.event);
  const beside = Array.from({ length: 20 }, (_, n) => ({ ...wrong, id: `beside#${n}`, subject: "other" }));
  const crowded = [...history.slice(0, history.indexOf(wrong) + 1), ...beside];
  const shrunk = { check, history: crowded, calls: rawCalls(crowded, wrong, false) };
  const { proof } = refine({ cases: [] }, shrunk, promisesOf(brain.target, await brain.adapter.capabilities()));
  expect(proof.lines.join("\n")).toMatch(/brain_delete.*brain_fetch.*this reply is the wrong one/s);
});
