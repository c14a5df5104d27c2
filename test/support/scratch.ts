import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder holding `files`, removed when the test ends. A concurrent test passes its context's `onTestFinished`. */
export function scratch(files = {}, onFinished = onTestFinished) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "brainproof-test-")));
  onFinished(() => rmSync(dir, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}
