import { inject } from "../../dist/lib/brain/faults/fault.js";
import { faultNamed } from "../../dist/lib/brain/faults/index.js";

/** One brain with two faults: the second is built on the first in place of the healthy brain. */
export function together(first, second) {
  const [inner, outer] = [first, second].map((name) => faultNamed(name).injection);
  function both(parts) {
    const faulty = { ...parts.healthy, ...inner(parts) };
    return { ...faulty, ...outer({ ...parts, healthy: faulty }) };
  }
  return { durable: false, brainOn: (index) => inject(both, index) };
}
