import { memories } from "../../datasets/memories.js";
import { whyNoTokenIds } from "../needs.js";
import { RepError, type Workload } from "../workload.js";
import { benchCorpus } from "./corpus.js";
import { judgeSearches } from "./judge.js";
import { loadCollection } from "./load.js";
import { searchAll } from "./search.js";

/** The most documents that a bench leaves in a user's server that cannot delete, for each dataset or size. */
const MAX_LEFT = 2000;

/** Stores a collection, asks its questions, and measures what comes back against the dataset's judgements. */
export const bench: Workload = {
  unfit: () => undefined,

  needs: ({ num_documents }) => ({ features: ["ingest", "search"], written: [], documents: num_documents, results: 0 }),

  skipReason({ num_documents, repetitions }, capabilities, cases) {
    const { disposable, operations, domains } = capabilities;
    const stays = !disposable && !operations.delete;
    const advice = "; a profile that starts the server on {{tmp}} has no such limit";
    if (stays && num_documents * repetitions > MAX_LEFT)
      return `the target cannot delete, and more than ${MAX_LEFT} documents would stay in it${advice}`;
    if (stays && !domains && (repetitions > 1 || cases.some((each) => each.num_documents < num_documents)))
      return `the target cannot delete and has no domains, so one collection would be found in the searches of the next${advice}`;
    return whyNoTokenIds(capabilities);
  },

  /** A dataset's collections are stored when its run starts, so only the built-in corpus is made here. */
  async generate({ testCase, draw, capabilities, settings }) {
    if (settings.bench?.dataset_format !== "built-in")
      throw new RepError("infrastructure", "the run ended before its dataset was stored; start a new one");
    return benchCorpus(memories(testCase.num_documents, draw.seed), true, draw, capabilities);
  },

  ingest: loadCollection,
  query: searchAll,
  symptom: () => undefined,
  judge: judgeSearches,
};
