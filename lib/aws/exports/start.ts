import { type DynamoDBClient, ExportTableToPointInTimeCommand } from "@aws-sdk/client-dynamodb";

export interface ExportRequest {
  client: DynamoDBClient;
  tableArn: string;
  bucket: string;
  /** The folder of the bucket under which DynamoDB makes `AWSDynamoDB/EXPORT_ID/`. */
  prefix: string;
}

/** Asks DynamoDB for a full export of the table. It is complete, minutes later, when its manifest appears. */
export async function startTableExport(request: ExportRequest): Promise<{ export_id: string; location: string }> {
  const { client, tableArn, bucket, prefix } = request;
  const folder = prefix.replace(/\/+$/, "");
  const { ExportDescription } = await client.send(
    new ExportTableToPointInTimeCommand({
      TableArn: tableArn,
      S3Bucket: bucket,
      S3Prefix: folder || undefined,
      ExportFormat: "DYNAMODB_JSON",
    }),
  );
  const id = ExportDescription?.ExportArn?.split("/").at(-1);
  if (!id) throw new Error("DynamoDB accepted the export and gave it no id");
  return { export_id: id, location: `s3://${[bucket, folder, "AWSDynamoDB", id].filter(Boolean).join("/")}/` };
}
