import { randomUUID } from "node:crypto";
import { serverIdOf } from "../../adapters/observe.js";
import { canary, filler, randomFrom } from "../../cases/draws.js";
import { cutTo, fittedTitle } from "../../contract/fit.js";
import type { Item } from "../../contract/operation.js";
import { counted } from "../../system/plain-text.js";
import { poll } from "../poll.js";
import type { Connected } from "../workload.js";

const SHORTEST_SAMPLE = 360;
const LONGEST_SAMPLE = 10_000;
const SENTENCE = 120;

/**
 * Why a dataset could not be deleted from a user's server again, if a sample shows that. A server that assigns ids may
 * split a text into records of which it names only one. The sample has its token in every sentence, so that all of its
 * records can be found and removed; a dataset's documents do not.
 */
export async function whyUndeletable({ session, corpus, signal }: Connected): Promise<string | undefined> {
  const { disposable, ids, operations, limits } = session.capabilities;
  if (disposable || ids === "kept" || !operations.delete) return undefined;
  const random = randomFrom(randomUUID());
  const [token, domain] = [canary(random), `${corpus.documents[0]?.domain}`];
  const length = corpus.documents.reduce((longest, { content }) => Math.max(longest, content.length), SHORTEST_SAMPLE);
  const sentences = Array.from(
    { length: Math.ceil(Math.min(length, LONGEST_SAMPLE) / SENTENCE) },
    () => `${token} ${filler(random, `${SENTENCE}`).replaceAll(". ", " ")}`,
  );
  // A server may split at sentences, at paragraphs or by length.
  const text = sentences
    .map((each, index) => `${each}${index % 2 ? "\n\n" : " "}`)
    .join("")
    .trim();
  const [place, content] = [{ domain, source_id: token }, cutTo(text, limits.max_content ?? Number.POSITIVE_INFINITY)];
  const stored = await session.invoke("ingest", { ...place, content, title: fittedTitle(token, limits), version: 1 });
  if (stored.outcome !== "ok") return undefined;

  let shown: Item[] = [];
  async function waitUntil(isThere: boolean): Promise<void> {
    const since = Date.now();
    async function look(): Promise<boolean> {
      const { result } = await session.invoke("search", { domain, query: token, limit: 100 });
      shown = result.items.filter(({ text }) => text?.includes(token));
      return shown.length > 0 === isThere;
    }
    await poll(look, { since, until: since + session.target.index_wait_s * 1000, signal });
  }
  await waitUntil(true);
  const removal = await session.remove(place);
  if (removal.status !== "left") await waitUntil(false);
  if (removal.status !== "left" && !shown.length) return undefined;

  // The clean-up deletes these, each with the usual proof.
  for (const item of shown.filter(({ own }) => !own))
    await session.ledger.record({ ...place, server_id: serverIdOf(item) });
  const what =
    removal.status === "left"
      ? `could not be deleted (${removal.reason})`
      : `left ${counted(shown.length, "record")} after its delete`;
  return `a sample document ${what}, so the dataset would stay in the server; a profile that starts the server on {{tmp}} needs no delete`;
}
