import { expect, test } from "vitest";
import { contrast } from "../../lib/checks/check-result.js";

test.each(["200b", "a0", "85", "7f", "e000", "10fffd"])("a dropped U+%s can be seen in what was expected", (code) => {
  const text = `a${String.fromCodePoint(Number.parseInt(code, 16))}b`;
  expect(contrast(text, "ab")).toEqual({ expected: `"a\\u{${code}}b"`, found: '"ab"' });
});
