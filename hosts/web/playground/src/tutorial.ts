/** The tutorial's sequence, made by following the manual's page, so that the two cannot differ. */

/** The text at the end of each numbered section of `page`, beginning with `starter`. */
export function followTutorial(page: string, starter: string): string[] {
  const BLOCK = /<!-- (add|edit): intro\.yaml ?(\w*) -->\n```\w+\n([^]*?)```/g;
  let text = starter;
  return page
    .split(/^## /m)
    .slice(1)
    .map((section) => {
      for (const [, verb, key, block] of section.matchAll(BLOCK)) {
        text = verb === "add" ? add(text, key, block) : edit(text, block);
      }
      return text;
    });
}

/** Adds lines to the end of what is under a top-level key. */
function add(text: string, key: string, block: string): string {
  const under = new RegExp(`^${key}:.*\\n(?:\\n*(?: .*\\n))*`, "m");
  return text.replace(under, (old) => old + (key === "tracks" ? "\n" : "") + block);
}

function edit(text: string, diff: string): string {
  const side = (sign: string): string =>
    diff.replace(/^(.)(.*\n)/gm, (_, first: string, rest: string) =>
      [" ", sign].includes(first) ? rest : "",
    );
  if (!text.includes(side("-"))) throw new Error(`the tutorial's edit does not apply:\n${diff}`);
  return text.replace(side("-"), () => side("+"));
}
