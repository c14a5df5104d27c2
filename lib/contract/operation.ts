import { z } from "zod";

/** One document, or a part of one, in a reply. */
export interface Item {
  /** Our source id where the document is one of the repetition's; else the server's id, if it gave one. */
  id: string;
  /** Whether it is one of the repetition's documents. */
  own: boolean;
  /** The server's id, where it is not ours. */
  server_id?: string;
  text?: string;
  title?: string;
  version?: number;
  tags?: string[];
  metadata?: unknown;
}

/** A reply in the contract's terms, whatever the server's own. Each operation sets the fields that it has. */
export interface Result {
  items: Item[];
  /** The id under which a write stored its document. */
  id?: string;
  duplicate?: boolean;
  duplicate_of?: string;
  deleted?: boolean;
  updated?: boolean;
  status?: string;
  confidence?: string;
  unsupported?: string[];
}

/** One result in a reply. A field is read from wherever the contract or the profile says that it is. */
export interface Row {
  /** Whether the field has a path, so that a reply without it is unreadable. */
  maps(field: string): boolean;
  value(field: string): unknown;
  text(field: string): string | undefined;
  texts(field: string): string[];
  flag(field: string): boolean | undefined;
  /** Gives up on the reply, because it lacks this field. */
  missing(field: string): never;
}

/** Something that a brain can be asked to do. Profiles, scripts, adapters and the reference brain derive from this. */
export interface Operation<Args extends z.ZodObject = z.ZodObject, Reply extends z.ZodType = z.ZodType> {
  /** Its tool in the brain contract. */
  tool: string;
  description: string;
  /** One that `changes` or `removes` a document is sent only after the document is shown to be ours. */
  effect: "reads" | "stores" | "changes" | "removes";
  args: Args;
  /** The argument that says what a call is about. A script gives it as the value of its step. */
  subject?: "source_id" | "query" | "claim";
  /** Arguments that only make room, so that a target without them can still take a case that gives them. */
  advisory?: string[];
  /** Arguments that are sent only to a tool whose schema or profile has them. */
  extensions?: ("tags" | "metadata")[];
  /** Whether it is of no use on a target that tells no id when it stores. */
  needsIds?: boolean;
  reply: Reply;
  /** Whether its result lists any number of documents. */
  lists?: boolean;
  /** The path of the list of results in the contract's reply, if it has one. */
  items?: string;
  /** The fields that a profile can map, each with its path in the contract's reply. */
  fields: Record<string, string>;
  /** A profile must map one of these. */
  needsField?: string[];
  /** Turns the rows of a reply into a result. A reply that means "nothing found" has no row. */
  read(rows: Row[]): Partial<Result>;
}

export const defineOperation = <Args extends z.ZodObject, Reply extends z.ZodType>(
  operation: Operation<Args, Reply>,
): Operation<Args, Reply> => operation;

export const domain = z.string().min(1).default("default").describe("The separate collection to work in.");
export const source_id = z.string().min(1).describe("The document's id, exactly.");
export const query = z.string().describe("Plain words; nothing in it is syntax.");

export const tags = z.array(z.string().min(1));
export const metadata = z.record(z.string(), z.unknown());

export const documentReply = z.object({
  source_id: z.string(),
  content: z.string(),
  title: z.string().nullish(),
  version: z.number().nullish(),
});
export const DOCUMENT_FIELDS = { id: "source_id", text: "content", title: "title", version: "version" };

/** Reads each row as a document. */
export function readItems(rows: Row[]): Partial<Result> {
  const items = rows.map((row): Item => {
    const [id = "", text] = ["id", "text"].map(
      (field) => row.text(field) ?? (row.maps(field) ? row.missing(field) : undefined),
    );
    const version = row.value("version") == null ? undefined : Number(row.value("version"));
    const tags = row.value("tags") == null ? undefined : row.texts("tags");
    return { id, own: false, text, title: row.text("title"), version, tags, metadata: row.value("metadata") };
  });
  return { items };
}
