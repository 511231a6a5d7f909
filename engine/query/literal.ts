import { invalid } from './fault';

const script = /^\s*javascript:/i;
const quotedScript =
  /^javascript:\s*(?:'([^'\\]*)'|("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"))$/u;

/** Values that are more often a slip than meant as written, each with its cause and remedy. */
const slips: [RegExp, string, string][] = [
  [
    /(\s(and|or|AND|OR)\s|&|\|\|)\s*\(?[\w.]+(\s*(!?=|[<>]|NOT (IN|LIKE)|LIKE|IS ?(NOT|EMPTY|NULL)|(STARTS|ENDS)WITH|BETWEEN)|(?<=[a-z] ?)IN)/,
    'the value seems to hold a second term.',
    'Join terms with ^ for AND and ^OR for OR, as in active=true^priority=1.',
  ],
  [/[\r\n]/, 'the value runs over a line break.', 'Put a ^ before each further term.'],
  [/^\s/, 'there is a space after the operator.', 'Remove it.'],
  [/^\(?['"‘“].*['"’”]\)?$/s, 'values take no quotation marks.', 'Remove them.'],
  [
    /%(20|2C|3[ACDE]|40)/,
    'the value seems to be percent-encoded.',
    'Paste the whole list address, or use Copy query on its breadcrumb.',
  ],
];

export const isScript = (value: string) => script.test(value);

/** The text that a value stands for, or nothing if it is a script that has to be run. */
export function readLiteral(value: string): string | undefined {
  const [, singleQuoted, json] = quotedScript.exec(value) ?? [];
  if (json) return JSON.parse(json) as string;
  return singleQuoted ?? (isScript(value) ? undefined : value);
}

function quote(text: string): string {
  const escape = (mark: string) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `javascript:${JSON.stringify(text).replace(/[\^,@%\p{Cc}]/gu, escape)}`;
}

/** The value that stands for exactly `text`, quoted if it would otherwise be misread. */
export function writeLiteral(text: string, separator = '^'): string {
  const misread =
    /\^|%5E|\s$|^[=>(]|^NULL$|^STANCEOF|^_HIERARCHY/i.test(text) ||
    text.includes(separator) ||
    isScript(text) ||
    slips.some(([pattern]) => pattern.test(text));
  return misread ? quote(text) : text;
}

export function refuseSlips(value: string): void {
  if (isScript(value)) return;
  for (const [pattern, cause, remedy] of slips) {
    if (!pattern.test(value)) continue;
    const asWritten = value.length > 60 ? 'javascript:"…"' : quote(value);
    throw invalid(cause, `${remedy} To match the text as it stands, write ${asWritten}.`);
  }
}
