import { channel } from "node:diagnostics_channel";

const notices = channel("brainproof:notice");

/** Says why work is held up. The command line prints it; a program that does not listen hears nothing. */
export const giveNotice = (text: string): void => notices.publish(text);

export const onNotice = (listener: (text: string) => void): void => notices.subscribe((text) => listener(`${text}`));
