import type { Ending } from "../../contract/history.js";
import type { Feature } from "../needs.js";
import type { Sampler } from "./sampler.js";

/** What befalls the server in the middle of a history. */
export type Disruption = Ending | "kill in a write" | "second process";

/** The outline of one history. */
export interface Mix {
  /** How many times it chooses what to do next. */
  turns: number;
  /** How many ids are in use from the start, and how often a write goes to another one, from 0 to 1. */
  ids: number;
  wandering: number;
  /** How many domains there are, and the chance that their names are unusual. */
  domains: number;
  oddDomains: number;
  /** The most calls that overlap where one of them writes, and where all read. */
  clients: number;
  readers: number;
  /** How many documents are stored first. */
  stock: number;
  /** The share of texts that are unusual, and of long ones. */
  odd: number;
  long: number;
  /** How many reads follow a write, on average. */
  reads: number;
  disruptions: Disruption[];
}

/** A kind of history. It stands in a run where a case would. */
export interface Kind {
  title: string;
  /** Its part of the time, against the other kinds'. */
  weight: number;
  needs?: Feature[];
  /** On a disposable target. `own`: each history gets an empty server. `side`: the kind gets one for all of them. */
  server?: "own" | "side";
  mix(sampler: Sampler, rep: number): Partial<Mix>;
}

export const usualMix = (sampler: Sampler): Mix => ({
  ...{
    turns: sampler.pick([6, 12, 24]),
    ids: sampler.between(2, 5),
    wandering: 0.1,
    domains: 1,
    oddDomains: 0,
    clients: 1,
    stock: 0,
  },
  ...{
    readers: sampler.pick([1, 16, 16, 16, 16, 16, 16, 16]),
    odd: 0,
    long: 0,
    reads: sampler.pick([2, 4, 6]),
    disruptions: [],
  },
});

const STOCKS = [1100, 130, 4400, 60, 300, 560];
const DISRUPTIONS: Disruption[] = ["second process", "restart", "kill in a write", "kill"];

export const KINDS: Record<string, Kind> = {
  sequences: {
    title: "Plain texts on a few ids, one write at a time",
    weight: 3,
    mix: (sampler) => ({
      turns: sampler.pick([8, 16, 30]),
      ids: sampler.between(1, 5),
      stock: sampler.pick([0, 0, 0, 7, 24]),
      long: sampler.pick([0, 0, 0.2]),
    }),
  },
  texts: {
    title: "Unusual texts, ids, titles, tags and queries",
    weight: 5,
    server: "side",
    mix: (sampler) => ({
      turns: sampler.pick([6, 12]),
      wandering: 0.7,
      odd: 0.9,
      long: sampler.pick([0.05, 0.15, 0.3]),
      reads: 5,
    }),
  },
  clients: {
    title: "Several clients whose calls overlap",
    weight: 3,
    mix: (sampler) => ({
      turns: sampler.pick([4, 8]),
      clients: sampler.pick([2, 3, 6, 12]),
      stock: sampler.pick([0, 0, 0, 8, 48]),
      ids: sampler.between(1, 8),
      domains: sampler.pick([1, 1, 2]),
      long: sampler.pick([0, 0, 0.2]),
    }),
  },
  domains: {
    title: "The same ids and texts in several domains",
    weight: 2,
    needs: ["domains"],
    mix: (sampler) => ({
      turns: sampler.pick([8, 16]),
      domains: sampler.between(2, 3),
      oddDomains: 0.75,
      ids: sampler.between(1, 4),
      stock: sampler.pick([0, 0, 6]),
      odd: sampler.pick([0, 0.1]),
    }),
  },
  large: {
    title: "A store of many documents",
    weight: 2,
    server: "own",
    mix: (sampler, rep) => ({
      stock: STOCKS[(rep - 1) % STOCKS.length],
      turns: 40,
      domains: sampler.pick([1, 1, 2]),
      clients: rep % 2 ? 4 : 1,
      reads: 2,
    }),
  },
  restarts: {
    title: "Restarts, kills and a second process",
    weight: 2,
    needs: ["restarts"],
    server: "own",
    mix: (sampler, rep) => ({
      ...{
        turns: 24,
        ids: sampler.between(5, 8),
        domains: rep % 3 ? 2 : 1,
        stock: 3,
        reads: 1,
        odd: rep > 1 ? sampler.pick([0, 0.7]) : 0.3,
      },
      oddDomains: rep > 2 ? 0.3 : 0,
      disruptions: rep === 1 ? DISRUPTIONS.slice(0, 2) : sampler.shuffled(DISRUPTIONS).slice(0, 3),
    }),
  },
};
