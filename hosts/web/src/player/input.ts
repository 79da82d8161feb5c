/** The player's keys, clicks and taps. */

import type { Director } from "../index.js";
import type { Actions, Controls } from "./controls.js";

/** Does what a key is for, and tells whether it is for anything. */
export function pressKey(event: KeyboardEvent, director: Director, actions: Actions): boolean {
  const { key, shiftKey } = event;
  const [target] = event.composedPath();
  const isNative =
    target instanceof HTMLSelectElement ||
    (target instanceof HTMLButtonElement && [" ", "Enter"].includes(key));
  if (isNative || event.ctrlKey || event.metaKey || event.altKey) return false;

  const { time, wait, sequence } = director;
  const frame = Math.round(time * sequence.fps);
  const choice = /^[1-9]$/.test(key) ? wait?.choices.at(Number(key) - 1) : undefined;
  const keys: Record<string, (() => void) | undefined> = {
    " ": () => actions.toggle(),
    k: () => actions.toggle(),
    arrowleft: () => actions.seek(time - (shiftKey ? 5 : 1)),
    arrowright: () => actions.seek(time + (shiftKey ? 5 : 1)),
    ",": () => actions.seek((frame - 1) / sequence.fps),
    ".": () => actions.seek((frame + 1) / sequence.fps),
    home: () => actions.seek(0),
    end: () => actions.seek(sequence.duration),
    enter: wait ? () => actions.choose() : undefined,
    m: () => actions.toggleMuted(),
    c: () => actions.toggleSubtitles(),
    f: () => actions.toggleFullscreen(),
  };
  const action = choice === undefined ? keys[key.toLowerCase()] : () => actions.choose(choice);
  action?.();
  return action !== undefined;
}

/**
 * A click on the picture plays or pauses, unless it is a drag, or the gesture that sound was waiting
 * for. A tap first brings up the bar.
 */
export function listenToPicture(
  picture: HTMLElement,
  controls: Controls,
  player: { toggle(): void; awaitsGesture(): boolean; isPaused(): boolean },
): void {
  let press: PointerEvent | undefined;
  picture.addEventListener("pointerdown", (event) => {
    const isFirstTap = event.pointerType === "touch" && !controls.isAwake && !player.isPaused();
    press = isFirstTap || player.awaitsGesture() ? undefined : event;
  });
  picture.addEventListener("click", ({ clientX, clientY }) => {
    if (press && Math.hypot(clientX - press.clientX, clientY - press.clientY) < 6) player.toggle();
    controls.wake();
  });
}
