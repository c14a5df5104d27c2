import { expect, test } from "vitest";
import { capabilitiesOf } from "../../lib/adapters/mappings.js";
import { toolsOf } from "../../lib/adapters/methods.js";
import { violationsIn } from "../../lib/checks/state/expected-state.js";
import { kindOf } from "../../lib/checks/state/rules.js";
import { OPERATION_NAMES } from "../../lib/contract/operations/index.js";
import { targetOf } from "../explore/support.js";

const TOKENS = ["zqaaaaaaaaaa2", "zqbbbbbbbbbb2", "zqcccccccccc2"];
const [A, B, C] = TOKENS.map((token) => `Barge ${token} is loaded with 50 crates.`);

const call = (operation, args, result = {}, more = {}) => ({
  ...{ operation, args: { domain: "brain-test", ...args }, outcome: "ok", calls: [{}] },
  ...{ result: { items: [], ...result }, ...more },
});
const shown = (id, text) => ({ id, own: true, text });
const put = (source_id, content, args = {}, duplicate = false) =>
  call("ingest", { source_id, content, ...args }, { duplicate });
const drop = (source_id, deleted = true) => call("delete", { source_id }, { deleted });
const get = (source_id, text, args = {}) =>
  call("fetch", { source_id, ...args }, { items: text ? [shown(source_id, text)] : [] });
const find = (query, items = [], args = {}) => call("search", { query, ...args }, { items });
const verdict = (claim, status) =>
  call("verify", { claim }, { status, items: status === "supported" ? [shown("x")] : [] });
const ending = (outcome, event) => ({ ...event, outcome, error: "no", result: { items: [] } });
const KILL = { lifecycle: "kill", by: "harness", outcome: "ok", calls: [] };

/** The kinds of violation in some steps, each a call or a list of calls that overlap. A number is a pause in seconds. */
function judged(steps, profile = {}) {
  const target = targetOf(profile);
  let now = 0;
  const history = steps.flatMap((step, index) => {
    now += typeof step === "number" ? step * 1000 : 2;
    const events = typeof step === "number" ? [] : [step].flat();
    const start = now;
    now += Math.max(0, ...events.map(({ takes = 0 }) => takes));
    return events.map(({ takes = 1, ...event }, i) => ({
      by: "script",
      ...event,
      id: `${index}.${i}`,
      index,
      start,
      end: start + takes,
    }));
  });
  const promises = { ...capabilitiesOf(target, toolsOf(OPERATION_NAMES)), waitMs: target.index_wait_s * 1000 };
  return violationsIn(history, promises, TOKENS).map(kindOf);
}

/** Many documents that share the first token. */
const CROWD = Array.from({ length: 201 }, (_, i) => put(`d${i}`, `Barge ${TOKENS[0]} is loaded with ${i} crates.`));

const LAGS = { index_wait_s: 5 };
const SEMANTIC = { capabilities: { semantic: true } };

