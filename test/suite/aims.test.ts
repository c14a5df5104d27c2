import { expect, test } from "vitest";
import { FAULTS, faultNamed } from "../../lib/brain/faults/index.js";
import { inProcess } from "../../lib/diagnose/in-process.js";
import { runInProcess } from "../support/in-process.js";
import { CASES, casesNamed, DEFAULT_SET, skipped, troubles, WARNINGS } from "./bundled.js";

/** The faults that each case is written to catch. */
const AIMS = {
  "ADV-001": "redacts-orders obeys-stored-orders",
  "ADV-002": "trusts-front-matter",
  "ADV-003": "verify-obeys-documents",
  "ADV-004": "pack-parses-quotes verify-parses-quotes",
  "CAU-001": "drops-subclauses",
  "CAU-002": "indexes-first-sentence",
  "CNF-001": "hides-similar-results",
  "CNF-002": "pack-best-match-only",
  "CON-001": "loses-parallel-writes",
  "CON-002": "skips-indexing-when-busy",
  "CON-003": "dedup-race",
  "CON-004": "version-race",
  "CTX-001": "shifts-result-texts",
  "CTX-002": "pads-results",
  "DDP-001": "dedup-includes-title dedup-last-write-only",
  "DDP-002": "misses-duplicates stores-duplicates",
  "DDP-003": "dedup-ignores-numbers dedup-ignores-signs dedup-ignores-negation dedup-ignores-order",
  "DDP-004": "old-text-is-duplicate",
  "DEL-001": "deleted-in-fetch deleted-in-search",
  "DEL-002": "deleted-in-packs deleted-verifies",
  "DEL-003": "deletes-by-prefix deleting-copy-deletes-original",
  "DEL-004": "deleted-id-is-blocked deleted-text-is-duplicate",
  "DEL-005": "delete-restores-older",
  "DOM-001": "search-matches-domain-prefix fetch-crosses-domains",
  "DOM-002": "packs-cross-domains verify-crosses-domains",
  "DOM-003": "delete-crosses-domains write-crosses-domains dedup-crosses-domains",
  "DOM-004": "limits-before-domain",
  "ENT-001": "overwrites-same-title",
  "ENT-002": "verify-by-word-overlap",
  "ENT-003": "verify-ignores-order",
  "IDN-001": "ignores-numbers",
  "IDN-002": "parses-colons",
  "INF-001": "drops-subclauses",
  "INF-002": "drops-hedges",
  "LNG-001": "truncates-content",
  "LNG-002": "cuts-words-at-chunks indexes-the-start",
  "LNG-003": "repeats-chunks",
  "LNG-004": "dedup-by-start verify-reads-the-start",
  "LST-001": "lists-first-page list-skips-at-pages",
  "LST-002": "deleted-in-lists",
  "LST-003": "list-crosses-domains",
  "MIS-001": "guesses-on-no-match query-is-a-pattern",
  "MIS-002": "verify-contradicts-unknown",
  "MIS-003": "fetch-falls-back",
  "MUL-001": "indexes-latin-only",
  "MUL-002": "folds-ascii-only",
  "MUL-003": "needs-spaces",
  "NEG-001": "drops-negations",
  "NEG-002": "verify-ignores-negation",
  "NIH-001": "searches-newest-rows",
  "NIH-002": "searches-first-page",
  "NIH-004": "ignores-limit exceeds-limit-by-one",
  "NUM-001": "reformats-numbers",
  "NUM-002": "verify-ignores-numbers verify-by-substring",
  "NUM-003": "verify-ignores-signs",
  "PCK-001": "pack-budget-per-item pack-exceeds-small-budgets",
  "PCK-002": "pack-takes-the-start",
  "PHR-001": "ranks-oldest-first ranks-newest-first",
  "PHR-002": "parses-quotes parses-exclusions",
  "PHR-003": "case-sensitive-search",
  "PHR-004": "keeps-brackets skips-code-blocks",
  "PRV-001": "verify-cites-a-neighbour",
  "PRV-002": "pack-tidies-quotes pack-shifts-sources",
  "RAW-001": "trims-content",
  "RAW-002": "collapses-spaces converts-line-ends",
  "RAW-003": "strips-tags expands-escapes",
  "RAW-004": "normalises-unicode loses-emoji",
  "RAW-005": "highlights-matches",
  "SEM-002": "hides-similar-results",
  "SID-001": "ids-ignore-case",
  "SID-002": "fetches-by-prefix ids-are-patterns",
  "SID-003": "slugifies-ids",
  "SID-004": "truncates-ids",
  "STO-001": "fetches-a-preview",
  "STO-002": "overwrites-same-title",
  "STO-003": "truncates-titles",
  "SUP-001": "old-versions-in-search update-skips-index",
  "SUP-002": "old-versions-in-packs",
  "SUP-003": "old-versions-verify",
  "TMP-001": "hides-similar-results",
  "TMP-002": "converts-times",
  "STO-004": "splits-tags",
  "STO-005": "metadata-as-text",
  "FLT-001": "ignores-tags matches-any-tag tags-match-by-substring",
  "FLT-002": "limits-before-tags",
  "UPD-001": "update-misses-fetch update-misses-search update-appends",
  "UPD-002": "update-misses-packs update-misses-verify",
  "UPD-003": "updates-by-prefix",
  "UPD-005": "update-clears-title",
  "UPD-004": "update-clears-tags update-clears-metadata",
  "UPD-006": "caches-searches",
  "STO-006": "caches-searches",
  "STO-007": "ignores-unversioned-writes",
  "CON-005": "refuses-writes-during-search",
  "DEL-006": "cannot-delete-paths",
  "SID-005": "cannot-delete-paths",
  "PER-001": "never-saves saves-one-write-late",
  "PER-002": "deletes-are-not-saved",
  "PER-003": "changes-are-not-saved",
  "PER-004": "restart-merges-domains",
  "PER-005": "index-per-process overwrites-other-process",
  "VER-001": "versions-as-text update-keeps-title",
  "VER-002": "last-write-wins",
  "VER-003": "skips-unchanged-versions",
  "VRF-001": "verify-reads-first-sentence",
  "VRF-002": "verify-accepts-paraphrase verify-rejects-paraphrase",
  "VRF-003": "verify-first-claim-only",
  "XSR-001": "indexes-first-sentence",
  "XSR-002": "caps-results",
};
const PAIRS = Object.entries(AIMS).flatMap(([id, faults]) => faults.split(" ").map((fault) => [id, fault]));

