export interface PlacedFile {
  /** From the place's top, with forward slashes. */
  path: string;
  size: number;
  /** In milliseconds since 1970. */
  modified: number;
}

/** Where exports lie: a folder, or a prefix in S3. */
export interface Place {
  /** Where a person finds a path; the place itself for an empty one. */
  locate(path: string): string;
  list(): Promise<PlacedFile[]>;
  readText(path: string): Promise<string>;
  /** Makes a file readable at the local path `to`. */
  bring(path: string, to: string): Promise<void>;
}
