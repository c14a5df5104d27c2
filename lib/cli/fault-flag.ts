import { type Command, Option } from "commander";
import type { Target } from "../adapters/profile.js";
import { DURABLE, referenceTarget } from "../adapters/resolve.js";
import { UsageError } from "../input/errors.js";
import { list } from "./flags.js";

export const withFaultFlag = (command: Command): Command =>
  command.addOption(
    new Option("--fault <name>", "break the reference brain; `brainproof brain --faults` lists the ways")
      .argParser(list)
      .conflicts("stack"),
  );

export async function faultyTarget(target: Target, names: string[]): Promise<Target> {
  if (target.name !== "reference" || target.connect.command !== referenceTarget().connect.command)
    throw new UsageError(`--fault breaks the reference brain, and cannot go with the target ${target.name}`);
  const [name = "", ...others] = new Set(names);
  if (others.length) throw new UsageError("give one --fault for a run: in one brain, a fault would hide another");
  const { durable } = (await import("../brain/faults/index.js")).faultNamed(name);
  return { ...referenceTarget(["--fault", name, ...(durable ? DURABLE : [])]), name: `reference+${name}` };
}
