import type { Sequence, TrackInfo } from "timeline-web";

import { element } from "./dom.js";
import type { Pick } from "./outline.js";

/** Past this many tracks, or clips and markers, the rest are left out of the lanes. */
const [MOST_TRACKS, MOST_ITEMS] = [300, 3000];

/** A lane for each track, under a ruler. Dragging moves the playhead, and a click picks what is under it. */
export class Lanes {
  readonly #playhead = element("div");
  readonly #readout = element("output", { ariaLive: "off" });
  readonly #picks = new WeakMap<EventTarget, Pick>();
  #clips: { box: HTMLElement; start: number; end: number }[] = [];
  #sequence: Sequence | undefined;
  #time = 0;

  constructor(
    private readonly root: HTMLElement,
    private readonly listener: {
      seek(time: number): void;
      hold(isHeld: boolean): void;
      pick(pick: Pick): void;
    },
  ) {
    root.addEventListener("pointerdown", (event) => this.#press(event));
    new ResizeObserver(() => this.show(this.#sequence)).observe(root);
  }

  show(sequence: Sequence | undefined): void {
    [this.#sequence, this.#clips] = [sequence, []];
    if (!sequence) return this.root.replaceChildren();
    let room = MOST_ITEMS;
    const tracks = sequence.tracks.filter(
      ({ type, markers }) => type !== "group" || markers.length > 0,
    );
    const lanes = tracks.slice(0, MOST_TRACKS).flatMap((track) => {
      const lane = room > 0 ? [this.#lane(track, room)] : [];
      room -= track.clips.length + track.markers.length;
      return lane;
    });
    const isCut = room < 0 || tracks.length > MOST_TRACKS;
    const note = isCut
      ? element("p", {}, "There is more than these lanes can show. It all plays.")
      : "";
    const playhead = element("div", { className: "playhead" }, this.#playhead);
    this.root.replaceChildren(
      element("div", { className: "sheet" }, this.#ruler(sequence), ...lanes, note, playhead),
    );
    this.showTime(this.#time);
  }

  showTime(time: number): void {
    this.#time = time;
    this.#playhead.style.translate = this.#share(time);
    this.#readout.value = `${time.toFixed(2)} s`;
    for (const { box, start, end } of this.#clips)
      box.classList.toggle("active", start <= time && time < end);
  }

  get #duration(): number {
    return this.#sequence?.duration || 1;
  }

  #share(time: number): string {
    return `${100 * Math.min(Math.max(time / this.#duration, 0), 1)}%`;
  }

  /** Text that starts at a time, and is cut short where the next begins. */
  #caption(className: string, text: string, time: number, next = Infinity): HTMLElement {
    const caption = element("div", { className, title: `${text}, at ${time.toFixed(2)} s` }, text);
    Object.assign(caption.style, {
      left: this.#share(time),
      maxWidth: this.#share(Math.min(next, this.#duration) - time),
    });
    return caption;
  }

  #ruler(sequence: Sequence): HTMLElement {
    const least = (this.#duration * 56) / Math.max(this.root.clientWidth - 140, 100);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const ticks = Array.from({ length: Math.ceil(this.#duration / step - 0.5) }, (_, index) =>
      this.#caption("tick", `${Number((index * step).toPrecision(6))}s`, index * step),
    );
    const labels = Object.entries(sequence.labels)
      .sort((a, b) => a[1] - b[1])
      .slice(0, MOST_TRACKS);
    const names = labels.map(([name, time], index) =>
      this.#caption("label", name, time, labels.at(index + 1)?.[1]),
    );
    return element(
      "div",
      { className: "lane ruler" },
      this.#readout,
      element("div", { className: "span" }, ...ticks, ...names),
    );
  }

  #lane(track: TrackInfo, room: number): HTMLElement {
    const clips = track.clips.slice(0, room).map(({ name, start, end, easeIn, easeOut }, clip) => {
      const box = element(
        "div",
        { className: "clip", title: `${name}, ${start.toFixed(2)} to ${end.toFixed(2)} s` },
        name,
      );
      const width = Math.min(end, this.#duration) - Math.max(start, 0);
      Object.assign(box.style, { left: this.#share(start), width: this.#share(width) });
      box.style.setProperty("--in", `${(100 * easeIn) / (width || 1)}%`);
      box.style.setProperty("--out", `${(100 * (end - start - easeOut)) / (width || 1)}%`);
      this.#picks.set(box, { track, clip });
      this.#clips.push({ box, start, end });
      return box;
    });
    const times = track.markers
      .map(({ time }) => time)
      .sort((a, b) => a - b)
      .slice(0, room);
    const markers = track.markers.slice(0, room).map(({ type, name, time }, marker) => {
      const box = this.#caption(
        `marker ${type}`,
        name,
        time,
        clips.length > 0 ? time : times.find((other) => other > time),
      );
      this.#picks.set(box, { track, marker });
      return box;
    });
    const keys =
      clips.length === 0 && track.type === "property" ? element("div", { className: "keys" }) : "";
    const title = [track.name, track.type, track.actor].filter(Boolean).join(" · ");
    const name = element(
      "button",
      { title, onclick: () => this.listener.pick({ track }) },
      track.name,
    );
    const span = element("div", { className: "span" }, keys, ...clips, ...markers);
    const lane = element("div", { className: track.muted ? "lane muted" : "lane" }, name, span);
    lane.style.setProperty("--colour", track.color);
    return lane;
  }

  #press(press: PointerEvent): void {
    const span = (press.target as Element).closest(".span");
    if (!span || press.button !== 0) return;
    const { left, width } = span.getBoundingClientRect();
    const seek = ({ clientX }: PointerEvent): void =>
      this.listener.seek(((clientX - left) / width) * this.#duration);
    const dragging = new AbortController();
    let isDrag = false;
    const move = (event: PointerEvent): void => {
      isDrag ||= Math.abs(event.clientX - press.clientX) > 4;
      if (isDrag) seek(event);
    };
    const release = (event: PointerEvent): void => {
      dragging.abort();
      this.listener.hold(false);
      // A finger that scrolls the lanes cancels the press.
      if (isDrag || event.type === "pointercancel") return;
      seek(event);
      const pick = press.target && this.#picks.get(press.target);
      if (pick) this.listener.pick(pick);
    };
    addEventListener("pointermove", move, dragging);
    for (const type of ["pointerup", "pointercancel"] as const)
      addEventListener(type, release, dragging);
    this.listener.hold(true);
  }
}
