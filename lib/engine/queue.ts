/** Lets repetitions run side by side until one has broken the server. From then on they run one at a time. */
export class RepQueue {
  isSerial = false;
  private last: Promise<void> = Promise.resolve();

  /** Waits for the turn, and returns the function that ends it. */
  async take(): Promise<() => void> {
    const earlier = this.last;
    let release = (): void => {};
    this.last = new Promise((resolve) => (release = resolve));
    await earlier;
    return release;
  }
}
