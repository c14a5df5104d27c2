import { createWriteStream } from "node:fs";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { GetObjectCommand, paginateListObjectsV2, S3Client, S3ServiceException } from "@aws-sdk/client-s3";
import { messageOf, UsageError } from "../../input/errors.js";
import { findLatestComplete } from "./find.js";
import type { Place, PlacedFile } from "./place.js";

export interface S3Folder {
  client: S3Client;
  bucket: string;
  prefix: string;
}

function s3Place({ client, bucket, prefix }: S3Folder): Place {
  // Without the slash, `exports` would also match `exports-old`.
  const top = prefix.replace(/([^/])$/, "$1/");

  async function listUnder(folder: string): Promise<PlacedFile[]> {
    const files: PlacedFile[] = [];
    for await (const page of paginateListObjectsV2({ client }, { Bucket: bucket, Prefix: `${top}${folder}` }))
      for (const { Key = "", Size = 0, LastModified } of page.Contents ?? [])
        files.push({ path: Key.slice(top.length), size: Size, modified: LastModified?.getTime() ?? 0 });
    return files;
  }

  async function open(path: string): Promise<Readable> {
    const { Body } = await client.send(new GetObjectCommand({ Bucket: bucket, Key: `${top}${path}` }));
    return Body instanceof Readable ? Body : Readable.from([]);
  }

  return {
    locate: (path) => `s3://${bucket}/${top}${path}`,
    async list() {
      // The prefix may hold much else, such as a deployment's artifacts.
      const exports = await listUnder("AWSDynamoDB/");
      return exports.length ? exports : listUnder("");
    },
    readText: async (path) => text(await open(path)),
    bring: async (path, to) => pipeline(await open(path), createWriteStream(to)),
  };
}

/** The place at an `s3://` address, reached with the credentials and Region of the environment. */
export function s3PlaceAt(uri: string): Place {
  const [, bucket, prefix = ""] = /^s3:\/\/([\w.-]+)(?:\/(.*))?$/is.exec(uri) ?? [];
  if (!bucket) throw new UsageError(`"${uri}" is not an S3 address; write s3://BUCKET/PREFIX`);
  // A stand-in for S3 has no host name for each bucket.
  const forcePathStyle = Boolean(process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL);
  const requestHandler = { connectionTimeout: 10_000, socketTimeout: 60_000 };
  const client = new S3Client({ forcePathStyle, followRegionRedirects: true, requestHandler });
  const place = s3Place({ client, bucket, prefix });
  const failed =
    (path: string) =>
    (error: unknown): never => {
      const message = `cannot read ${place.locate(path)}: ${messageOf(error)}`;
      throw error instanceof S3ServiceException && error.$fault === "client"
        ? new UsageError(message)
        : new Error(message);
    };
  return {
    locate: place.locate,
    list: () => place.list().catch(failed("")),
    readText: (path) => place.readText(path).catch(failed(path)),
    bring: (path, to) => place.bring(path, to).catch(failed(path)),
  };
}

/** The newest full export under a prefix whose manifest-summary.json exists. `data` is the Glue table's location. */
export async function latestCompleteExport(
  folder: S3Folder,
): Promise<{ export_id: string; location: string; data: string } | undefined> {
  const place = s3Place(folder);
  const latest = await findLatestComplete(place);
  if (!latest) return undefined;
  const location = place.locate(latest.folder && `${latest.folder}/`);
  return { export_id: location.split("/").at(-2) ?? "", location, data: `${location}data/` };
}
