import "timeline-web/player";

import { LoadError, messageOf, schema, starterAround } from "timeline-web";

import { MODEL, SOUND } from "./completion.js";
import { byId, element, toast } from "./dom.js";
import { listenForFiles } from "./intake.js";
import { showPane, showSaved, showScenes } from "./panels.js";
import { isNamesake, isSequence, nameOf, Project } from "./project.js";
import { builtInScenes, ownScene, type Scene } from "./scenes.js";
import { Store } from "./store.js";
import { Workbench } from "./workbench.js";

function complain(error: unknown): void {
  const [first] = error instanceof LoadError ? error.diagnostics : [];
  toast(first ? [first.message, first.hint].filter(Boolean).join("\n") : messageOf(error));
}

async function start(): Promise<void> {
  const [builtIn, format, store] = await Promise.all([
    builtInScenes(),
    schema(),
    Store.open(showSaved),
  ]);
  const workbench = new Workbench(format);
  const scenes = (): Scene[] => [
    ...builtIn,
    ...[...store.files.keys()].filter(isSequence).sort().map(ownScene),
  ];
  const addressOf = ({ id }: Scene): string =>
    `#${id.split("/").map(encodeURIComponent).join("/")}`;

  /** The address names the scene, so that a reload and the browser's Back both work. */
  const open = async (
    scene = scenes().find((it) => addressOf(it) === location.hash) ?? builtIn[0],
  ): Promise<void> => {
    if (location.hash !== addressOf(scene) && workbench.project)
      history.pushState(null, "", addressOf(scene));
    showScenes(scenes(), scene);
    await workbench.open(new Project(scene, store));
  };

  const take = async (files: Map<string, Blob>): Promise<void> => {
    const [paths, project] = [[...files.keys()], workbench.project];
    const isNamed = (path: string): boolean =>
      [...(project?.asked ?? [])].some(
        ([asked, exists]) =>
          asked === path || (isNamesake(asked, path) && (!exists || store.files.has(path))),
      );
    const fresh = paths.filter(
      (path) => !isNamed(path) || (isSequence(path) && path === project?.scene.main),
    );
    const sequences = fresh.filter(isSequence);
    const edited = sequences.filter((path) => store.edits(ownScene(path).id).size > 0);
    if (
      edited.length > 0 &&
      !confirm(`Replace ${edited.join(", ")}, and lose the edits made here?`)
    )
      return;
    await Promise.all([
      store.add(files),
      ...edited.map((path) => store.discardEdits(ownScene(path).id)),
    ]);

    const models = fresh.filter((path) => MODEL.test(path));
    const model = models.find((path) => /\.(glb|gltf|vrm)$/i.test(path)) ?? models.at(0);
    if (sequences.length > 0) return open(ownScene(await outermost(sequences, files)));
    if (model !== undefined) {
      const path = nameOf(model).replace(/\.\w+$/, ".yaml");
      const { source } = new Project(ownScene(path), store);
      // A model that is dropped again keeps the scene that it has.
      if (!store.files.has(path))
        await store.add(new Map([[path, new Blob([await starterAround(model, source)])]]));
      await open(ownScene(path));
    } else {
      project?.loader.forget();
      await workbench.reload();
    }
    const sounds = fresh.filter((path) => SOUND.test(path));
    for (const sound of sounds.slice(0, 8)) await workbench.addSound(sound);
    const isUnused = fresh.length === paths.length && model === undefined && sounds.length === 0;
    if (isUnused)
      toast(
        "Nothing here uses that. Models can be glTF, GLB, VRM or BVH, and sounds WAV, MP3, Ogg, FLAC or M4A.",
      );
  };

  listenForFiles((files) => void files.then(take).catch(complain));
  addEventListener("hashchange", () => void open().catch(complain));
  byId("scenes").addEventListener("change", () => {
    open(scenes().find(({ id }) => id === byId<HTMLSelectElement>("scenes").value)).catch(complain);
  });
  byId("panes").addEventListener("click", ({ target }) =>
    showPane((target as HTMLElement).dataset.pane ?? "code"),
  );
  byId("reset").addEventListener("click", () => {
    const scene = workbench.project?.scene;
    if (!scene || !confirm("Throw away your edits to this scene?")) return;
    store
      .discardEdits(scene.id)
      .then(() => open(scene))
      .catch(complain);
  });
  byId("guide").addEventListener("click", ({ target }) => {
    if ((target as Element).id !== "remove") return;
    if (!confirm("Remove every file that you have added, and their scenes, from this browser?"))
      return;
    const own = scenes().filter(({ group }) => group === "Yours");
    Promise.all([store.removeFiles(), ...own.map(({ id }) => store.discardEdits(id))])
      .then(() => open(builtIn[0]))
      .catch(complain);
  });
  byId("download").addEventListener(
    "click",
    () => void download(workbench.project).catch(complain),
  );
  await open();
}

/** Of some sequences, the largest that none of the others names. */
async function outermost(paths: string[], files: Map<string, Blob>): Promise<string> {
  const texts = await Promise.all(paths.map(async (path) => (await files.get(path)?.text()) ?? ""));
  const isInner = (path: string): boolean =>
    texts.some((text, index) => paths[index] !== path && text.includes(nameOf(path)));
  const size = (path: string): number => files.get(path)?.size ?? 0;
  return paths.toSorted((a, b) => Number(isInner(a)) - Number(isInner(b)) || size(b) - size(a))[0];
}

async function download(project: Project | undefined): Promise<void> {
  if (!project) return;
  const href = URL.createObjectURL(await project.archive());
  element("a", { href, download: nameOf(project.scene.main).replace(/\.\w+$/, ".zip") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

start().catch(complain);
