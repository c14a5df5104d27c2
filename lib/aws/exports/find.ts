import { posix } from "node:path";
import pMap from "p-map";
import { z } from "zod";
import { UsageError } from "../../input/errors.js";
import type { Place, PlacedFile } from "./place.js";

const SUMMARY = "manifest-summary.json";
const FILE_LIST = "manifest-files.json";
const STARTED = "_started";
const DATA = /(^|\/)data$/;

/** One export: a folder with the manifests, and the data files in its `data/`. */
export interface Export {
  /** From the place's top; empty if the place is the export. */
  folder: string;
  data: PlacedFile[];
  /** The names of the other files. */
  markers: string[];
  /** Whether it has the manifest that DynamoDB writes last. */
  complete: boolean;
  /** The moment that it shows, as far as can be told, in milliseconds since 1970. */
  time: number;
}

const summarySchema = z
  .object({
    exportTime: z.string(),
    outputFormat: z.string(),
    exportType: z.string(),
  })
  .partial();

const stemOf = (path: string): string => posix.basename(path).replace(/(\.jsonl?)?(\.gz)?$/i, "");
const byTime = (a: Export, b: Export): number => b.time - a.time || (a.folder < b.folder ? 1 : -1);

/** Every export among the files, newest first. */
function groupExports(files: PlacedFile[]): Export[] {
  const found = new Map<string, Export>();
  const stems = new Set<string>();
  // Beside a data/ folder, other JSON files are somebody's notes.
  const laidOut = files.some(({ path }) => DATA.test(posix.dirname(path)));
  for (const file of files) {
    const { dir, base } = posix.parse(file.path);
    const isMarker = [SUMMARY, FILE_LIST, STARTED].includes(base);
    // A name that starts with a dot is an archiver's or an editor's.
    const isData = /^[^.].*\.(gz|jsonl?)$/i.test(base) && (DATA.test(dir) || !laidOut);
    if (!isMarker && !isData) continue;
    const folder = dir.replace(DATA, "");
    const entry = found.get(folder) ?? { folder, data: [], markers: [], complete: false, time: 0 };
    found.set(folder, entry);
    // DynamoDB's ids start with the time, which a copy keeps when it loses the files' own.
    const stamp = /^\d{13,14}(?=-)/.exec(posix.basename(folder));
    entry.time = stamp ? Number(stamp[0]) : Math.max(entry.time, file.modified);
    // A file that was unpacked beside its archive counts once.
    const stem = `${dir}/${stemOf(base)}`;
    if (isMarker) entry.markers.push(base);
    else if (!stems.has(stem)) entry.data.push(file);
    stems.add(stem);
    entry.complete ||= base === SUMMARY;
  }
  return [...found.values()].sort(byTime);
}

async function readJsonLines<T>(place: Place, path: string, schema: z.ZodType<T>, split = true): Promise<T[]> {
  const text = (await place.readText(path)).trim();
  try {
    return (split ? text.split("\n") : [text]).filter(Boolean).map((line) => schema.parse(JSON.parse(line)));
  } catch {
    throw new UsageError(`${place.locate(path)} is damaged: it is not a manifest of a DynamoDB export`);
  }
}

/** The newest of the complete exports that hold a whole table in DynamoDB JSON. */
async function newestComplete(place: Place, exports: Export[]): Promise<Export | undefined> {
  const complete = exports.filter((each) => each.complete);
  const usable = await pMap(
    complete,
    async (each) => {
      const [summary = {}] = await readJsonLines(place, posix.join(each.folder, SUMMARY), summarySchema, false);
      if (summary.outputFormat === "ION" || summary.exportType === "INCREMENTAL_EXPORT") return [];
      return { ...each, time: Date.parse(summary.exportTime ?? "") || each.time };
    },
    { concurrency: 16 },
  );
  const [newest] = usable.flat().sort(byTime);
  if (newest || !complete.length) return newest;
  throw new UsageError(`${place.locate("")} holds only incremental or Ion exports; make a full one in DynamoDB JSON`);
}

export const findLatestComplete = async (place: Place): Promise<Export | undefined> =>
  newestComplete(place, groupExports(await place.list()));

/** A copy that broke off would give wrong counts without a sign. */
async function checkNothingIsMissing(place: Place, { folder, data, markers }: Export): Promise<void> {
  if (!markers.includes(FILE_LIST)) return;
  const entry = z.object({ dataFileS3Key: z.string().optional(), itemCount: z.number().optional() });
  const listed = await readJsonLines(place, posix.join(folder, FILE_LIST), entry);
  const present = new Set(data.filter((file) => file.size).map((file) => stemOf(file.path)));
  for (const { dataFileS3Key: key, itemCount } of listed) {
    if (!key || itemCount === 0 || present.has(stemOf(key))) continue;
    throw new UsageError(`${place.locate(folder)} lacks data/${posix.basename(key)}, which its ${FILE_LIST} lists`);
  }
}

/** Files outside a data/ folder may have been gathered from several exports. */
const apartIfLoose = (bare: Export): Export[] =>
  bare.data.some(({ path }) => DATA.test(posix.dirname(path)))
    ? [bare]
    : bare.data.map((file) => ({ ...bare, data: [file], time: file.modified }));

/**
 * The exports to read, newest first: the latest complete one alone, or else all that have no manifest at all.
 * Those may overlap, and nothing says that any of them is whole.
 */
export async function findExports(place: Place): Promise<Export[]> {
  const all = groupExports(await place.list());
  const complete = await newestComplete(place, all);
  if (complete) {
    await checkNothingIsMissing(place, complete);
    return [complete];
  }
  const bare = all.filter((each) => !each.markers.includes(STARTED) && each.data.length);
  if (bare.length) return bare.flatMap(apartIfLoose).sort(byTime);
  throw new UsageError(
    all[0]
      ? `the export ${place.locate(all[0].folder)} is not complete: it has no ${SUMMARY} yet`
      : `${place.locate("")} holds no DynamoDB export`,
  );
}
