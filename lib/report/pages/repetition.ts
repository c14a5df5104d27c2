import { html } from "hono/html";
import type { Finding } from "../../checks/findings/finding.js";
import type { CorpusArtifact, Judgement, Log, Trace } from "../../engine/artifacts.js";
import { readIngest, requireArtifact } from "../../engine/evidence.js";
import { readLog } from "../../engine/logs.js";
import { acceptedReason, decide } from "../../results/gate.js";
import { duration, figure } from "../../results/wording.js";
import { KEYS, repPrefix } from "../../store/keys.js";
import { type RepRecord, type RepRef, sumOf } from "../../store/records.js";
import { groupBy } from "../../system/group-by.js";
import { asStored } from "../../workloads/stamps.js";
import { difference } from "./difference.js";
import { answers, checks, documents, judgesReasons, subScores } from "./judgement.js";
import type { Page } from "./layout.js";
import { caseIn, runAt } from "./lookup.js";
import {
  action,
  badge,
  type Content,
  command,
  facts,
  guarded,
  type Html,
  link,
  notice,
  section,
  spendingSection,
  when,
} from "./parts.js";
import { CAUSE_MEANINGS } from "./problems.js";
import { MissingPage, type PlaceOf, type Site } from "./site.js";
import { spaced } from "./spacing.js";
import { type Highlights, stepTimeline } from "./timeline.js";

function verdict(record: RepRecord, accepted: string | undefined): Html {
  const { outcome, reason, cause, expected, found, critical_failures, notes, score } = record;
  return html`${notice(spaced(reason), outcome)}
<div class="card stack">${expected !== null && found !== null && difference(expected, found)}
${cause && html`<p><b>Cause: ${cause}.</b> ${CAUSE_MEANINGS[cause][1]}</p>`}
${critical_failures.length > 0 && html`<p><b>Critical:</b> <code>${critical_failures.join(", ")}</code></p>`}
${outcome === "fail" && accepted && html`<p><b>Known failure:</b> ${accepted}</p>`}
${notes.map((note) => html`<p><b>Note:</b> ${spaced(note)}</p>`)}
${facts([
  ["Score", score],
  ["Target", record.target],
  ["Mode", record.mode],
  ["Tool calls", figure(record.tool_calls)],
  ["Time in calls", duration(record.duration_ms)],
  ["Indexing lag", record.index_lag_ms !== null && duration(record.index_lag_ms)],
  ["Attempt", record.attempt > 1 && record.attempt],
  ["Finished", when(record.finished_at)],
])}</div>`;
}

