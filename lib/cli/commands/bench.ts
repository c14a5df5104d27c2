import { setFlagsFromString } from "node:v8";
import { InvalidArgumentError } from "commander";
import untildify from "untildify";
import { isDisposable } from "../../adapters/profile.js";
import { loadConfig } from "../../config/load.js";
import { type BenchOptions, benchRequest } from "../../engine/bench-request.js";
import type { LocalRunner } from "../../engine/local-runner.js";
import { suggest } from "../../input/suggest.js";
import type { RunRecord } from "../../store/records.js";
import { BENCH_DEFAULTS, METRICS, type Threshold } from "../../workloads/bench/settings.js";
import type { BackendFlags } from "../backend.js";
import { type DefineCommand, notify } from "../command.js";
import { corpusSizes } from "../corpus-sizes.js";
import { wholeNumber } from "../flags.js";
import { followRun } from "../follow-run.js";
import { withBackend, withStoreFlags } from "../open-backend.js";
import { prepareReports, present, type ReportFlags, withRankingFlags, withReportFlags } from "../reporting.js";
import { settingsFrom, withBudgetFlags } from "../run-flags.js";

interface Flags
  extends BackendFlags,
    ReportFlags,
    Pick<BenchOptions, "split" | "questions" | "queries" | "sizes" | "seconds" | "depth"> {
  keepOrder?: boolean;
  min?: Threshold[];
  max?: Threshold[];
}

const threshold =
  (bound: Threshold["bound"]) =>
  (text: string, earlier: Threshold[] = []): Threshold[] => [
    ...earlier,
    ...text.split(",").map((each) => {
      const [, name = "", value] = /^\s*(.+?)\s*=\s*(\d+\.?\d*|\.\d+)\s*$/.exec(each) ?? [];
      const metric = METRICS.find((known) => known === name.toLowerCase());
      if (!value) throw new InvalidArgumentError("Give a metric and a number, such as ndcg@10=0.6.");
      if (!metric) throw new InvalidArgumentError(`There is no metric "${name}"; ${suggest(name, [...METRICS])}`);
      if (/@|_share|_accuracy|_f1/.test(metric) && Number(value) > 1)
        throw new InvalidArgumentError(`${metric} goes from 0 to 1.`);
      return { metric, bound, value: Number(value) };
    }),
  ];

export const define: DefineCommand = (command, exit) => {
  const defaults = BENCH_DEFAULTS;
  command
    .argument(
      "[dataset]",
      "a BEIR folder, LoCoMo, LongMemEval, or your own JSONL or CSV (default: the built-in corpus)",
      untildify,
    )
    .option("--target <target>", "a target's name, a profile's file, an address, or bm25 (default: reference)")
    .option("--questions <file>", "the questions, if the dataset is a file of documents", untildify)
    .option("--split <name>", "which judgements of a BEIR folder to use (default: test)")
    .option("--queries <n>", "ask only this many of a dataset's questions, spread evenly", wholeNumber(1))
    .option("--keep-order", "store documents in the order of their file, not shuffled")
    .option("--sizes <list>", `of the built-in corpus (default: ${defaults.sizes})`, corpusSizes)
    .option("--seed <text>", `fixes the built-in corpus and the shuffling (default: ${defaults.seed})`)
    .option(
      "--seconds <n>",
      `the time for storing a collection, and again for searching it (default: ${defaults.seconds} for the built-in corpus)`,
      wholeNumber(1),
    )
    .option("--depth <n>", `how many results to ask for (default: ${defaults.depth})`, wholeNumber(10, 100))
    .option("--min <metric=value>", "fail below this, such as ndcg@10=0.6", threshold("min"))
    .option("--max <metric=value>", "fail above this, such as search_p95_ms=200", threshold("max"))
    .option("--model <model>", "PROVIDER:ID or a configured name, to answer from the results")
    .option("--model-url <url>", "the model's base address");
  withRankingFlags(withReportFlags(withStoreFlags(withBudgetFlags(command)))).action(
    async (dataset: string | undefined, flags: Flags) => {
      // V8 lets garbage grow to three times what is live, and here a whole dataset is live.
      setFlagsFromString("--heap-growing-percent=60");
      const config = loadConfig({ file: flags.config });
      const thresholds = [...(flags.min ?? []), ...(flags.max ?? [])];
      const { request, prepare } = await benchRequest(config, {
        ...flags,
        ...settingsFrom(flags),
        dataset,
        thresholds,
        keep_order: flags.keepOrder,
      });
      await withBackend(flags, { writes: true, config }, async (backend) => {
        const baseline = await prepareReports(backend, flags, { mode: request.mode, workload: "bench" });
        if (!isDisposable(request.target))
          notify(
            `${request.target.name} does not run on {{tmp}}: whatever else it holds competes with the dataset in every search.`,
          );
        const start = (): Promise<RunRecord> =>
          (backend.runner as LocalRunner).start(request, { prepare: ({ run_id }) => prepare(backend.store, run_id) });
        exit(await present(backend, await followRun(backend, start), flags, baseline));
      });
    },
  );
};
