import { expect, test } from "vitest";
import { caseFile, runOnce, yamlFile } from "../support/runs.js";
import { serveTools } from "../support/tool-server.js";

const listing = () =>
  caseFile({
    documents: [{ id: "D", count: 3, content: "Item {{canary.each}}." }],
    script: [{ list: true, expect: { returns: "D", unique: true } }],
  });

/** A server whose listing has two ids to a page. `page` can change what happens before and after one. */
async function pagedTarget(page, list = {}) {
  const ids = ["theirs-1", "theirs-2"];
  const { url } = await serveTools({
    put: ({ id }) => ({ stored: ids.push(id) }),
    all: ({ offset = 0 }) =>
      page(ids, {
        notes: ids.slice(offset, offset + 2).map((id) => ({ id })),
        more: offset + 2 < ids.length ? offset + 2 : null,
      }),
  });
  const ops = {
    ingest: { tool: "put", args: { id: "{{source_id}}", text: "{{content}}" } },
    list: { tool: "all", args: { offset: "{{cursor}}" }, items: "notes", fields: { id: "id" }, next: "more", ...list },
  };
  return yamlFile({ connect: { url }, ops });
}

test("a listing is followed to its last page, also when a delete between two pages moves an entry back", async () => {
  const target = await pagedTarget((ids, reply) => (ids[0] === "theirs-1" ? ids.shift() && reply : reply));
  expect((await runOnce({ cases: [listing()], target })).first.outcome).toBe("pass");
});

test("a listing that repeats its cursor is an error with the profile's line", async () => {
  const target = await pagedTarget((_, reply) => ({ ...reply, more: 2 }));
  expect((await runOnce({ cases: [listing()], target })).first).toMatchObject({
    outcome: "error",
    reason: expect.stringMatching(/file\.yaml:\d+:\d+: the listing repeats its cursor/),
  });
});

test("a cursor that the profile sends and never reads is refused before the run", async () => {
  const target = await pagedTarget((_, reply) => reply, { next: undefined });
  await expect(runOnce({ cases: [listing()], target })).rejects.toThrow('{{cursor}} and "next" go together');
});

test("tags are not sent to a tool of the contract whose schema lacks them", async () => {
  const { url } = await serveTools({ brain_ingest() {}, brain_search() {}, brain_fetch() {} });
  const { reps } = await runOnce({ cases: ["FLT-001", "STO-005"], target: url });
  expect(reps.map(({ reason }) => reason)).toEqual([
    'the target lacks "tags" in brain_search',
    'the target lacks "metadata" in brain_ingest',
  ]);
});
