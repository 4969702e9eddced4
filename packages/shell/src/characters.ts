// A regular expression costs a tenth of a millisecond to compile, so the tests that every command meets do without.

export const DIGITS = "0123456789";
export const WORD_CHARACTERS: string = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_${DIGITS}`;

/** These mean nothing to the shell inside a word. */
export const PLAIN_CHARACTERS: string = `${WORD_CHARACTERS}./=:,+@%-`;

export function hasAny(text: string, characters: string): boolean {
  for (const character of characters) if (text.includes(character)) return true;
  return false;
}

/** False for empty text. */
export function consistsOf(text: string, characters: string): boolean {
  for (const character of text) if (!characters.includes(character)) return false;
  return text !== "";
}
