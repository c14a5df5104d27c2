import { excerpt } from "../../system/plain-text.js";
import { RULES } from "../state/rules.js";
import type { Circumstance } from "./circumstance.js";
import type { Defect, Symptom } from "./symptom.js";

const WHEN: Record<Circumstance, string> = {
  restart: "after a restart",
  "second process": "when two processes share the store",
  overlap: "after parallel calls",
  "overlap and restart": "after parallel calls and a restart",
  "repeated read": "when the same read was made before",
  delete: "after a delete",
  "other delete": "after another one is deleted",
  replacement: "after it was replaced",
  "new text": "after its text was replaced",
  "other domain": "because of another domain",
};

const IN_CIRCUMSTANCE: Partial<Record<Defect, Partial<Record<Circumstance, string>>>> = {
  lost: {
    overlap: "Parallel writes are lost",
    restart: "Documents are lost in a restart",
    "overlap and restart": "Parallel writes are lost, at once or in a restart",
    "second process": "Two processes on one store lose each other's writes",
    delete: "A deleted id cannot be stored again",
    "other delete": "A document is gone after another one is deleted",
    "other domain": "A document is gone after a write to its id in another domain",
  },
  "not-found": {
    overlap: "Parallel writes cannot be found",
    "new text": "A search misses the new text of a changed document",
    "repeated read": "A repeated search gives its old reply, whatever was written since",
  },
  "change-lost": {
    overlap: "Of parallel writes to one document, the wrong one is kept",
    restart: "A change is lost in a restart",
  },
  "text-changed": { overlap: "A text comes back changed after parallel writes to it" },
  undeleted: { restart: "A deleted document is back after a restart" },
  "duplicate-missed": { overlap: "Copies that arrive together are not reported as duplicates" },
  "duplicate-false": {
    delete: "The text of a deleted document is dropped as a duplicate",
    replacement: "A text that was replaced is dropped as a duplicate",
    "other domain": "A text that another domain holds is dropped as a duplicate",
  },
};

const CHANGES_LOST: Record<number, string> = {
  6: "The wrong version of a document is kept",
  11: "An update is acknowledged, and a fetch gives the old text",
};

const READS: Record<string, string> = {
  fetch: "fetches",
  search: "searches",
  pack: "packs",
  verify: "verdicts",
  list: "listings",
};

const REQUESTS: Record<string, string> = {
  ingest: "write",
  verify: "claim",
  pack: "query for a pack",
  list: "listing",
};

const readsOf = (symptoms: Symptom[]): string =>
  new Intl.ListFormat("en-GB").format(
    Object.entries(READS).flatMap(([name, reads]) =>
      symptoms.some(({ operation }) => operation === name) ? reads : [],
    ),
  );

function plainTitle({ defect, manner, promise, operation, impact, error }: Symptom, reads: string): string {
  const how = manner && manner !== "words or signs" ? ` (${manner})` : "";
  const where = reads && ` in ${reads}`;
  switch (defect) {
    case "other":
      return manner ? `A reply fails the check "${manner}"` : "A repetition fails through the server, by no known rule";
    case "ids-merged":
      return "Two ids that differ only in letter case, accents or signs are taken for one";
    case "unlisted":
      return "A listing misses a stored document";
    case "change-lost":
      return CHANGES_LOST[promise ?? 1] ?? "A new text under a stored id is acknowledged and dropped";
    case "stale":
      return `A replaced text is still used${where}`;
    case "duplicate-missed":
      return impact === "difference" ? "Duplicates are not reported" : "Some duplicates are not reported";
    case "refused":
      return `A valid ${REQUESTS[`${operation}`] ?? operation ?? "call"} is refused${error ? `: "${excerpt(error, 60)}"` : ""}`;
    case "undeleted":
    case "crosses-domains":
      return `${RULES[defect][2]}${where}`;
    default: {
      if (!defect.endsWith("-changed")) return `${RULES[defect][2]}${how}`;
      return `${RULES[defect][2]}${impact === "data_loss" ? "" : where}${promise === 11 ? ", after an update" : ""}${how}`;
    }
  }
}

/** A plain title for symptoms with one root cause, of which the first is the one that proves it. */
export function titleOf(symptoms: [Symptom, ...Symptom[]]): string {
  const [lead] = symptoms;
  const plain = plainTitle(lead, readsOf(symptoms));
  if (!lead.circumstance || lead.impact === "difference") return plain;
  return IN_CIRCUMSTANCE[lead.defect]?.[lead.circumstance] ?? `${plain} ${WHEN[lead.circumstance]}`;
}
