// Names of files and of a scene's members.

/** `wanted`, or else that with the next free number in place of any that ends it. Letter case tells no two apart. */
export function freeName(wanted: string, taken: Iterable<string>, separator = "", suffix = ""): string {
  const used = new Set([...taken].map((name) => name.toLowerCase()));
  const [, stem = wanted, digits = "1"] = new RegExp(`^(.+?)${separator}(\\d{1,6})$`).exec(wanted) ?? [];
  let name = wanted + suffix;
  for (let n = Number(digits) + 1; used.has(name.toLowerCase()); n++) name = `${stem}${separator}${n}${suffix}`;
  return name;
}

/** With its dot, or empty. */
export const extensionOf = (path: string) => /\.[^./]*$/.exec(path)?.[0] ?? "";
export const withoutExtension = (path: string) => path.slice(0, path.length - extensionOf(path).length);
/** With its last slash, or empty. */
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);
export const stemOf = (path: string) => withoutExtension(path).slice(folderOf(path).length);

/** Whether each word of a search is somewhere in the text. */
export function matches(search: string, text: string): boolean {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

/** What a name has become, once `before` is `after`. A list that differs in one place has had a name changed. */
export function followName(before: string[], after: string[], name: string): string | undefined {
  if (after.includes(name)) return name;
  const changed = before.filter((each, i) => each !== after[i]);
  return before.length === after.length && changed.length === 1 ? after[before.indexOf(name)] : undefined;
}

/** The path by which a file in one folder names another. Both start from the same place. */
export function relativePath(from: string, to: string): string {
  const [folders, names] = [from.split("/").slice(0, -1), to.split("/")];
  while (folders.length && folders[0] === names[0]) for (const each of [folders, names]) each.shift();
  return "../".repeat(folders.length) + names.join("/");
}
