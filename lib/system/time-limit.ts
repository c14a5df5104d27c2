export class TimeLimitError extends Error {
  override readonly name = "TimeLimitError";
}

/** Runs `work` with a signal that aborts after `seconds`, or with `outer`. Nothing stays attached to `outer`. */
export async function withTimeLimit<T>(
  seconds: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => PromiseLike<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const signal = AbortSignal.any([controller.signal, outer ?? []].flat());
  const timer = setTimeout(() => controller.abort(new TimeLimitError(`no reply within ${seconds} s`)), seconds * 1000);

  try {
    return await work(signal);
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(timer);
  }
}
