/** A request that the real provider would not take. */
export class Refusal extends Error {
  constructor(
    message,
    readonly status = 400,
  ) {
    super(message);
  }
}

export function refuseIf(condition, message, status?) {
  if (condition) throw new Refusal(message, status);
}
