import type { Event } from "../../contract/history.js";
import { takesDocument, takesStoredId } from "../../contract/operations/index.js";
import { quoted } from "../script/check.js";
import { type Promises, statesNow, type Write } from "./document.js";
import type { Domain } from "./domain.js";
import type { Objection } from "./rules.js";

/** Which other names a domain may have is not said. */
export const isPlainDomain = (name: unknown): boolean => /^[a-z\d]{1,20}(-[a-z\d]{1,20}){0,2}$/.test(`${name}`);

/** By operation, the promise that its refusal breaks. */
const PROMISE_OF: Record<string, number> = { search: 4, pack: 10, verify: 9, delete: 7, update: 11 };

/** An error's first words, without the names, numbers and quotations that differ from call to call. */
export const gistOf = (error: string): string =>
  (error.replace(/(?<=\s)["'].*|\S*\d\S*/g, "").match(/[A-Za-z][\w-]+/g) ?? []).slice(0, 5).join(" ");

/** Whether the contract leaves it to the server to say no. */
function mayRefuse({ operation, args }: Event, domain: Domain, promises: Promises, write?: Write): boolean {
  if (!operation || (!domain.accepted && !isPlainDomain(domain.name))) return true;
  const { source_id, title, tags, content, query, claim, metadata } = args;
  // Few databases can hold a NUL, and few names a line break.
  if (JSON.stringify([content, query, claim, metadata]).includes("\\u0000")) return true;
  if (operation === "ingest" && [source_id, title, tags].some((name) => /\p{Cc}/u.test(`${name}`))) return true;
  if (!takesDocument(operation)) return promises.mapped && !domain.accepted;
  if (write && write.copy !== "no") return true;
  const states = statesNow(domain.at(`${source_id}`));
  if (takesStoredId(operation)) return states.includes(null);
  // A stored id may be defended against all but a higher version.
  return states.some(
    (state) => state && state.key !== write?.event.id && !(Number(args.version) > Number(state.version)),
  );
}

export function objectionToRefusal(
  event: Event,
  domain: Domain,
  promises: Promises,
  write?: Write,
): Objection | undefined {
  if (event.outcome !== "refused" || mayRefuse(event, domain, promises, write)) return undefined;
  return {
    ...{ rule: "refused", manner: gistOf(`${event.error}`), promise: PROMISE_OF[`${event.operation}`] },
    ...{
      expected: "a reply",
      found: `the error ${quoted(`${event.error}`)}`,
      timeless: !takesDocument(event.operation ?? "list"),
    },
  };
}
