import { expect, test } from "vitest";
import { missingPattern } from "../../lib/adapters/mcp/draft/reply-shape.js";

test.each([
  ["Error executing tool get_note: ID", "Error executing tool get_note: disk I/O error"],
  ["Error in get_note: 'ID'", "Error in get_note: 'NoneType' object has no attribute 'text'"],
  ["Could not read ID.", "Could not read the database, which is locked."],
  ["Error: note ID was not found", "Error: note ID is locked"],
])("the pattern drafted from %j fits another id, and not another error", (missing, other) => {
  const reply = { isError: true, content: [{ type: "text", text: missing.replace("ID", "sample") }] };
  const pattern = new RegExp(missingPattern(reply, ["sample"]));
  expect([missing.replace("ID", "KB-2-A"), other].map((text) => pattern.test(text))).toEqual([true, false]);
});
