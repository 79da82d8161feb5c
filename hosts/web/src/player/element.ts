import { isCrash } from "../error.js";
import {
  type Director,
  Loader,
  messageOf,
  type Progress,
  type Sequence,
  type StageEvent,
} from "../index.js";
import type { ThreeStage } from "../three/stage.js";
import { type Actions, Controls } from "./controls.js";
import { element } from "./dom.js";
import { listenToPicture, pressKey } from "./input.js";
import { Picture } from "./picture.js";
import { STYLE } from "./style.js";

/** The events of a `<timeline-player>`, each with its `detail`. */
export interface PlayerEvents {
  loadprogress: Progress;
  /** A sequence, or a new version of it, is showing. */
  loaded: Sequence;
  /** A `LoadError` has the diagnostics. It also tells of a crash of the engine. */
  loaderror: unknown;
  /** A part of a model could not be drawn. */
  warning: string;
  /** Another locale has been picked for a sequence that the page gave to `show`, and must load again. */
  localechange: string | null;
  play: null;
  pause: null;
  ended: null;
  timeupdate: number;
  /** A signal, a wait, a jump or any other of the stage's events. */
  stageevent: StageEvent;
}

/** What the player has loaded from `src`, and so must dispose of. */
interface Own {
  loader: Loader;
  path: string;
  sequence?: Sequence;
}

/** Seconds that the stage runs on after the end, so that echoes die away. */
const RING_OUT = 3;
/** A longer gap between steps, as after a laptop has slept, counts as this many seconds. */
const LONGEST_STEP = 1;
/** Milliseconds after which a timer takes the step that no animation frame has come for. */
const STEP_INTERVAL = 30;

const Base = typeof HTMLElement === "undefined" ? (class {} as typeof HTMLElement) : HTMLElement;

/** `<timeline-player src="scene.yaml">`: picture, sound, subtitles, choices and a bar of controls. */
export class TimelinePlayer extends Base {
  static readonly observedAttributes = [
    "src",
    "locale",
    "muted",
    "backdrop",
    "orbit",
    "no-controls",
  ];

  readonly #frame = element("div", { class: "frame" });
  readonly #sheet = new CSSStyleSheet();
  readonly #controls: Controls;
  #picture: Picture | undefined;
  #director: Director | undefined;
  #own: Own | undefined;
  #request = new AbortController();
  /** Sequences are put on the stage one at a time. */
  #showing: Promise<unknown> = Promise.resolve();
  #stopRunning: (() => void) | undefined;
  #paused = true;
  #hasStarted = false;
  #isHeld = false;
  #isInView = true;
  #isStale = true;
  #showsSubtitles = true;
  #ringOut = 0;
  #steppedAt = 0;

