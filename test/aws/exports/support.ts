import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { marshall } from "@aws-sdk/util-dynamodb";
import { onTestFinished } from "vitest";
import { folderPlace } from "../../../lib/aws/exports/place.js";
import { jsonRows } from "../../../lib/aws/exports/print-rows.js";
import { queryReps } from "../../../lib/aws/exports/query.js";
import { exportSource } from "../../../lib/aws/exports/sources.js";
import { scratch } from "../../support/scratch.js";

/** A repetition with the public contract's fields alone. */
export const rep = (fields = {}) => ({
  kind: "rep",
  run_id: "20261225T130808Z-kqze",
  mode: "scripted",
  test_id: "A-1",
  category: "alpha",
  rep: 1,
  outcome: "pass",
  score: 100,
  sub_scores: {},
  critical_failures: [],
  cause: null,
  reason: "Every check passed.",
  ...fields,
});

export const reps = (count) => Array.from({ length: count }, (_, i) => rep({ rep: i + 1 }));

export const lines = (items) =>
  items.map((item) => `${JSON.stringify({ Item: marshall({ pk: "p", sk: "s", ...item }) })}\n`).join("");
export const packed = (items) => gzipSync(lines(items));

/** An export's files as AWS writes them. With `summary: null` it is still under way. */
export function awsExport(id, items, summary = {}) {
  const folder = `AWSDynamoDB/${id}`;
  const started = { [`${folder}/_started`]: "", [`${folder}/data/a.json.gz`]: packed(items) };
  if (!summary) return started;
  const listed = { itemCount: items.length, dataFileS3Key: `exports/${folder}/data/a.json.gz` };
  return {
    ...started,
    [`${folder}/manifest-files.json`]: `${JSON.stringify(listed)}\n`,
    [`${folder}/manifest-summary.json`]: JSON.stringify({ outputFormat: "DYNAMODB_JSON", ...summary }, null, 2),
    [`${folder}/manifest-summary.md5`]: "0",
  };
}

export const under = (prefix, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${prefix}/${path}`, content]));

export const rowsOf = async (source, sql) => JSON.parse(await text(jsonRows(queryReps(source, sql))));
export const rowsAt = (path, sql) => rowsOf(exportSource(folderPlace(path)), sql);
export const rowsIn = (files, sql) => rowsAt(scratch(files), sql);
export const countAt = async (path) => (await rowsAt(path, "SELECT count(*) AS n FROM reps"))[0].n;
export const countIn = (files) => countAt(scratch(files));

/** Serves `answer(request, url)`, which returns `[status, body]`, and returns the origin. */
export async function endpoint(answer) {
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request, new URL(request.url, "http://127.0.0.1"));
    response.writeHead(status).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** S3's GetObject and ListObjectsV2 for the bucket `results`, three keys to a page. `fetched` lists the keys read. */
export async function testS3(objects) {
  const fetched = [];
  const origin = await endpoint((_, { pathname, searchParams }) => {
    const [, bucket, ...path] = decodeURIComponent(pathname).split("/");
    if (bucket !== "results")
      return [404, "<Error><Code>NoSuchBucket</Code><Message>The bucket does not exist</Message></Error>"];
    if (!searchParams.has("list-type")) {
      fetched.push(path.join("/"));
      return [200, objects[path.join("/")]];
    }
    const keys = Object.keys(objects).filter((key) => key.startsWith(searchParams.get("prefix") ?? ""));
    const from = Number(searchParams.get("continuation-token"));
    const contents = keys
      .sort()
      .slice(from, from + 3)
      .map((key) => `<Contents><Key>${key}</Key><Size>${objects[key].length}</Size></Contents>`);
    const next = from + 3 < keys.length ? `<NextContinuationToken>${from + 3}</NextContinuationToken>` : "";
    return [200, `<ListBucketResult>${contents.join("")}${next}</ListBucketResult>`];
  });
  return { origin, fetched };
}
