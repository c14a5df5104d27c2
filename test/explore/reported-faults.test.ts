import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, describe, expect, it, vi } from "vitest";
import { REPORTED_FAULTS } from "../../bench/explore/reported-faults.mjs";
import { openIndex } from "../../lib/brain/document-index.js";
import { type Injection, inject } from "../../lib/brain/faults/fault.js";

const domain = "brain-test";

/** Short forms of the calls, on one process of a brain. */
function clientOf(brain: ReturnType<typeof inject>) {
  return {
    put: (source_id: string, content: string, more = {}) =>
      brain.ingest({ domain, source_id, content, title: "", ...more }),
    get: (source_id: string, more = {}) => brain.fetch({ domain, source_id, ...more }),
    find: (query: string, more = {}) =>
      brain.search({ domain, query, limit: 10, ...more }).then(
        ({ results }) => results.map((each) => each.source_id),
        () => "refused",
      ),
    drop: (source_id: string) => brain.delete({ domain, source_id }),
    edit: (source_id: string, content: string) => brain.update({ domain, source_id, content }),
    pack: (query: string, max_tokens: number) => brain.pack({ domain, query, max_tokens }),
    check: async (claim: string) => (await brain.verify({ domain, claim, strictness: "normal" })).answer_status,
    async count(cursor?: string): Promise<number> {
      const { source_ids, next } = await brain.list({ domain, cursor });
      return source_ids.length + (next ? await this.count(next) : 0);
    },
  };
}

type Client = ReturnType<typeof clientOf>;
/** Steps to take in turn; the last one's answer counts. `start` starts another process on the same store. */
type Proof = (b: Client, start: () => Client) => (() => unknown)[];

async function answersTo(proof: Proof, injection: Injection = () => ({})) {
  const index = openIndex();
  const start = () => clientOf(inject(injection, index));
  const answers = [];
  for (const step of proof(start(), start)) answers.push(await step());
  index.close();
  return answers;
}

const fill = (b: Client, length: number) => () =>
  Promise.all(Array.from({ length }, (_, i) => b.put(`d${i}`, `item ${i}`)));
const roundTrip =
  (id: string, content: string, more = {}): Proof =>
  (b) => [() => b.put(id, content, more), () => b.get(id)];

