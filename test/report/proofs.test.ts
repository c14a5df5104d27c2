import { expect, onTestFinished, test } from "vitest";
import { openLocalStore } from "../../lib/index.js";
import { aroundSpots, spotsIn } from "../../lib/report/pages/long-reply.js";
import { stepTimeline } from "../../lib/report/pages/timeline.js";
import { runAgainst, smallCase } from "../support/runs.js";
import { expectAll, visitor } from "./visitor.js";

async function failedPage(options) {
  const run = await runAgainst(options);
  const store = openLocalStore(run.store);
  onTestFinished(() => store.close());
  return (query = "") => visitor(store)(`/runs/${run.run_id}/T-1/1${query}`);
}

const openCall = (html, fragment) =>
  new RegExp(`<details class="call" open><summary id="${fragment.slice(1)}">.*?</details>`, "s").exec(html)?.[0];

test("a failed check links to its call, which is open and marked, and shows where a long reply differs", async () => {
  const content = `{{canary}} ${'It says "again" and again.\n'.repeat(700)}The end.`;
  const get = await failedPage({
    cases: [smallCase({ documents: [{ id: "A", content }], script: [{ fetch: "A", expect: { content: "A" } }] })],
    brain: (healthy) => ({
      ingest: (args) => healthy.ingest({ ...args, content: args.content.replace("The end", "The <b>start") }),
    }),
  });
  const { html, linkTo } = await get();
  expectAll(openCall(html, linkTo("See the call, query#\\d+")), [
    ...["proves the failure", "characters left out"],
    'The <mark class="fail" data-label="differs from here"></mark>&lt;b&gt;start',
  ]);
  expect(openCall(html, "#call-ingest-1-1")).toBeUndefined();
  expect(openCall((await get("?event=ingest-1%231")).html, "#call-ingest-1-1")).toContain("linked call");
});

test("a call of the ingest step that proves a failure is linked and open too", async () => {
  const get = await failedPage({
    cases: [smallCase()],
    brain: (healthy) => ({ ingest: (args) => healthy.ingest({ ...args, content: "Something else." }) }),
  });
  const { html, linkTo } = await get();
  expect(openCall(html, linkTo("See the call, ingest-1#\\d+"))).toContain("proves the failure");
  expect(html).toContain("<details open><summary><b>Ingest");
});

test("among a thousand refused calls, the proof and the last are shown, and the gaps are counted", () => {
  const history = Array.from({ length: 1000 }, (_, index) => ({
    ...{ id: `query#${index + 1}`, tool: "search", by: "script", outcome: "refused", error: "no" },
    ...{ start: index, calls: [] },
  }));
  const highlights = { proofs: new Map([["query#700", [{}]]]), linked: new Set(), findings: new Map(), documents: [] };
  const html = `${stepTimeline("Query", { trace: [], history }, false, highlights)}`;
  expect(openCall(html, "#call-query-700")).toContain("proves the failure");
  expectAll(html, ["499 more calls", "280 more calls", 'id="call-query-1000"']);
});

test.each([
  [
    "a text that was cut, in JSON that escapes all but ASCII",
    (text) => JSON.stringify({ text }).replaceAll("é", "\\u00e9"),
    '"x"',
    "the text ends early",
  ],
  [
    "a document that should be absent, far down a list",
    (text) => `${text} KB-1 ${text}`,
    "no KB-1",
    "named by the check",
  ],
])("a long reply is shown around %s", (_, replyOf, expected, label) => {
  const text = "café ".repeat(3000);
  const event = { result: { items: [{ id: "KB-1", text }] } };
  const spots = spotsIn(
    replyOf(text),
    event,
    [{ expected, found: "" }],
    [{ source_id: "KB-1", content: `${text}end` }],
  );
  expect(spots).toEqual([{ label, at: expect.any(Number) }]);
  expect(replyOf(text).slice(spots[0].at)).toMatch(/^("}$|KB-1)/);
  expect(`${aroundSpots(replyOf(text), spots)}`.length).toBeLessThan(1300);
});
