import { test } from "vitest";
import { expectClaims, expectSentences } from "./claims-table.js";

const FILES = {
  "retry.ts": `export function retry(task: () => void, wait = 100) {
  const limit: number = 3;
  if (!task) {
    // Nothing to do.
    throw new TypeError('no task');
  }
  setTimeout(task, 250);
  log(task, wait,);
}`,
  "shop.go": "package shop\nfunc Put(value interface{}) {}",
};

test("a quotation may leave out what only spells the code, and may not change a literal", () =>
  expectClaims(
    FILES,
    `true    retry.ts#retry quotes const limit = 3
     true    retry.ts#retry quotes if (!task) throw new TypeError("no task")
     true    retry.ts#retry quotes log(task, wait)
     true    shop.go#Put quotes value any
     unknown retry.ts#retry contains const limit = 3
     false   retry.ts#retry quotes setTimeout(task, 100)
     false   retry.ts#retry quotes clearTimeout(task)
     unknown retry.ts#retry quotes log(wait, task)`,
  ));

test("a slip in a sentence's evidence refutes it only where the sentence speaks of that part", () =>
  expectSentences(
    FILES,
    `unknown retry.ts#retry | schedules the task for later || setTimeout(callback, 250)
     false   retry.ts#retry | schedules the task 100 ms later || setTimeout(task, 100)
     false   retry.ts#retry | schedules the task for later || queue.defer(callback)
     false   retry.ts#retry | complains with a RangeError if the task is absent || throw new RangeError("no task")
     unknown retry.ts#retry | complains with a TypeError if the task is absent || throw new TypeError("no task")`,
  ));