  constructor() {
    super();
    const actions: Actions = {
      toggle: () => (this.#paused ? this.play() : this.pause()),
      seek: (time) => (this.currentTime = time),
      hold: (isHeld) => (this.#isHeld = isHeld),
      choose: (choice) => (this.choose(choice), this.focus({ preventScroll: true })),
      toggleMuted: () => (this.muted = !this.muted),
      toggleSubtitles: () => (this.#showsSubtitles = !this.#showsSubtitles),
      toggleFullscreen: () =>
        void (this.matches(":fullscreen") ? document.exitFullscreen() : this.requestFullscreen()),
      setLocale: (locale) => this.setAttribute("locale", locale),
      leaveOrbit: () => {
        if (this.#picture) [this.#picture.isFree, this.#isStale] = [false, true];
      },
    };
    const controls = (this.#controls = new Controls(actions));
    const style = new CSSStyleSheet();
    style.replaceSync(STYLE);
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [style, this.#sheet];
    shadow.append(this.#frame, controls.root);

    this.addEventListener("keydown", (event) => {
      if (!this.#director || !pressKey(event, this.#director, actions)) return;
      event.preventDefault();
      controls.wake();
    });
    this.addEventListener(
      "pointermove",
      ({ pointerType }) => pointerType === "mouse" && controls.wake(),
    );
    this.addEventListener(
      "pointerleave",
      ({ pointerType }) => pointerType === "mouse" && controls.wake(false),
    );
    controls.root.addEventListener("pointerdown", () => controls.isAwake && controls.wake());
    // These buttons go away once they are pressed, and would take the keyboard's focus with them.
    for (const button of controls.root.querySelectorAll(".start, .chips button"))
      button.addEventListener("click", () => this.focus({ preventScroll: true }));
    listenToPicture(this.#frame, controls, {
      toggle: () => this.hasAttribute("no-controls") || actions.toggle(),
      awaitsGesture: () => this.#isLocked() && !this.#paused,
      isPaused: () => this.#paused,
    });
  }

  get src(): string {
    return this.getAttribute("src") ?? "";
  }

  set src(src: string) {
    this.setAttribute("src", src);
  }

  get muted(): boolean {
    return this.hasAttribute("muted");
  }

  set muted(muted: boolean) {
    this.toggleAttribute("muted", muted);
  }

  get paused(): boolean {
    return this.#paused;
  }

  get ended(): boolean {
    return this.#director?.state === "finished" || this.#director?.state === "stopped";
  }

  get duration(): number {
    return this.#director?.sequence.duration ?? NaN;
  }

  /** The playhead, in seconds. */
  get currentTime(): number {
    return this.#director?.time ?? 0;
  }

  set currentTime(time: number) {
    if (!this.#director) return;
    if (this.#director.isReleased) this.#director.restart();
    this.#director.seek(Math.min(Math.max(time, 0), this.duration));
    this.stage?.refresh();
    this.#hasStarted = this.#isStale = true;
    this.#ringOut = 0;
    this.#emit("timeupdate", this.currentTime);
  }

  /** For parameters, speed and all else that the engine offers, once a sequence is showing. */
  get director(): Director | undefined {
    return this.#director;
  }

  /** The stage, with its three.js objects and its sound. */
  get stage(): ThreeStage | undefined {
    return this.#picture?.stage;
  }

  /** Plays, from the start if it has ended. Before a sequence has loaded, it plays once one has. */
  play(): void {
    if (this.ended) this.#director?.restart();
    this.#hasStarted = true;
    if (!this.#paused) return;
    [this.#paused, this.#steppedAt] = [false, performance.now()];
    this.#emit("play", null);
  }

  /** Holds everything still, animators too. */
  pause(): void {
    if (this.#paused) return;
    this.#paused = true;
    this.#emit("pause", null);
  }

  /** Leaves a wait, by a choice or else by its default, and plays on. */
  choose(choice?: string): void {
    if (!this.#director?.wait) return;
    this.#director.continue(choice);
    this.play();
  }

  /**
   * Shows a sequence that the page has loaded, in place of `src`. With `reload` it is taken for an
   * edit of the one that is showing, and the playhead stays. The page disposes of it.
   */
  show(sequence: Sequence, { reload = false } = {}): Promise<void> {
    this.#request.abort();
    return this.#show(sequence, reload, (this.#request = new AbortController()).signal);
  }

  /** Takes the sequence away, and frees all that was loaded for it. */
  clear(): void {
    this.#request.abort();
    this.#picture?.clear();
    this.#own?.sequence?.dispose();
    this.#own?.loader.dispose();
    this.#own = this.#director = undefined;
    this.#controls.showLoading();
  }

  /** @internal */
  connectedCallback(): void {
    if (!this.hasAttribute("tabindex")) this.tabIndex = 0;
    this.role ??= "group";
    this.ariaLabel ??= "Cutscene player";
    if (this.#picture) return;
    const canvas = element("canvas");
    this.#frame.replaceChildren(canvas, this.#controls.fade);
    try {
      this.#picture = new Picture(canvas, {
        onOrbit: () => (this.#isStale = true),
        onWarning: (message) => this.#emit("warning", message) && console.warn(message),
      });
    } catch (error) {
      return this.#fail(error);
    }
    canvas.addEventListener("webglcontextrestored", () => (this.#isStale = true));
    this.#configure();
    this.#run();
    if (this.src) void this.#load(false);
  }

  /** @internal */
  disconnectedCallback(): void {
    // An element that is only being moved is back by then.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.clear();
      this.#stopRunning?.();
      this.#picture?.dispose();
      this.#picture = undefined;
    });
  }

  /** @internal */
  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (!this.#picture || old === value) return;
    if (name === "src") void this.#load(false);
    else if (name === "locale" && this.src) void this.#load(this.#own !== undefined);
    else if (name === "locale") this.#emit("localechange", value);
    else this.#configure();
  }

  #emit<Type extends keyof PlayerEvents>(type: Type, detail: PlayerEvents[Type]): boolean {
    return this.dispatchEvent(new CustomEvent(type, { detail, cancelable: true }));
  }

  #configure(): void {
    if (!this.#picture) return;
    this.#picture.hasBackdrop = this.getAttribute("backdrop") !== "none";
    this.#picture.canOrbit = this.hasAttribute("orbit");
    if (this.stage?.sound) this.stage.sound.volume = this.muted ? 0 : 1;
    this.#isStale = true;
  }

  #fail(error: unknown): void {
    this.#controls.showError(messageOf(error));
    this.#emit("loaderror", error);
  }

  /** Loads `src` afresh, or again in another locale. */
  async #load(isAgain: boolean): Promise<void> {
    if (isAgain) this.#request.abort();
    else this.clear();
    if (!this.src) return;
    const { signal } = (this.#request = new AbortController());
    const onProgress = (progress: Progress): void => {
      if (!this.#director && !signal.aborted) this.#controls.showLoading(progress);
      this.#emit("loadprogress", progress);
    };
    try {
      const own: Own = (this.#own ??= Loader.forUrl(this.src));
      const locale = this.getAttribute("locale") ?? undefined;
      const sequence = await own.loader.load(own.path, { locale, onProgress, signal });
      await this.#show(sequence, isAgain, signal).finally(() => {
        const isShown = this.#director?.sequence === sequence;
        (isShown ? own.sequence : sequence)?.dispose();
        if (isShown) own.sequence = sequence;
      });
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  #show(sequence: Sequence, reload: boolean, signal: AbortSignal): Promise<void> {
    const showing = this.#showing.then(async () => {
      const picture = this.#picture;
      if (signal.aborted) return;
      if (!picture) throw new Error("the player is not on a page, or has no WebGL 2");
      let director = reload && this.#director?.exists ? this.#director : undefined;
      const isFresh = !director;
      if (isFresh) {
        this.#director = undefined;
        picture.clear();
      }
      const { stage } = picture;
      if (director) await stage.reload(director, sequence);
      else director = await stage.play(sequence, { standIns: true });

      // There is no game to give the actors back to, so the last frame stays, and can be sought from.
      director.setWrap(sequence.wrap === "loop" ? "loop" : "hold");
      this.#director = director;
      this.#sheet.replaceSync(`:host { --aspect: ${sequence.aspect}; }`);
      picture.setUp(director);
      this.#configure();
      this.#controls.showSequence(sequence);
      this.#steppedAt = performance.now();
      if (isFresh) [this.#hasStarted, this.#ringOut] = [!this.#paused, 0];
      if (isFresh && this.hasAttribute("autoplay")) this.play();
      this.#emit("loaded", sequence);
    });
    this.#showing = showing.catch(() => {});
    return showing;
  }

  #isLocked(): boolean {
    return Boolean(this.#director?.sequence.hasSound) && this.stage?.sound?.isUnlocked === false;
  }

  #run(): void {
    const resizing = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width < 1 || contentRect.height < 1) return;
      this.#picture?.resize(contentRect.width, contentRect.height);
      // Resizing clears the canvas.
      this.#isStale = true;
      this.#unlessCrashed(() => this.#draw());
    });
    const viewing = new IntersectionObserver(
      (entries) => (this.#isInView = entries.at(-1)?.isIntersecting ?? true),
    );
    resizing.observe(this.#frame);
    viewing.observe(this);
    const onFrame = (): void => {
      request = requestAnimationFrame(onFrame);
      this.#unlessCrashed(() => (this.#step(), this.#draw()));
    };
    let request = requestAnimationFrame(onFrame);
    // Sound goes on in a hidden tab, and where frames are slow to draw.
    const isLate = (): boolean => performance.now() - this.#steppedAt >= STEP_INTERVAL;
    const onTimer = (): void => this.#unlessCrashed(() => isLate() && this.#step());
    const timer = setInterval(onTimer, STEP_INTERVAL / 3);
    this.#stopRunning = (): void => {
      cancelAnimationFrame(request);
      clearInterval(timer);
      resizing.disconnect();
      viewing.disconnect();
    };
  }

  /** A crash of the engine, in whichever call of the page's, has taken the stage with it. */
  #unlessCrashed(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      if (!isCrash(error)) throw error;
      this.#picture?.clear();
      this.#director = undefined;
      this.#fail(error);
    }
  }

  #step(): void {
    const now = performance.now();
    const seconds = Math.min((now - this.#steppedAt) / 1000, LONGEST_STEP);
    this.#steppedAt = now;
    const isRinging = this.ended && this.#ringOut > 0;
    if (!this.#director || !this.stage || this.#isHeld || (this.#paused && !isRinging)) return;
    const events = this.stage.update(seconds);
    this.#isStale = true;
    this.#ringOut -= seconds;
    for (const event of events) this.#emit("stageevent", event);
    if (this.#paused) return;
    this.#emit("timeupdate", this.currentTime);
    if (this.ended && this.hasAttribute("loop")) {
      this.#director.restart();
    } else if (this.ended) {
      this.#ringOut = RING_OUT;
      this.pause();
      this.#emit("ended", null);
    }
  }

  #draw(): void {
    const [director, picture] = [this.#director, this.#picture];
    if (!director || !picture || !this.#isInView) return;
    if (this.#isStale) picture.draw();
    this.#isStale = false;
    const { fade } = director.properties;
    this.#controls.show({
      time: director.time,
      paused: this.#paused,
      ended: this.ended,
      hasStarted: this.#hasStarted,
      muted: this.muted,
      isLocked: this.#isLocked(),
      isOrbiting: picture.isFree,
      hasBar: !this.hasAttribute("no-controls"),
      showsSubtitles: this.#showsSubtitles,
      subtitles: picture.stage.stage.subtitles,
      wait: director.wait,
      // A scene that fades in from black would otherwise wait to be started with nothing to see.
      fade: typeof fade === "number" && this.#hasStarted && !picture.isFree ? fade : 0,
    });
  }

  override addEventListener<Type extends keyof PlayerEvents>(
    type: Type,
    listener: (event: CustomEvent<PlayerEvents[Type]>) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  override addEventListener<Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  override addEventListener(...parameters: Parameters<HTMLElement["addEventListener"]>): void;
  override addEventListener(
    type: string,
    listener: unknown,
    options?: boolean | AddEventListenerOptions,
  ): void {
    super.addEventListener(type, listener as EventListener, options);
  }
}
