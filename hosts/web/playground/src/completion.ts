/** Completion and help: keys and keywords from the schema, and names from the sequence itself. */

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  startCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import type { Sequence } from "timeline-web";
import { isMap, stringify, visit, type YAMLMap } from "yaml";

import { element, prose } from "./dom.js";
import { keysOf, type Place, placeAt, type Schema } from "./schema.js";

export const MODEL = /\.(glb|gltf|vrm|vrma|bvh|fbx)$/i;
export const SOUND = /\.(wav|mp3|ogg|oga|opus|flac|m4a|mp4|aac|aiff?|aifc)$/i;

/** What the names come from: the last sequence that loaded, and the paths that the open file can name. */
export interface Names {
  sequence: Sequence | undefined;
  files: string[];
}

export function completion(schema: Schema, names: () => Names): Extension {
  const help = (text: string): HTMLElement => element("div", { className: "help" }, ...prose(text));

  const complete = (context: CompletionContext): CompletionResult | null => {
    const word = context.matchBefore(/[^\s,:[\]{}"'+#]*/);
    const from = word?.from ?? context.pos;
    const isAfterKey = context.matchBefore(/: /) !== null;
    if (!context.explicit && !isAfterKey && !/^[^\d.-]/.test(word?.text ?? "")) return null;
    const text = context.state.doc.toString();
    const to =
      context.pos + (/^[\w./]*/.exec(text.slice(context.pos, context.pos + 200))?.[0].length ?? 0);
    const place = placeAt(schema, text, from, to);
    if (!place) return null;
    if (!place.isKey) return { from, options: values(place, names()), validFor: /^[\w./-]*$/ };

    const hasColon = /^ *:/.test(text.slice(to, to + 20));
    const keys = [...keysOf(schema, place)].filter(([key]) => !place.maps.at(-1)?.has(key));
    const options = keys.map(([label, meaning]): Completion => ({
      label,
      info: meaning && (() => help(meaning)),
      apply: (view, _, start, end) => {
        const insert = hasColon ? label : `${label}: `;
        view.dispatch({
          changes: { from: start, to: end, insert },
          selection: { anchor: start + insert.length },
          userEvent: "input.complete",
        });
        if (!hasColon) startCompletion(view);
      },
    }));
    return { from, options, validFor: /^\w*$/ };
  };

  const explain = (view: EditorView, position: number): Tooltip | null => {
    const word = view.state.wordAt(position);
    const place = word && placeAt(schema, view.state.doc.toString(), word.from, word.to);
    if (!word || !place?.isKey) return null;
    const meaning = keysOf(schema, place).get(view.state.sliceDoc(word.from, word.to));
    return meaning
      ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: help(meaning) }) }
      : null;
  };

  return [autocompletion({ override: [complete], icons: false }), hoverTooltip(explain)];
}

function values(place: Place, names: Names): Completion[] {
  const options = new Map<string, Completion>();
  const offer = (detail: string, labels: readonly string[] = []): void => {
    for (const label of labels.filter(Boolean)) {
      const isPlain =
        /^[a-z_][\w ./-]*$/i.test(label) && stringify(label, { version: "1.1" }) === `${label}\n`;
      options.set(label, { label, detail, apply: isPlain ? label : JSON.stringify(label) });
    }
  };
  for (const schema of place.schemas) {
    const words = [...(schema.enum ?? []), schema.const].filter((word) => typeof word === "string");
    if ([schema.type].flat().includes("boolean")) words.push("true", "false");
    const info = schema.const === undefined ? undefined : schema.description?.replaceAll("`", "");
    for (const label of words) options.set(label, { label, info });
  }

  const [key = "", [top]] = [place.keys.at(-1), place.maps as (YAMLMap | undefined)[]];
  const declared = (section: string): string[] => {
    const map = top?.get(section);
    return isMap(map) ? map.items.map((pair) => String(pair.key)) : [];
  };
  const ids: string[] = [];
  visit(top ?? null, {
    Pair: (_, pair) => void (String(pair.key) === "id" && ids.push(String(pair.value))),
  });
  const actors = names.sequence?.actors.filter((actor) => !actor.private) ?? [];
  const owner =
    place.keys[0] === "actors"
      ? place.keys[1]
      : place.maps.findLast((map) => map.has("actor"))?.get("actor");
  const actor = actors.find(({ name }) => name === owner);
  const files = (sort: RegExp): void =>
    offer(
      "file",
      names.files.filter((path) => sort.test(path)),
    );

  if (place.schemas.some(({ $ref }) => $ref?.endsWith("/Time"))) {
    offer("label", [...declared("labels"), ...Object.keys(names.sequence?.labels ?? {})]);
    offer("time", [...ids.flatMap((id) => [`${id}.start`, `${id}.end`]), "end"]);
  } else if (
    ["actor", "to", "look_at", "target", "over", "follow", "frame", "origin"].includes(key)
  ) {
    offer("actor", [...declared("actors"), ...actors.map(({ name }) => name)]);
  }
  if (["to", "from", "via", "position", "look_at"].includes(key)) offer("mark", declared("marks"));
  if (["animation", "animator"].includes(key))
    offer("animation", [...declared("animations"), ...(actor?.animations ?? [])]);
  if (["node", "hide"].includes(key))
    offer(
      "node",
      (actor ? [actor] : actors).flatMap(({ nodes }) => nodes.map(({ name }) => name)),
    );
  if (key === "property") {
    const morphs = actor?.nodes.flatMap((node) => node.morphs.map((name) => `morph.${name}`)) ?? [];
    offer("property", [
      "position",
      "rotation",
      "scale",
      ...(actor?.properties ?? ["fade"]),
      ...morphs,
    ]);
  }
  if (key === "during") offer("clip", ids);
  if (["bus", "under"].includes(key)) offer("bus", declared("buses"));
  if (key === "model" || (key === "file" && place.keys[0] === "animations")) files(MODEL);
  else if (place.keys.includes("file")) files(SOUND);
  else if (["sequence", "include"].includes(key)) files(/(?<!\.script)\.ya?ml$/i);
  return [...options.values()];
}
