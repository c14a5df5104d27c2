import { expect, test } from "vitest";
import { checkUp } from "../../lib/diagnose/doctor.js";
import { openConnections } from "../../lib/engine/environment.js";
import { LOCAL } from "../../lib/engine/local-runner.js";
import { loadConfig, resolveRequest } from "../../lib/index.js";
import { makeShape } from "../adapters/shapes.js";
import { closing, smallCase, testBrain, testModel, yamlFile } from "../support/runs.js";
import { serveTools } from "../support/tool-server.js";

async function diagnoses(options) {
  const env = await closing(openConnections(LOCAL));
  return (await checkUp(env, resolveRequest(loadConfig(), { cases: [smallCase()], ...options }))).diagnoses;
}

test("a healthy brain and a model that calls tools are all in order, and the sample is gone", async () => {
  const [brain, model] = [
    await testBrain(),
    await testModel({ agent: ({ results }) => results[0] ?? { calls: [["ping", {}]] } }),
  ];
  const found = await diagnoses({ target: brain.url, ...model.settings });
  expect(found.map(({ subject, status }) => `${subject} ${status}`)).toEqual(
    ["connect", "ingest", "search", "fetch", "delete", "model"].map((each) => `${each} ok`),
  );
  expect(brain.held()).toEqual([]);
});

test("a model that cannot call tools, and a delete that deletes nothing, are named", async () => {
  const [brain, model] = [
    await testBrain(() => ({ delete: async () => ({ deleted: true }) })),
    await testModel({ agent: () => "Pong." }),
  ];
  expect((await diagnoses({ target: brain.url, ...model.settings })).slice(-2)).toMatchObject([
    { status: "failed", message: expect.stringContaining("is still there") },
    { status: "failed", message: expect.stringContaining("did not call the tool") },
  ]);
});

test.each([
  ["is refused", { status: 400, body: { detail: "no role tool" } }, "unreachable", "answered 400: no role tool"],
  ["ignores the result", "Done.", "failed", 'its reply does not use the result: "Done."'],
  ["is one more call, for ever", { calls: [["ping", {}]] }, "failed", "called the tool 4 times and gave no reply"],
  ["is cut off", { text: "The", finish: "length" }, "failed", "raise its max_output_tokens"],
])("a model whose turn after a tool's result %s is named", async (_, second, status, words) => {
  const model = await testModel({ agent: ({ results }) => (results.length ? second : { calls: [["ping", {}]] }) });
  const found = await diagnoses({ target: (await testBrain()).url, ...model.settings });
  expect(found.at(-1)).toEqual({ subject: "model", status, message: expect.stringContaining(words) });
});

test("a reply that the profile does not foresee names the line to change", async () => {
  const { tools, profile } = makeShape("prose");
  profile.ops.search.when = undefined;
  const found = await diagnoses({ target: yamlFile({ connect: { url: (await serveTools(tools)).url }, ...profile }) });
  expect(found[2]).toMatchObject({
    subject: "search",
    status: "setting",
    message: expect.stringMatching(/file\.yaml:13:5: .*add when\.missing; context_search replied: Nothing matches/),
  });
});