const PROOFS: Record<keyof typeof REPORTED_FAULTS, Proof> = {
  "reused-row-inherits-words": (b) => [
    () => b.put("a", "otter"),
    () => b.drop("a"),
    () => b.put("b", "heron"),
    () => b.find("otter"),
  ],
  "deleted-use-up-the-limit": (b) => [fill(b, 2), () => b.drop("d0"), () => b.find("item", { limit: 1 })],
  "shorter-text-keeps-old-tail": (b) => [
    () => b.put("a", `${"word ".repeat(300)}otter`),
    () => b.put("a", "heron", { version: 2 }),
    () => b.find("otter"),
  ],
  "dropped-tags-still-filter": (b) => [
    () => b.put("a", "otter", { tags: ["old"] }),
    () => b.put("a", "otter", { version: 2, tags: ["new"] }),
    () => b.find("otter", { tags: ["old"] }),
  ],
  "versions-merge-metadata": (b) => [
    () => b.put("a", "otter", { metadata: { x: 1 } }),
    () => b.put("a", "heron", { version: 2, metadata: { y: 2 } }),
    () => b.get("a"),
  ],
  "update-expands-dollars": (b) => [() => b.put("a", "otter"), () => b.edit("a", "echo $$"), () => b.get("a")],
  "strips-invisible-characters": roundTrip("a", "ot\u200dter"),
  "line-separators-lose-records": roundTrip("a", "otter\u2028heron"),
  "breaks-characters-at-64k": roundTrip("a", `${" ".repeat(65_535)}é`),
  "constructor-breaks-search": (b) => [() => b.put("a", "The otter constructor"), () => b.find("otter")],
  "dedup-ignores-case": (b) => [() => b.put("a", "It draws 5 mW."), () => b.put("b", "It draws 5 MW.")],
  "trims-titles": roundTrip("a", "otter", { title: " Otter " }),
  "reserves-metadata-keys": roundTrip("a", "otter", { metadata: { role: "chef" } }),
  "tags-are-globs": (b) => [() => b.put("a", "otter", { tags: ["cat"] }), () => b.find("otter", { tags: ["c*"] })],
  "domains-share-a-folder": (b) => [
    () => b.put("a", "otter", { domain: "brain-test/x" }),
    () => b.get("a", { domain: "brain-test x" }),
  ],
  "fetch-misses-quoted-ids": roundTrip("notes\\a", "otter"),
  "long-queries-lose-their-start": (b) => [
    () => b.put("a", "otter"),
    () => b.find(`otter. ${"Some more words here. ".repeat(15)}`),
  ],
  "pack-stops-at-a-long-match": (b) => [
    () => b.put("a", `An otter swims. ${"More. ".repeat(50)}`),
    async () => (await b.pack("otter", 20)).items.length,
  ],
  "verify-ignores-scale": (b) => [
    () => b.put("a", "Acme sold 50 thousand pens."),
    () => b.check("Acme sold 50 million pens."),
  ],
  "parallel-writes-swap-domains": (b) => [
    () => Promise.all([b.put("a", "otter"), b.put("b", "heron", { domain: "brain-test-2" })]),
    () => b.get("a", { domain: "brain-test-2" }),
  ],
  "indexer-revives-deleted": (b) => [
    () => Promise.all([b.put("a", "otter"), sleep(1).then(() => b.drop("a"))]),
    () => b.find("otter"),
  ],
  "parallel-first-writes-make-twins": (b) => [
    () => Promise.all([b.put("a", "otter"), b.put("a", "otter")]),
    () => b.find("otter"),
  ],
  "search-empty-during-write": (b) => [
    () => b.put("a", "otter"),
    async () => (await Promise.all([b.put("b", "heron"), b.find("otter")]))[1],
  ],
  "list-skips-equal-times": (b) => [
    () => void vi.spyOn(Date, "now").mockReturnValue(1000),
    fill(b, 25),
    () => b.count(),
  ],
  "full-store-evicts-newest": (b) => [fill(b, 1000), () => b.put("a", "otter"), () => b.get("a")],
  "delete-scans-200": (b) => [fill(b, 201), () => b.drop("d0"), () => b.get("d0")],
  "index-is-saved-once": (b, start) => [
    () => b.put("a", "otter"),
    () => start().put("b", "heron"),
    () => start().find("otter heron"),
  ],
  "restart-forgets-duplicates": (b, start) => [() => b.put("a", "otter"), () => start().put("b", "otter")],
  "other-process-misses-deletes": (b, start) => [
    () => b.put("a", "otter"),
    () => start().drop("a"),
    () => b.find("otter"),
  ],
  "write-reverts-other-process": (b, start) => [
    () => b.put("a", "otter"),
    () => start().edit("a", "stoat"),
    () => b.put("b", "heron"),
    () => b.get("a"),
  ],
};

const PLAIN_USE: Proof = (b, start) => [
  () => b.put("a", "The otter has 5 cubs.", { title: "Otter", tags: ["river"], metadata: { colour: "brown" } }),
  () => b.put("b", "The heron is grey."),
  () => b.put("c", "The heron is grey."),
  () => b.get("a"),
  () => b.find("otter", { tags: ["river"] }),
  () => b.pack("otter", 100),
  () => b.check("The otter has 5 cubs."),
  () => b.edit("b", "The stoat is white."),
  () => b.find("heron"),
  () => b.drop("a"),
  () => b.find("otter"),
  () => b.count(),
  () => start().find("stoat otter"),
];

afterEach(() => void vi.restoreAllMocks());

describe.each(Object.entries(REPORTED_FAULTS))("%s", (name, fault) => {
  it("answers otherwise than the healthy brain", async () => {
    const proof = PROOFS[name as keyof typeof PROOFS];
    expect((await answersTo(proof, fault.inject)).at(-1)).not.toEqual((await answersTo(proof)).at(-1));
  });

  it("leaves plain use working", async () => {
    expect(await answersTo(PLAIN_USE, fault.inject)).toEqual(await answersTo(PLAIN_USE));
  });
});
