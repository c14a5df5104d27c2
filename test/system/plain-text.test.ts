import { expect, test } from "vitest";
import { standsIn, withoutEscapes } from "../../lib/system/plain-text.js";

test.each([
  [String.raw`a\r\n\tb \\n \' \"`, "a\r\n\tb \\n ' \""],
  [String.raw`\xa0 \u200f \ud83d\udd2c \U0001f52c`, "\u00a0 \u200f \u{1f52c} \u{1f52c}"],
  [String.raw`\UFFFFFFFF \xZ`, "UFFFFFFFF xZ"],
])("the escapes of %s are undone", (literal, text) => expect(withoutEscapes(literal)).toBe(text));

test("a text stands in a reply as it is, or with escapes, and not when it was changed", () => {
  const text = "C:\\new\n\u0000é";
  expect(
    [`(${text})`, JSON.stringify({ text }), String.raw`'C:\\new\n\x00\xe9'`].map((raw) => standsIn(raw)(text)),
  ).toEqual([true, true, true]);
  expect(standsIn(JSON.stringify(text.replace("\n", " ")))(text)).toBe(false);
});
