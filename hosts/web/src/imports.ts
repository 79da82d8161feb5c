/** What the engine calls in JavaScript. */

/** Text in Unicode's NFC, in which names are compared. */
export function composed(text: string): string {
  return text.normalize();
}
