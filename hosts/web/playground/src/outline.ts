/** Where things stand in a sequence's text. */

import type { TrackInfo } from "timeline-web";
import { isMap, isNode, isScalar, isSeq, type Node, parseDocument, type YAMLMap } from "yaml";

export interface Span {
  from: number;
  to: number;
}

function items(map: unknown, key: string): unknown[] {
  const list = isMap(map) ? map.get(key, true) : undefined;
  return isSeq(list) ? list.items : [];
}

function spanOf(node: unknown): Span | undefined {
  return isNode(node) && node.range ? { from: node.range[0], to: node.range[1] } : undefined;
}

/** What was clicked in the lanes. */
export interface Pick {
  track: TrackInfo;
  clip?: number;
  marker?: number;
}

/** The text of a track, a clip or a marker. The engine lists tracks in the order that they are written. */
export function locate(
  text: string,
  tracks: readonly TrackInfo[],
  { track, clip, marker }: Pick,
): Span | undefined {
  const flatten = (node: unknown): unknown[] => {
    const isGroup = isMap(node) && node.get("type") === "group";
    return isGroup
      ? items(node, "tracks").flatMap(flatten)
      : [node, ...items(node, "layers").flatMap(flatten)];
  };
  const written = items(parseDocument(text).contents, "tracks").flatMap(flatten);
  const node = written[tracks.filter(({ type }) => type !== "group").indexOf(track)];
  if (clip !== undefined) return spanOf(items(node, "clips")[clip] ?? node);
  if (marker === undefined) return spanOf(node);
  const { name, type } = track.markers[marker];
  const nameOf = (map: unknown): unknown =>
    isMap(map) ? (map.get("name") ?? map.get("type") ?? "signal") : "";
  const namesakes = items(node, "markers").filter((map) =>
    [name, type].includes(String(nameOf(map))),
  );
  const rank = track.markers.slice(0, marker).filter((other) => other.name === name).length;
  return spanOf(
    namesakes.filter((map) => String(nameOf(map)) === name)[rank] ?? namesakes[0] ?? node,
  );
}

/** The change that adds a track of one sound after the others, and leaves the rest of the text alone. */
export function addSound(text: string, file: string, start: number): Span & { insert: string } {
  const { contents } = parseDocument(text);
  const pair = isMap(contents)
    ? (contents as YAMLMap<Node>).items.find(({ key }) => isScalar(key) && key.value === "tracks")
    : undefined;
  const [list, clip] = [pair?.value, `{ file: ${JSON.stringify(file)}, start: ${start} }`];
  const block = (indent: string): string =>
    `${indent}- type: audio\n${indent}  clips:\n${indent}    - ${clip}`;
  const at = (place: number, insert: string): Span & { insert: string } => ({
    from: place,
    to: place,
    insert,
  });
  const endOfLine = (place: number): number =>
    text.includes("\n", place) ? text.indexOf("\n", place) : text.length;
  const [span, inline] = [spanOf(list), `{ type: audio, clips: [${clip}] }`];
  if (isSeq(list) && span) {
    if (list.flow) return at(span.from + 1, inline + (list.items.length > 0 ? ", " : ""));
    const indent = " ".repeat(span.from - text.lastIndexOf("\n", span.from) - 1);
    return at(endOfLine(text.slice(0, span.to).trimEnd().length), `\n\n${block(indent)}`);
  }
  if (span) return { ...span, insert: ` [${inline}]` };
  if (isMap(contents) && contents.flow) return at(contents.range[0] + 1, ` tracks: [${inline}],`);
  return at(text.length, `\ntracks:\n${block("  ")}\n`);
}
