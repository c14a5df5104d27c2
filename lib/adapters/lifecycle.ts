import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Life } from "../contract/adapter.js";

const REMOVE = { recursive: true, force: true, maxRetries: 3 };

/** The folder and the endings of a server that we start. */
export class Lifecycle implements Life {
  restarts = 0;
  renewedAt = 0;
  readonly crashes: string[] = [];
  folder?: string;

  /** `borrowed` is the folder of another process of the server, which stays that one's to remove. */
  constructor(private readonly borrowed?: string) {
    this.folder = borrowed;
  }

  /** What `{{tmp}}` stands for. */
  tmp(): string {
    this.folder ??= mkdtempSync(join(tmpdir(), "brainproof-"));
    return this.folder;
  }

  crashed(summary: string): void {
    this.restarts++;
    this.crashes.push(summary);
  }

  /** Empties the folder, once `stop` has ended the server. What is under way counts as interrupted at once. */
  async renew(stop: () => Promise<unknown>): Promise<void> {
    this.renewedAt = ++this.restarts;
    await stop();
    for (const name of readdirSync(this.tmp())) rmSync(join(this.tmp(), name), REMOVE);
  }

  discard(): void {
    if (this.folder && !this.borrowed) rmSync(this.folder, REMOVE);
  }
}
