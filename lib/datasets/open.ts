import { readdirSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { UsageError } from "../input/errors.js";
import { isRecordFile, readRecords } from "../input/records.js";
import { beir, isBeir } from "./beir.js";
import type { Dataset } from "./collection.js";
import { locomo } from "./locomo.js";
import { longMemEval } from "./longmemeval.js";
import { own } from "./own.js";

export interface DatasetOptions {
  /** Which judgements of a BEIR folder count. */
  split?: string;
  /** A file of questions about the documents. */
  questions?: string;
}

const DOCUMENTS = /^(documents|docs|corpus|memories)\.\w+$/i;
const QUESTIONS = /^(questions|queries)\.\w+$/i;

function fileIn(folder: string, pattern: RegExp): string | undefined {
  const [name, other] = readdirSync(folder).filter((each) => pattern.test(each) && isRecordFile(each));
  if (other)
    throw new UsageError(
      `${folder} has several files that could be meant, such as ${name} and ${other}; name the one to use`,
    );
  return name && join(folder, name);
}

/** The published formats are known by their first record. */
async function openFile(path: string, questions?: string): Promise<Dataset> {
  if (questions || !/json/i.test(extname(path))) return own(path, questions);
  for await (const { fields } of readRecords(path)) {
    if ("haystack_sessions" in fields) return longMemEval(path);
    if ("conversation" in fields && "qa" in fields) return locomo(path);
    break;
  }
  return own(path);
}

/** Tells a dataset's format from its files. Nothing but the start of a file is read yet. */
export async function openDataset(path: string, { split, questions }: DatasetOptions = {}): Promise<Dataset> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`${path}: no such file or folder`);
  const folder = stats.isDirectory() ? path : DOCUMENTS.test(basename(path)) ? dirname(path) : undefined;
  if (folder && !questions && isBeir(folder)) return beir(folder, split);
  if (split) throw new UsageError(`--split is for a BEIR folder, and ${path} has no qrels folder`);
  const file = stats.isDirectory() ? (fileIn(path, DOCUMENTS) ?? fileIn(path, /^[^.]/)) : path;
  if (file)
    return openFile(
      file,
      questions ?? (folder && DOCUMENTS.test(basename(file)) ? fileIn(folder, QUESTIONS) : undefined),
    );
  throw new UsageError(
    `${path} is no dataset: it has neither BEIR's qrels folder, nor documents and questions as .jsonl or .csv`,
  );
}