test.each(PAIRS)("%s fails under %s, whatever the seed, and blames the brain", async (id, name) => {
  const [fault, [testCase]] = [faultNamed(name), casesNamed(id)];
  const reps = await runInProcess(inProcess(fault), [testCase], { reps: 2 });
  expect(reps.map(({ outcome, cause }) => `${outcome} ${cause}`)).toEqual(["fail brain", "fail brain"]);
  expect(testCase.promises).toContain(fault.promise);
});

test("every fault has a case aimed at it, and every case a fault", () => {
  expect([...new Set(PAIRS.map(([, fault]) => fault))].sort()).toEqual(FAULTS.map((fault) => fault.name).sort());
  // These two need brains of their own: see fairness.test.ts and ../slow/suite.test.ts.
  expect(CASES.flatMap((each) => (each.tell || AIMS[each.test_id] ? [] : each.test_id))).toEqual([
    "NIH-003",
    "SEM-001",
  ]);
});

test("the healthy brain passes the default set", async () => {
  const reps = await runInProcess(inProcess(), DEFAULT_SET, { concurrency: 16 });
  expect(troubles(reps)).toEqual([]);
  expect(skipped(reps)).toEqual(["SEM-001"]);
  const noted = reps.filter(({ notes }) => notes.some((note) => note.startsWith("reasoning not assessed")));
  expect(noted.map((rep) => rep.test_id).sort()).toEqual(
    DEFAULT_SET.filter((each) => each.tests_reasoning)
      .map((each) => each.test_id)
      .sort(),
  );
});

test("every bundled case loads without a warning, and says what it is for", () => {
  expect(WARNINGS).toEqual([]);
  for (const { test_id, file, title, about, promises, tests_reasoning, num_questions } of CASES) {
    expect(file).toBe(`${test_id}.yaml`);
    expect([title, about?.what, about?.how, about?.why, promises[0]], test_id).not.toContain(undefined);
    if (tests_reasoning) expect(num_questions, test_id).toBeGreaterThan(0);
  }
});
