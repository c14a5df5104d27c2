import { InvalidArgumentError } from "commander";
import { BLOCK_SIZE } from "../datasets/memories.js";
import { LIMITS } from "../input/limits.js";
import { list } from "./flags.js";

/** Reads `--sizes`. */
export function corpusSizes(text: string): number[] {
  const given = list(text).map(Number);
  if (given.length && given.every((size) => size > 0 && size <= LIMITS.collectionDocuments && size % BLOCK_SIZE === 0))
    return given;
  throw new InvalidArgumentError(
    `Give multiples of ${BLOCK_SIZE} up to ${LIMITS.collectionDocuments}, such as 100,1000.`,
  );
}
