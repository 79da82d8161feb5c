/** Elements are made by calls and never from markup, so that a sequence's text can only be text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const SPEAKER = "M3 9h4l5-4.5v15L7 15H3z";
const ICONS = {
  play: "M8 4.8 20 12 8 19.2z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  replay: "M12 2v3a8 8 0 1 1-8 8h2.2A5.8 5.8 0 1 0 12 7.2v3L7 6.1z",
  sound: `${SPEAKER}M14.5 8.3a4.5 4.5 0 0 1 0 7.4zM15 3.8a8.7 8.7 0 0 1 0 16.4v-2.1a6.8 6.8 0 0 0 0-12.2z`,
  muted: `${SPEAKER}M14.6 10l1.4-1.4 2 2 2-2 1.4 1.4-2 2 2 2-1.4 1.4-2-2-2 2-1.4-1.4 2-2z`,
  captions:
    "M4 5h16a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H4a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM5 11v1.8h4V11zm6 0v1.8h8V11zm-6 3.5v1.8h9v-1.8zm11 0v1.8h3v-1.8z",
  fullscreen: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
  camera:
    "M4 6h10a2 2 0 0 1 2 2v2.5L22 7v10l-6-3.5V16a2 2 0 0 1-2 2H4a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2z",
};

export type Icon = keyof typeof ICONS;

export function icon(name: Icon): SVGSVGElement {
  const SVG = "http://www.w3.org/2000/svg";
  const [svg, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}
