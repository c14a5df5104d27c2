import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import type { Lease } from "../store/records.js";

export const LEASE_MS = 60_000;

/** How often a holder renews its lease. */
export const RENEWAL_MS = 10_000;

const HOST = hostname();

export const newLease = (id: string = randomUUID()): Lease => ({
  id,
  host: HOST,
  pid: process.pid,
  expires_at: Date.now() + LEASE_MS,
});

/** Whether a lease was taken on this machine by a process that has ended. */
export function isDeadHere({ host, pid }: Lease): boolean {
  if (host !== HOST) return false;
  try {
    process.kill(pid, 0);
    // In a container with no init process, a killed process stays in the table as a zombie.
    return process.platform === "linux" && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
