import type { Source } from "./source.js";

const QUOTED = /"(?:[^"\\]|\\.)*"/g;
/** Anything else may have been spelt in another way in the file. */
const PLAIN_WORDS = /^[A-Za-z][\w .-]*$/;
/** Searching a longer text for each message could take quadratic time, so there every name is hidden. */
const MAX_SEARCHED_LENGTH = 100_000;

/**
 * A message about a confidential file, such as a tfvars file, without anything in quotes that may come from that file.
 * Messages put all of a user's text in quotes. A name that the file does not hold, such as a suggestion, stays.
 */
export function withoutTextOf({ text, confidential }: Source, message: string): string {
  // A Source with no text only stands for its file, as that of a state does.
  if (!confidential || text === "") return message;
  const isSearchable = text.length <= MAX_SEARCHED_LENGTH && !/\\u/i.test(text);
  return message.replace(QUOTED, (quoted) => {
    const inner = quoted.slice(1, -1);
    return isSearchable && PLAIN_WORDS.test(inner) && !text.includes(inner) ? quoted : "(hidden)";
  });
}
