import { type Diagnostic, LoadError, messageOf, type Sequence } from "timeline-web";
import type { TimelinePlayer } from "timeline-web/player";

import { completion } from "./completion.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { Lanes } from "./lanes.js";
import { addSound, locate, type Pick } from "./outline.js";
import * as panels from "./panels.js";
import { isSequence, type Project } from "./project.js";
import type { Suggestion } from "./scenes.js";
import type { Schema } from "./schema.js";

/** Milliseconds after a key that the sequence is loaded again. */
const TYPING_PAUSE = 100;

/** Keeps the editor, the player, the lanes and the problems in step with one project at a time. */
export class Workbench {
  readonly #player = byId<TimelinePlayer>("player");
  readonly #editor: Editor;
  readonly #lanes: Lanes;
  #project: Project | undefined;
  /** The last version that had no errors. */
  #sequence: Sequence | undefined;
  #diagnostics: readonly Diagnostic[] = [];
  #loading = new AbortController();
  #timer: number | undefined;
  #showSuggestions: (text: string) => void = () => {};

  constructor(schema: Schema) {
    const player = this.#player;
    const names = completion(schema, () => ({
      sequence: this.#sequence,
      files: this.#project?.available.map((path) => relative(this.#editor.path, path)) ?? [],
    }));
    this.#editor = new Editor(byId("editor"), names, (path, text) => {
      this.#project?.edit(path, text);
      byId("reset").hidden = false;
      if (path === this.#project?.scene.main) this.#showSuggestions(text);
      this.#loading.abort();
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => void this.reload(), TYPING_PAUSE);
    });
    let wasPlaying = false;
    this.#lanes = new Lanes(byId("lanes"), {
      seek: (time) => (player.currentTime = time),
      hold: (isHeld) => {
        if (isHeld) wasPlaying = !player.paused;
        if (isHeld) player.pause();
        else if (wasPlaying && !player.ended) player.play();
      },
      pick: (pick) => void this.#reveal(pick),
    });
    player.addEventListener("timeupdate", ({ detail }) => this.#lanes.showTime(detail));
    player.addEventListener("stageevent", ({ detail }) => panels.showEvent(detail));
    // A crash of the engine takes the last good version with it.
    player.addEventListener("loaderror", () => {
      this.#lanes.show((this.#sequence = undefined));
      this.#showDiagnostics(this.#diagnostics);
    });
    player.addEventListener("localechange", () => void this.reload());
    player.addEventListener("warning", (event) => {
      event.preventDefault();
      this.#showDiagnostics([...this.#diagnostics, this.#remark("warning", event.detail)]);
    });
  }

  get project(): Project | undefined {
    return this.#project;
  }

  async open(project: Project): Promise<void> {
    const { scene } = project;
    this.#loading.abort();
    this.#project?.loader.dispose();
    this.#project = undefined;
    this.#player.removeAttribute("locale");
    this.#player.clear();
    this.#sequence?.dispose();
    [this.#project, this.#sequence, this.#diagnostics] = [project, undefined, []];
    this.#lanes.show(undefined);
    this.#editor.close();
    byId("reset").hidden = !project.isEdited;
    this.#showSuggestions = panels.showGuide(scene, (suggestion) => void this.#suggest(suggestion));
    await this.#openFile(scene.main);
    if (this.#project !== project) return;
    this.#showSuggestions(this.#editor.text);
    if (scene.previous !== undefined) this.#editor.revealNew(scene.previous);
    if (!matchMedia("(prefers-reduced-motion)").matches) this.#player.play();
    await this.reload();
  }

  /** Loads the project as it stands. A version with errors leaves the last good one playing. */
  async reload(): Promise<void> {
    const project = this.#project;
    if (!project) return;
    clearTimeout(this.#timer);
    this.#loading.abort();
    const { signal } = (this.#loading = new AbortController());
    let sequence: Sequence | undefined;
    try {
      const locale = this.#player.getAttribute("locale") ?? undefined;
      sequence = await project.loader.load(project.scene.main, { locale, signal });
      this.#diagnostics = sequence.warnings;
      await this.#player.show(sequence, { reload: true });
    } catch (error) {
      const diagnostics =
        error instanceof LoadError ? error.diagnostics : [this.#remark("error", messageOf(error))];
      if (!signal.aborted) this.#diagnostics = diagnostics;
    }
    if (sequence && sequence === this.#player.director?.sequence) {
      this.#sequence?.dispose();
      this.#lanes.show((this.#sequence = sequence));
      this.#lanes.showTime(this.#player.currentTime);
    } else {
      sequence?.dispose();
    }
    if (!signal.aborted) this.#showDiagnostics(this.#diagnostics);
  }

  /** Adds a track that plays a sound from the playhead. */
  async addSound(path: string): Promise<void> {
    await this.#openMain();
    const time = this.#player.ended ? 0 : Math.floor(this.#player.currentTime * 10) / 10;
    this.#editor.change(addSound(this.#editor.text, relative(this.#editor.path, path), time));
    await this.reload();
    this.#player.currentTime = time;
  }

  async #openMain(): Promise<void> {
    panels.showPane("code");
    if (this.#project) await this.#openFile(this.#project.scene.main);
  }

  async #openFile(path: string): Promise<void> {
    const project = this.#project;
    if (!project || path === this.#editor.path) return;
    const text = await project.text(path);
    if (project !== this.#project) return;
    this.#editor.open(path, text);
    this.#showDiagnostics(this.#diagnostics);
  }

  async #suggest({ from, to, at }: Suggestion): Promise<void> {
    await this.#openMain();
    const { text } = this.#editor;
    const [old, insert] = text.includes(to) ? [to, from] : [from, to];
    this.#editor.change({ from: text.indexOf(old), to: text.indexOf(old) + old.length, insert });
    await this.reload();
    try {
      if (at && this.#sequence) this.#player.currentTime = this.#sequence.time(at);
    } catch {
      // The label has been edited away, so the playhead stays.
    }
  }

  async #reveal(pick: Pick): Promise<void> {
    await this.#openMain();
    const span = locate(this.#editor.text, this.#sequence?.tracks ?? [], pick);
    if (span) this.#editor.reveal(span);
  }

  #remark(severity: Diagnostic["severity"], message: string): Diagnostic {
    return {
      severity,
      message,
      file: "",
      path: "",
      line: null,
      column: null,
      length: null,
      hint: null,
    };
  }

  #showDiagnostics(diagnostics: readonly Diagnostic[]): void {
    if (!this.#project) return;
    const { scene, asked } = this.#project;
    this.#diagnostics = diagnostics;
    this.#editor.showDiagnostics(diagnostics);
    const paths = [...asked]
      .filter(([path, exists]) => exists && isSequence(path))
      .map(([path]) => path);
    const tabs = [...new Set([scene.main, ...paths.sort()])];
    panels.showTabs(tabs, this.#editor.path, (path) => void this.#openFile(path));
    panels.showProblems(diagnostics, scene.main, (diagnostic) => {
      if (!tabs.includes(diagnostic.file)) return;
      void this.#openFile(diagnostic.file).then(() => this.#editor.revealDiagnostic(diagnostic));
    });
    const stale = byId("stale");
    stale.hidden = !diagnostics.some(({ severity }) => severity === "error");
    stale.textContent = this.#sequence
      ? "Playing the last version without errors"
      : "Mend the errors to play this";
  }
}

/** How the file at `from` names the one at `to`. */
function relative(from: string, to: string): string {
  const [folders, parts] = [from.split("/").slice(0, -1), to.split("/")];
  while (folders.length > 0 && folders[0] === parts[0])
    [folders, parts].forEach((list) => list.shift());
  return [...folders.map(() => ".."), ...parts].join("/");
}
