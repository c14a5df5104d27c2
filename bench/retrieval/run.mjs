// What `brainproof bench` costs beyond its calls. BEIR=FOLDER names a dataset; without it, one of SciFact's size is made.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { name, randomFrom } from "../../dist/lib/cases/draws.js";
import { BINARY, measure, repeated, times } from "../harness/measure.mjs";

const scratch = mkdtempSync(join(tmpdir(), "brainproof-bench-"));
const fresh = () => mkdtempSync(join(scratch, "dir-"));
const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

function writeBeir(documents, queries, qrels) {
  const folder = fresh();
  mkdirSync(join(folder, "qrels"));
  writeFileSync(join(folder, "corpus.jsonl"), jsonLines(documents));
  writeFileSync(join(folder, "queries.jsonl"), queries);
  writeFileSync(join(folder, "qrels/test.tsv"), qrels);
  return folder;
}

function madeUp() {
  const random = randomFrom("benchmark");
  const words = Array.from({ length: 30_000 }, () => name(random));
  const text = (length) => Array.from({ length }, () => words[Math.floor(30_000 ** (random(1e6) / 1e6)) - 1]).join(" ");
  const documents = Array.from({ length: 5183 }, (_, i) => ({ _id: `${i}`, title: text(9), text: text(140) }));
  const queries = documents.slice(0, 300).map(({ _id, title }) => ({ _id, text: title }));
  return writeBeir(documents, jsonLines(queries), queries.map(({ _id }) => `${_id}\t${_id}\t1\n`).join(""));
}

/** The same questions, and each document ten times, with a number that keeps the copies apart. */
function tenfold(folder) {
  const read = (file) => readFileSync(join(folder, file), "utf8");
  const documents = read("corpus.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const copies = Array.from({ length: 10 }, (_, copy) =>
    documents.map((each) => (copy ? { ...each, _id: `${each._id}-${copy}`, text: `${each.text} ${copy}` } : each)),
  );
  return writeBeir(copies.flat(), read("queries.jsonl"), read("qrels/test.tsv"));
}

const dataset = process.env.BEIR ?? madeUp();
const bench = (target, folder = dataset) => measure([BINARY, "bench", folder, "--target", target, "--store", fresh()]);
const bare = (...server) => measure([join(import.meta.dirname, "bare-client.mjs"), dataset, ...server]);
const seconds = ({ wallMs }) => `${(wallMs / 1000).toFixed(1)} s`;

async function withHttpBrain(work) {
  const server = spawn(process.execPath, [BINARY, "brain", "--http"], { stdio: ["ignore", "pipe", "pipe"] });
  const [line] = await Promise.race([once(server.stdout, "data"), once(server.stderr, "data")]);
  return work(/http:\S+/.exec(line)[0]).finally(() => server.kill());
}

async function against(what, count, ours, theirs) {
  const [run, client] = [await repeated(count, ours), await repeated(count, theirs)];
  console.log(
    `${what}: ${times(run.wallMs, client.wallMs)} a bare client (${seconds(run)} against ${seconds(client)}); peak memory ${run.peakMiB.toFixed(0)} MiB`,
  );
  return run;
}

try {
  const small = await against(
    "The reference brain, disposable",
    3,
    () => bench("reference"),
    () => bare(process.execPath, BINARY, "brain", "--db", join(fresh(), "brain.db")),
  );
  await against(
    "The reference brain over HTTP, with the clean-up",
    1,
    () => withHttpBrain(bench),
    () => withHttpBrain(bare),
  );
  const large = await bench("reference", tenfold(dataset));
  console.log(
    `Ten times the documents: ${times(large.wallMs, small.wallMs)} as long (${seconds(large)}); peak memory ${large.peakMiB.toFixed(0)} MiB`,
  );
} finally {
  rmSync(scratch, { recursive: true });
}
