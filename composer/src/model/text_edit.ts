// Replacements in a text.

export interface TextEdit {
  from: number;
  to: number;
  insert: string;
}

/** The edits must not overlap. Insertions at one place keep their order. */
export function applyEdits(text: string, edits: TextEdit[]): string {
  let result = "";
  let at = 0;
  for (const edit of [...edits].sort((a, b) => a.from - b.from || a.to - b.to)) {
    result += text.slice(at, edit.from) + edit.insert;
    at = edit.to;
  }
  return result + text.slice(at);
}

/** The one edit that turns a text into another and leaves their common ends alone. */
export function difference(before: string, after: string): TextEdit {
  const most = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return {from: head, to: before.length - tail, insert: after.slice(head, after.length - tail)};
}
