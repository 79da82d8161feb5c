/** The small parts of the page, each drawn afresh from what it shows. */

import type { Diagnostic, StageEvent } from "timeline-web";

import { byId, element, prose } from "./dom.js";
import type { Scene, Suggestion } from "./scenes.js";

export function showScenes(scenes: Scene[], current: Scene): void {
  const groups = [...new Set(scenes.map(({ group }) => group))].map((label) => {
    const members = scenes.filter(({ group }) => group === label);
    return element(
      "optgroup",
      { label },
      ...members.map(({ id, name }) => element("option", { value: id }, name)),
    );
  });
  byId("scenes").replaceChildren(...groups);
  byId<HTMLSelectElement>("scenes").value = current.id;
}

/** Returns what brings the suggestions up to date with the sequence's text. */
export function showGuide(
  scene: Scene,
  onSuggestion: (suggestion: Suggestion) => void,
): (text: string) => void {
  const { step, title, guide, suggestions, next } = scene;
  const buttons = suggestions.map((it) =>
    element("button", { onclick: () => onSuggestion(it) }, it.label),
  );
  const onclick = (): string => (location.hash = next?.id ?? "");
  const onward = next ? [element("button", { className: "next", onclick }, `${next.label} →`)] : [];
  if (scene.group === "Yours") onward.push(element("button", { id: "remove" }, "Remove my files"));
  byId("guide").replaceChildren(
    element("summary", {}, step ? element("small", {}, step) : "", title),
    element("p", {}, ...prose(guide)),
    buttons.length + onward.length > 0 ? element("div", {}, ...buttons, ...onward) : "",
  );
  return (text) =>
    suggestions.forEach(({ from, to }, index) => {
      buttons[index].ariaPressed = String(text.includes(to));
      buttons[index].disabled = !text.includes(to) && !text.includes(from);
    });
}

export function showTabs(paths: string[], current: string, open: (path: string) => void): void {
  const tab = (path: string): HTMLElement =>
    element("button", { ariaPressed: String(path === current), onclick: () => open(path) }, path);
  byId("tabs").replaceChildren(...paths.map(tab));
}

export function showProblems(
  diagnostics: readonly Diagnostic[],
  main: string,
  reveal: (it: Diagnostic) => void,
): void {
  const item = (diagnostic: Diagnostic): HTMLElement => {
    const { severity, file, line, message, hint } = diagnostic;
    const place =
      file === main && line !== null ? `line ${line}` : [file, line].filter(Boolean).join(":");
    const isMissing = message.includes("file not found");
    const advice = [hint, isMissing && "Drop the file here to use it."].filter(Boolean).join(" ");
    const parts = [
      element("b", {}, place),
      ...prose(message),
      element("span", {}, ...prose(advice)),
    ];
    return element(
      "li",
      { className: severity },
      element("button", { onclick: () => reveal(diagnostic) }, ...parts),
    );
  };
  const errorsFirst = diagnostics.toSorted((a, b) => a.severity.localeCompare(b.severity));
  byId("problems").replaceChildren(...errorsFirst.map(item));
}

/** Shows a signal as the game would hear it. Footsteps would drown out the sequence's own. */
export function showEvent({ type, name = "", payload, actor }: StageEvent): void {
  if (type !== "signal" || actor !== undefined) return;
  const list = byId("events");
  const item = element(
    "li",
    {},
    name,
    payload === undefined ? "" : element("span", {}, JSON.stringify(payload)),
  );
  item.addEventListener("animationend", () => item.remove());
  list.append(item);
  while (list.children.length > 4) list.firstElementChild?.remove();
}

export function showSaved(error?: unknown): void {
  const saved = byId("saved");
  saved.classList.toggle("failed", error !== undefined);
  saved.textContent =
    error === undefined ? "Saved in this browser" : "Not saved: download your work";
}

/** On a narrow screen, the code and the lanes take turns. */
export function showPane(pane: string): void {
  document.body.dataset.pane = pane;
  for (const button of byId("panes").querySelectorAll("button"))
    button.ariaPressed = String(button.dataset.pane === pane);
}
