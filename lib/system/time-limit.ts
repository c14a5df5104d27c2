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
  const follow = (): void => controller.abort(outer?.reason);
  const timer = setTimeout(() => controller.abort(new TimeLimitError(`no reply within ${seconds} s`)), seconds * 1000);
  outer?.addEventListener("abort", follow);
  try {
    return await work(controller.signal);
  } catch (error) {
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", follow);
  }
}
