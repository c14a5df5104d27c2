import { html } from "hono/html";
import pMap from "p-map";
import type { Entry, Subject } from "../../results/scorecard/entry.js";
import {
  findingAt,
  inColumns,
  NONE,
  nameOf,
  overviewRows,
  type Row,
  rowsOf,
  SCORECARD_NOTE,
} from "../../results/scorecard/rows.js";
import { entriesOf, type Group, type Scorecard, scorecardOf } from "../../results/scorecard/scorecard.js";
import { latestByTarget, standingRuns } from "../../results/scorecard/stored.js";
import { counted } from "../../system/plain-text.js";
import { findingCard, promiseBadge } from "./findings.js";
import type { Page } from "./layout.js";
import { type Column, type Content, command, dataTable, notice, runLink, section } from "./parts.js";
import type { Site } from "./site.js";

/** The served page has so many of the targets that were measured last. */
const MOST_TARGETS = 4;

export function scorecardBody(site: Site, scorecard: Scorecard): Content {
  const all = entriesOf(scorecard);
  const anchorOf = (entry: Entry, finding: Entry["findings"][number]): string =>
    `finding-${all.indexOf(entry) + 1}-${entry.findings.indexOf(finding) + 1}`;

  function cellOf(entry: Entry, { promise = 0, cell }: Row): Content {
    const [result, finding] = [entry.promises[promise - 1], findingAt(entry, promise)];
    if (!result) return cell(entry) ?? NONE;
    return [
      promiseBadge(result),
      finding && html`<br><a href="#${anchorOf(entry, finding)}"><small class="linked">${finding.title}</small></a>`,
    ];
  }

  function groupParts({ reason, entries }: Group): Content {
    const [heads = [], ...lines] = overviewRows(entries);
    const sideBySide = (some: Entry[]): Content =>
      dataTable(`Scorecard of ${some.map(nameOf).join(", ")}`, rowsOf(entries), [
        ["measure", ({ name }) => html`<b>${name}</b>`, "whole prose"],
        ...some.map((entry): Column<Row> => [nameOf(entry), (row) => cellOf(entry, row), "text wide named"]),
      ]);
    return [
      reason && notice(html`<b>Shown apart</b>, because of ${reason}.`, "pending"),
      lines.length > 0 &&
        dataTable(
          "All servers",
          lines,
          heads.map((head, index): Column<string[]> => [head, (line) => line[index], "text wide"]),
        ),
      inColumns(entries).map(sideBySide),
    ];
  }

  function entrySection(entry: Entry): Content {
    const { server, runs, findings, notes } = entry;
    const cards = findings.map((finding) => {
      const { started_at = "" } = runs.find(({ run_id }) => run_id === finding.run_id) ?? {};
      return findingCard(
        site,
        finding,
        { run_id: finding.run_id, server, started_at },
        { id: anchorOf(entry, finding) },
      );
    });
    return section(
      nameOf(entry),
      [
        notes.map((note) => notice(note)),
        cards.length ? html`<ol class="stack">${cards}</ol>` : entry.tested && html`<p>No finding.</p>`,
      ],
      [
        server && `${server}; `,
        runs.map(({ run_id, workload }, index) => html`${index > 0 && ", "}${workload} ${runLink(site, run_id)}`),
      ],
    );
  }

  return html`<h1>Scorecard</h1>${scorecard.groups.map(groupParts)}<p class="quiet">${SCORECARD_NOTE}</p>${all.map(entrySection)}`;
}

export async function scorecardPage(site: Site): Promise<Page> {
  const targets = [...latestByTarget(await standingRuns(site.store))];
  const subjects = await pMap(
    targets.slice(0, MOST_TARGETS),
    async ([name, runs]): Promise<Subject> => ({
      name,
      runs: await pMap(runs, async (run) => (await site.open(run)).results),
    }),
  );
  const more = targets.length - subjects.length;
  const hint = html`${more > 0 ? `This leaves out ${counted(more, "target")}, measured earlier.` : subjects.length ? "These are the stored runs." : "No run has finished yet."} To choose targets, and to run what they lack, add them to ${command(site, ["scorecard"])}`;
  return {
    title: "Scorecard",
    body: [
      subjects.length ? scorecardBody(site, scorecardOf(subjects, site.cases)) : html`<h1>Scorecard</h1>`,
      notice(hint, "pending"),
    ],
  };
}
