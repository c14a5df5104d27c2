/**
 * Delta debugging (Zeller and Hildebrandt's ddmin, by complements): drops halves, then quarters and so on down to
 * single items, for as long as `holds` accepts what is left. No one item can be dropped from the result.
 */
export async function ddmin<T>(items: T[], holds: (kept: T[]) => Promise<boolean>): Promise<T[]> {
  let kept = items;
  for (let size = Math.ceil(items.length / 2); kept.length; size = Math.ceil(Math.min(size, kept.length) / 2)) {
    const before = kept.length;
    // From the end, since what comes later seldom matters to what came before.
    for (let end = kept.length; end > 0; end -= size) {
      const rest = [...kept.slice(0, Math.max(0, end - size)), ...kept.slice(end)];
      if (await holds(rest)) kept = rest;
    }
    if (size === 1 && kept.length === before) break;
  }
  return kept;
}
