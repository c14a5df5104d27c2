/** An argument as a shell reads it back. */
const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Words as one line that a POSIX shell splits into the same words. */
export const commandLine = (words: string[]): string => words.map(shellWord).join(" ");
