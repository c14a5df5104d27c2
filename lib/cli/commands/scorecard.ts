import untildify from "untildify";
import { loadConfiguredCases } from "../../cases/load.js";
import { RUN_DEFAULTS } from "../../config/run-settings.js";
import { LIMITS } from "../../input/limits.js";
import { checkScorecardFiles, type ScorecardFiles, writeScorecard } from "../../report/scorecard-files.js";
import { scorecardText } from "../../report/scorecard-text.js";
import type { Subject } from "../../results/scorecard/entry.js";
import { entriesOf, scorecardOf } from "../../results/scorecard/scorecard.js";
import { addTotals } from "../../store/records.js";
import type { BackendFlags } from "../backend.js";
import { type DefineCommand, notify, print, printJson } from "../command.js";
import { corpusSizes } from "../corpus-sizes.js";
import { wholeNumber } from "../flags.js";
import { exitStatusOf } from "../follow-run.js";
import { withBackend, withStoreFlags } from "../open-backend.js";
import { type MeasureFlags, type Pending, SCORECARD_DEFAULTS, subjectFor } from "../scorecard-subjects.js";

interface Flags extends BackendFlags, MeasureFlags, ScorecardFiles {
  json?: boolean;
}

export const define: DefineCommand = (command, exit) => {
  const { reps, seconds, sizes } = SCORECARD_DEFAULTS;
  withStoreFlags(command)
    .argument(
      "[subjects...]",
      "targets (a name, a profile's file or an address), run ids, or saved run documents (default: the configured target)",
    )
    .option("--fresh", "measure each target again, even if the store has runs of it")
    .option("--reps <n>", `repetitions of each case (default: ${reps})`, wholeNumber(1, LIMITS.repsPerCase))
    .option(
      "--seconds <n>",
      `how long to explore each target, and again to shrink (default: ${seconds})`,
      wholeNumber(1, 86_400),
    )
    .option("--sizes <list>", `of the bench (default: ${sizes}; 100 for a server that is not disposable)`, corpusSizes)
    .option("--seed <text>", "fixes the documents of the cases and the generated histories")
    .option("--html <path>", "write one page: to this .html file, or as index.html in this folder", untildify)
    .option("--markdown <file>", "write Markdown", untildify)
    .option("--json", "print the scorecard as JSON")
    .action((texts: string[], flags: Flags) =>
      withBackend(flags, { writes: true }, async (backend) => {
        checkScorecardFiles(flags, backend.store.locate(""));
        const pending: Pending[] = [];
        for (const text of new Set(texts.length ? texts : [backend.config.settings.run.target ?? RUN_DEFAULTS.target]))
          pending.push(await subjectFor(backend, text, flags));
        const subjects: Subject[] = [];
        for (const measure of pending) subjects.push(await measure());

        const scorecard = scorecardOf(subjects, loadConfiguredCases(backend.config));
        if (flags.json) printJson(scorecard);
        else print(scorecardText(scorecard));
        const written = await writeScorecard(flags, scorecard, backend);
        if (written.length) notify(`Wrote ${written.join(", ")}`);
        exit(exitStatusOf(addTotals(entriesOf(scorecard).flatMap(({ runs }) => runs.map(({ totals }) => totals)))));
      }),
    );
};
