/** Left out of a program's last lines, where it would push the error's message out. */
const STACK_FRAME = /^at .*(:\d+:\d+|\))( \{)?$|^File ".*", line \d+|^[\^~]+$/;

export const endingOf = (status: number | null, signal: string | null): string =>
  signal ? `was ended by ${signal}` : `exited with status ${status}`;

/** The end of what a program has written. */
export class LastOutput {
  private text = "";

  add(chunk: string): void {
    this.text = (this.text + chunk).slice(-8000);
  }

  /** Its last few lines, on one line. */
  lines(redact: (text: string) => string): string {
    const lines = redact(this.text)
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line && !STACK_FRAME.test(line));
    return lines.slice(-8).join(" | ").slice(-1000);
  }

  /** `lead`, followed by the last lines if there are any. */
  after(lead: string | undefined, redact: (text: string) => string): string {
    const lines = this.lines(redact);
    return [lead, lines && `its last output: ${lines}`].filter(Boolean).join("; ");
  }
}