/** Each part reads its own artifacts, so that a damaged one costs only the parts that need it. */
async function evidence(
  { store }: Site,
  ref: RepRef,
  record: RepRecord,
  linked: string[],
  findings: Finding[],
): Promise<Content> {
  const { attempt, epoch, outcome } = record;
  const measured = outcome === "pass" || outcome === "fail";
  const read = <T>(key: string, required: boolean): Promise<T | undefined> =>
    required ? requireArtifact<T>(store, key) : store.readArtifact<T>(key);
  const corpus = read<CorpusArtifact>(KEYS.corpus(ref), measured);
  const ingest = readIngest(store, ref, attempt);
  const query = readLog(store, KEYS.query(ref, attempt)).then(
    (log) => log ?? read<Log>(KEYS.query(ref, attempt), outcome === "pass"),
  );
  const abandoned = readLog(store, KEYS.abandoned(ref, attempt));
  const judgement = read<Judgement>(KEYS.judgement(ref, epoch), measured);
  const cleanUp = readLog(store, KEYS.cleanUp(ref, attempt));
  await Promise.allSettled([corpus, ingest, query, abandoned, judgement, cleanUp]);

  const part = <T>(
    what: string,
    artifact: Promise<T | undefined>,
    draw: (artifact: T) => Content | Promise<Content>,
  ): Promise<Html> =>
    guarded(what, async () => {
      const found = await artifact;
      return found === undefined ? false : draw(found);
    });
  const checked = await judgement.then((found) => found?.checks.filter(Boolean) ?? []).catch(() => []);
  const questions = await corpus.then((found) => found?.questions ?? []).catch(() => []);
  const stored = await ingest.catch(() => undefined);
  const asSent = corpus.then((found) => (found && stored?.restamped ? asStored(found, stored) : found));
  const highlights: Highlights = {
    proofs: groupBy(
      checked.filter(({ passed }) => !passed),
      ({ event }) => event,
    ),
    linked: new Set(linked),
    findings: new Map(findings.map(({ example, title }) => [example?.event, title])),
    documents: await asSent.then((found) => found?.documents ?? []).catch(() => []),
  };
  const step = (name: string, artifact: Promise<{ trace: Trace } | undefined>, open = false): Promise<Html> =>
    part(`The calls of "${name}"`, artifact, (log) => stepTimeline(name, log, open, highlights));
  const logs = await Promise.all([ingest, query, abandoned, cleanUp].map((log) => log.catch(() => undefined)));
  const events = new Set(logs.flatMap((log) => log?.history?.map(({ id }) => id) ?? []));
  const timeline = await Promise.all([
    step("Generate", corpus),
    step("Ingest", ingest, Boolean(stored?.failures?.length)),
    step("Query", query, true),
    step("Interrupted", abandoned, true),
    step(record.cause === "generator" ? "Generate" : "Evaluate", judgement, outcome === "error"),
    step("Clean up", cleanUp),
  ]);
  return [
    await part("The claims and checks", judgement, (found) => [answers(found, questions), checks(found, events)]),
    html`<div class="columns">${subScores(record)}${record.mode === "model" && (await part("The judge's reasons", judgement, judgesReasons))}</div>`,
    timeline.some((each) => `${each}`) &&
      section("Timeline", html`<div class="card flush">${timeline}</div>`, "Open a call for its arguments and reply."),
    await part("The documents", asSent, (found) => documents(found, checked)),
  ];
}

export async function repetitionPage(site: Site, place: PlaceOf<"repetition">): Promise<Page> {
  const { results, request } = await site.open(await runAt(site, place.run_id));
  const { run_id, derived } = results;
  const { test_id, totals } = caseIn(results, place.test_id);
  const testCase = request?.cases.find((each) => each.test_id === test_id);
  const planned = testCase?.repetitions ?? sumOf(totals);
  const ref = { run_id, test_id, rep: place.rep };
  const list = { page: "repetitions", run_id, test_id } as const;
  if (!(ref.rep >= 1 && ref.rep <= planned))
    throw new MissingPage(`In this run, the repetitions of ${test_id} go from 1 to ${planned}.`, [[test_id, list]]);
  const record = await site.store.getRep(ref);
  const linked = site.written?.linkedEvents(ref) ?? (place.event ? [place.event] : []);
  const isReplayable = record?.outcome === "fail" && results.workload !== "bench";
  const title = `${test_id} rep ${ref.rep}`;
  return {
    title,
    trail: [
      ["Overview", { page: "overview" }],
      [run_id, { page: "run", run_id }],
      [test_id, list],
    ],
    // A resume can replace an error, and `latest` can come to mean another run.
    settled: !!record && record.outcome !== "error" && place.run_id === run_id,
    body: [
      html`<div class="heading"><div class="row"><h1>${title}</h1>${badge(record?.outcome ?? "pending")}</div><p>${link(site, { page: "case", test_id }, testCase?.title ?? "About this case")}</p></div>`,
      record
        ? [
            verdict(record, acceptedReason(decide(results, site.known), test_id)),
            derived?.how === "rescore" &&
              notice(
                html`Judged again from run ${derived.from}, which has the generator's and the agent's own calls. ${action(site, { page: "repetition", ...ref, run_id: derived.from }, "See the original")}`,
                "pending",
              ),
            await evidence(
              site,
              ref,
              record,
              linked,
              results.findings.filter(({ example }) => example?.test_id === test_id && example.rep === ref.rep),
            ),
            spendingSection(record.usage, results.models),
            record.attempt > 0 &&
              html`<p class="quiet">The artifacts are in the store, under <code>${repPrefix(ref)}</code>${isReplayable && html`<br>Repeat it with ${command(site, ["replay", run_id, test_id, `${ref.rep}`])}`}</p>`,
          ]
        : notice("This repetition has no result yet.", "pending"),
    ],
  };
}
