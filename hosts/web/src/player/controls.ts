import type { Progress, Sequence, Subtitle, Wait } from "../index.js";
import { element, type Icon, icon } from "./dom.js";

/** What the controls ask of the player. */
export interface Actions {
  toggle(): void;
  seek(time: number): void;
  /** Holds the playhead while it is dragged. */
  hold(isHeld: boolean): void;
  choose(choice?: string): void;
  toggleMuted(): void;
  toggleSubtitles(): void;
  toggleFullscreen(): void;
  setLocale(locale: string): void;
  leaveOrbit(): void;
}

/** What the controls show of the player. */
export interface Status {
  time: number;
  paused: boolean;
  ended: boolean;
  hasStarted: boolean;
  muted: boolean;
  /** Whether sound is waiting for a gesture. */
  isLocked: boolean;
  isOrbiting: boolean;
  hasBar: boolean;
  showsSubtitles: boolean;
  subtitles: readonly Subtitle[];
  wait: Wait | null;
  fade: number;
}

/** Milliseconds that the bar stays after the pointer has last moved. */
const LINGER = 2200;

/** All that lies over the picture. */
export class Controls {
  readonly fade = element("div", { class: "fade" });
  readonly root: HTMLElement;
  readonly #subtitles = element("div", {
    class: "subtitles",
    part: "subtitles",
    "aria-live": "polite",
  });
  readonly #choices = element("div", { class: "choices", part: "choices", role: "group" });
  readonly #slider = element("input", {
    type: "range",
    step: "any",
    value: "0",
    "aria-label": "Playhead",
  });
  readonly #rail = element("div", { class: "rail" });
  readonly #waits = element("div", { class: "waits" });
  readonly #time = document.createTextNode("");
  readonly #duration = element("span");
  readonly #locales = element("select", { "aria-label": "Language" });
  readonly #loading = element("div", { class: "loading", role: "status" });
  readonly #error = element("pre", { class: "error", part: "error", role: "alert", hidden: "" });
  readonly #bar: HTMLElement;
  readonly #buttons: Record<
    "play" | "start" | "mute" | "captions" | "unlock" | "shot",
    HTMLButtonElement
  >;
  /** What each part last showed, so that the page is touched only where it changes. */
  readonly #shown = new Map<Node, string>();
  #sequence: Sequence | undefined;
  #wokeAt = -Infinity;

  constructor(private readonly actions: Actions) {
    const button = (
      name: string,
      label: string,
      picture: Icon,
      action: () => void,
    ): HTMLButtonElement => {
      const made = element(
        "button",
        { class: name, "aria-label": label, title: label },
        icon(picture),
      );
      made.addEventListener("click", action);
      return made;
    };
    const buttons = (this.#buttons = {
      play: button("play", "Play", "play", () => actions.toggle()),
      start: button("start", "Start", "play", () => actions.toggle()),
      mute: button("mute", "Mute", "sound", () => actions.toggleMuted()),
      captions: button("captions", "Subtitles", "captions", () => actions.toggleSubtitles()),
      // Any click unlocks the sound.
      unlock: button("unlock", "Turn on sound", "muted", () => {}),
      shot: button("shot", "Back to the shot", "camera", () => actions.leaveOrbit()),
    });
    for (const chip of [buttons.unlock, buttons.shot]) chip.append(chip.title);
    const fullscreen = button("fullscreen", "Full screen", "fullscreen", () =>
      actions.toggleFullscreen(),
    );
    fullscreen.hidden = !document.fullscreenEnabled;
    this.#bar = element(
      "div",
      { class: "bar", part: "controls" },
      element("div", { class: "scrub" }, this.#rail, this.#waits, this.#slider),
      buttons.play,
      element("div", { class: "time" }, this.#time, this.#duration),
      this.#locales,
      buttons.captions,
      buttons.mute,
      fullscreen,
    );
    this.root = element(
      "div",
      { class: "ui" },
      buttons.start,
      this.#bar,
      element("div", { class: "story" }, this.#subtitles, this.#choices),
      element("div", { class: "chips" }, buttons.unlock, buttons.shot),
      this.#loading,
      this.#error,
    );
    this.#slider.addEventListener("input", () => actions.seek(this.#slider.valueAsNumber));
    this.#slider.addEventListener("pointerdown", () => {
      const dragging = new AbortController();
      const release = (): void => (dragging.abort(), actions.hold(false));
      for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, dragging);
      actions.hold(true);
    });
    this.#locales.addEventListener("change", () => actions.setLocale(this.#locales.value));
  }

  get isAwake(): boolean {
    return performance.now() - this.#wokeAt < LINGER;
  }

  /** Brings up the bar for a while, or puts it away. */
  wake(isAwake = true): void {
    this.#wokeAt = isAwake ? performance.now() : -Infinity;
  }

  /** Covers the picture while there is no sequence, with a bar if one is on its way. */
  showLoading(progress?: Progress): void {
    const [bar, { loaded = 0, total = 0 } = {}] = [element("div"), progress];
    bar.style.setProperty("--loaded", `${(100 * loaded) / Math.max(total, 1)}%`);
    this.#loading.replaceChildren(
      ...(progress ? [bar, `Loading… ${(loaded / 1e6).toFixed(1)} MB`] : []),
    );
    [this.#loading.hidden, this.#error.hidden, this.#sequence] = [false, true, undefined];
  }

  showError(report: string): void {
    [this.#error.textContent, this.#error.hidden, this.#loading.hidden] = [report, false, true];
  }

  showSequence(sequence: Sequence): void {
    this.#sequence = sequence;
    this.#loading.hidden = this.#error.hidden = true;
    this.#slider.max = String(sequence.duration);
    this.#duration.textContent = ` / ${clock(sequence.duration)}`;
    this.#subtitles.lang = sequence.locale ?? "";
    const options = sequence.locales.map((locale) =>
      element("option", { value: locale }, languageName(locale)),
    );
    this.#locales.replaceChildren(...options);
    this.#locales.value = sequence.locale ?? "";
    this.#locales.hidden = options.length < 2;
    const waits = sequence.tracks.flatMap((track) => (track.muted ? [] : track.markers));
    const ticks = waits
      .filter(({ type, time }) => type === "wait" && time <= sequence.duration)
      .slice(0, 200);
    this.#waits.replaceChildren(
      ...ticks.map(({ time }) => {
        const tick = element("i");
        tick.style.left = `${(100 * time) / sequence.duration}%`;
        return tick;
      }),
    );
  }

  show(status: Status): void {
    if (!this.#sequence) return;
    const { time, paused, ended, muted, wait } = status;
    const { play, start, mute, captions, unlock, shot } = this.#buttons;
    this.#bar.hidden = !status.hasBar;
    this.root.classList.toggle("shown", status.hasBar && (paused || this.isAwake));
    this.fade.style.opacity = String(status.fade);
    this.#slider.valueAsNumber = time;
    this.#rail.style.setProperty("--played", `${(100 * time) / (this.#sequence.duration || 1)}%`);
    this.#change(
      this.#time,
      clock(time),
      () => (this.#slider.ariaValueText = this.#time.data = clock(time)),
    );

    const label = (button: HTMLElement, picture: Icon, text: string): void =>
      this.#change(button, text, () => {
        button.replaceChildren(icon(picture));
        button.ariaLabel = button.title = text;
      });
    if (ended) label(play, "replay", "Replay");
    else label(play, paused ? "play" : "pause", paused ? "Play" : "Pause");
    label(start, ended ? "replay" : "play", ended ? "Watch again" : "Start");
    label(mute, muted ? "muted" : "sound", muted ? "Unmute" : "Mute");
    captions.ariaPressed = String(status.showsSubtitles);
    start.hidden = !status.hasBar || (status.hasStarted && !ended);
    unlock.hidden = !status.isLocked || paused || muted;
    shot.hidden = !status.isOrbiting;

    const lines = status.showsSubtitles ? status.subtitles : [];
    this.#change(
      this.#subtitles,
      JSON.stringify(lines.map(({ speaker, text }) => [speaker, text])),
      () => {
        const line = ({ speaker, text }: Subtitle): HTMLElement =>
          element(
            "p",
            { dir: "auto", part: "subtitle" },
            speaker ? element("bdi", {}, speaker) : "",
            text,
          );
        this.#subtitles.replaceChildren(...lines.map(line));
      },
    );
    lines.forEach(({ weight }, index) => {
      (this.#subtitles.children[index] as HTMLElement).style.opacity = String(weight);
    });
    this.#change(this.#choices, JSON.stringify(wait), () => this.#showChoices(wait));
  }

  #showChoices(wait: Wait | null): void {
    const choices = wait?.choices.length === 0 ? [undefined] : (wait?.choices ?? []);
    const buttons = choices.map((choice, index) => {
      const key = choice === undefined ? "↵" : index < 9 ? String(index + 1) : "·";
      const hint = element("kbd", { "aria-hidden": "true" }, key);
      const button = element(
        "button",
        { part: "choice" },
        hint,
        element("bdi", {}, choice ?? "Continue"),
      );
      button.addEventListener("click", () => this.actions.choose(choice));
      return button;
    });
    this.#choices.replaceChildren(...buttons);
  }

  #change(node: Node, value: string, update: () => unknown): void {
    if (this.#shown.get(node) === value) return;
    this.#shown.set(node, value);
    update();
  }
}

/** Minutes, seconds and tenths. */
function clock(seconds: number): string {
  const tenths = Math.floor(seconds * 10 + 1e-6);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** A locale's name in its own language. A sequence may call one anything. */
function languageName(locale: string): string {
  try {
    const name = new Intl.DisplayNames([locale], { type: "language", fallback: "none" }).of(locale);
    return name ? name[0].toLocaleUpperCase(locale) + name.slice(1) : locale;
  } catch {
    return locale;
  }
}