test.each([
  ["a write shows at once", [put("x", A), get("x")], ["lost"]],
  ["or within the wait", [put("x", A), get("x"), 6, get("x", A)], [], LAGS],
  ["and no later", [put("x", A), get("x"), 6, get("x")], ["lost"], LAGS],
  ["no lag explains a changed text", [put("x", ` ${A}`), get("x", A)], ["text-changed: its ends are trimmed"], LAGS],
  ["a copy may be missed until its original has shown", [put("x", A), put("y", A)], [], LAGS],
  [
    "and not after",
    [put("x", A), get("x", A), find(TOKENS[0], [shown("x", A)]), put("y", A)],
    ["duplicate-missed"],
    LAGS,
  ],
  [
    "the slowest of some overlapping writes has its whole time",
    [[{ ...put("x", A), takes: 4000 }, put("y", B)], 2, get("x")],
    [],
    LAGS,
  ],
  [
    "a delete has its time, whatever came before",
    [put("x", A), 6, [drop("x"), put("x", B)], 6, drop("x"), get("x", B)],
    [],
    LAGS,
  ],

  ["overlapping writes land in either order", [[put("x", A), put("x", B)], get("x", A)], []],
  [
    "but in one order for all reads",
    [[put("x", A), put("x", B)], get("x", A), get("x", B)],
    ["stale: after overlapping calls"],
  ],
  [
    "and the higher version wins in both",
    [[put("x", A, { version: 2 }), put("x", B, { version: 1 })], get("x", B)],
    ["stale: after overlapping calls"],
  ],
  [
    "a delete that found nothing came first",
    [[put("x", A), drop("x", false)], get("x")],
    ["lost: after overlapping calls"],
  ],
  ["a read beside a write sees before or after", [put("x", A), [put("x", B), get("x", A), get("x", B)]], []],
  ["and never nothing", [put("x", A), [put("x", B), get("x")]], ["lost: after overlapping calls"]],
  [
    "of two copies at once, one is reported",
    [[put("x", A), put("y", A)]],
    ["duplicate-missed: after overlapping calls"],
  ],
  ["either one", [[put("x", A, {}, true), put("y", A)], get("x"), get("y", A)], []],
  [
    "a server that reports no copies is not also blamed for the order of its writes",
    [put("x", A), [drop("y", false), put("y", A)], [put("z", A), put("z", B)], get("z", B)],
    ["duplicate-missed: after overlapping calls"],
  ],

  ["a write with no reply may land, also later", [ending("unknown", put("x", A)), get("x"), get("x", A)], []],
  [
    "but not after a kill",
    [ending("unknown", put("x", A)), KILL, get("x"), get("x", A)],
    ["undeleted: after a restart"],
  ],
  ["a write that was not taken did not happen", [ending("unavailable", put("x", A)), get("x", A)], ["never-stored"]],
  ["an acknowledged write outlasts a kill", [put("x", A), KILL, get("x")], ["lost: after a restart"]],
  ["unless it had not had its time", [put("x", A), KILL, 6, get("x")], [], LAGS],
  ["or the target does not promise it", [put("x", A), KILL, get("x")], [], { capabilities: { persistent: false } }],
  [
    "a parallel write may have been lost before the kill",
    [[put("x", A), put("y", B)], KILL, get("x")],
    ["lost: after overlapping calls and a restart"],
  ],
  [
    "but not one that a read had shown",
    [[put("x", A), put("y", B)], get("x", A), KILL, get("x")],
    ["lost: after a restart"],
  ],

  ["an equal version may replace or not", [put("x", A, { version: 1 }), put("x", B, { version: 1 }), get("x", A)], []],
  ["a new text with no version has to", [put("x", A), put("x", B), get("x", A)], ["stale"]],
  ["or be refused", [put("x", A), ending("refused", put("x", B)), get("x", A)], []],
  ["a new document may not be refused", [ending("refused", put("x", A))], ["refused: no"]],
  ["a reported duplicate replaces nothing", [put("x", A), put("y", B), put("y", A, {}, true), get("y", A)], ["stale"]],
  [
    "a search that misses proves no state, so a right reply is not blamed after it",
    [put("x", A, { version: 1 }), put("x", B, { version: 1 }), find(TOKENS[0]), get("x", A)],
    [],
  ],
  ["a delete of nothing may say anything", [drop("x"), ending("refused", drop("x"))], []],
  ["a delete of something has to work", [put("x", A), drop("x", false)], ["delete-declined"]],
  ["an id comes back as it was given", [put(" x", A), find(TOKENS[0], [{ id: "x", text: A }])], ["id-changed"]],
  ["a domain keeps to itself", [put("x", A), get("x", A, { domain: "brain-test-b" })], ["crosses-domains"]],

  ["a word finds its document", [put("x", A), find(TOKENS[0])], ["not-found"]],
  ["unless other people's fill the page", [put("x", A), find(TOKENS[0], [{ id: "theirs" }], { limit: 1 })], []],
  ["or it is joined to another", [put("x", `a_${TOKENS[0]}`), find(TOKENS[0])], []],
  ["or the search is by meaning", [put("x", A), put("y", B), find(TOKENS[0], [shown("y", B)])], [], SEMANTIC],
  ["and finds no other", [put("y", B), find(TOKENS[0], [shown("y", B)])], ["unrelated"]],
  [
    "a rare word finds its document, however common the word before it",
    [...CROWD, put("x", `${TOKENS[0]} ${TOKENS[1]}`), find(`${TOKENS[0]} ${TOKENS[1]}`)],
    ["not-found: by a phrase"],
  ],
  ["a miss that a fetch explains is told as that", [put("x", A), find(TOKENS[0]), get("x")], ["lost"]],
  [
    "a second fault is still found",
    [put("x", A), get("x"), get("x"), put("y", C), drop("y"), get("y", C)],
    ["lost", "undeleted"],
  ],

  ["a stored statement is supported", [put("x", A), verdict(A, "not_found")], ["unsupported"]],
  ["unless another disputes it", [put("x", A), put("y", A.replace("50", "60")), verdict(A, "contradicted")], []],
  ["another number is not", [put("x", A), verdict(A.replace("50", "50 million"), "supported")], ["wrongly-supported"]],
  [
    "the last of many documents with one word can support",
    [...CROWD, put("x", A.replace("50", "900")), verdict(A.replace("50", "900"), "supported")],
    [],
  ],
  ["a claim in other words is not judged", [put("x", A), verdict(`${TOKENS[0]} carries 49 or more.`, "supported")], []],
])("%s", (_, steps, kinds, profile?) => {
  expect(judged(steps, profile)).toEqual(kinds);
});
