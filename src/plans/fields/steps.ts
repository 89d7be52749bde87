const PREFIX =
  /^(?:[\s#>*+-]|\d+[.)] |\[[ xX]\]|\[(?:P|US\d+)\]|T\d+\w?\b|\d+(?:\.\d+)+ |step \w+(?:\.\d+)?\s*[:.—–-])*/i;

/** What a title or a step says, without its bullet, box, number and emphasis. */
export const stepWords = (text: string): string =>
  text
    .replace(/\*\*|`/g, '')
    .replace(PREFIX, '')
    .trim();
