/** The scenes that the playground comes with, and what its guide says of each. */

import { starter } from "timeline-web";

import page from "../../../../docs/tutorial.md?raw";
import { followTutorial } from "./tutorial.js";

/** An edit that the guide offers to make, and to take back. */
export interface Suggestion {
  label: string;
  from: string;
  to: string;
  /** Where to put the playhead, so that the edit is seen. */
  at?: string;
}

export interface Scene {
  id: string;
  group: "Samples" | "Tutorial" | "Yours";
  /** Its name in the list. */
  name: string;
  /** The path of its sequence. */
  main: string;
  /** That file's text, unless it is a sample or a file that was dropped. */
  text?: string;
  /** The text of the step before, whose lines are not marked as new. */
  previous?: string;
  step?: string;
  title: string;
  guide: string;
  suggestions: Suggestion[];
  next?: { id: string; label: string };
}

const FIXTURES = "../../../../fixtures/";
const urls = import.meta.glob<string>(
  ["../../../../fixtures/{*.yaml,film/*.yaml,nested/*.yaml,scripts/*,assets/**}"],
  { query: "?url", import: "default", eager: true },
);

/** The URL of each sample file, by its path. */
export const SAMPLES = new Map(
  Object.entries(urls).map(([path, url]) => [path.slice(FIXTURES.length), url]),
);

type Words = Pick<Scene, "title" | "guide" | "suggestions">;

const SAMPLE_SCENES: (Words & { id: string; name: string })[] = [
  {
    id: "gate",
    name: "The gate",
    title: "This cutscene is the text below",
    guide:
      "Change anything, and it shows at once. Drag the picture to look around, click a clip to find its line, or drop in a model of your own.",
    suggestions: [
      { label: "Change a line", from: '"Am I late?"', to: '"Open up, I bring pizza!"', at: "hail" },
      { label: "Go wide", from: "fov: 27,", to: "fov: 60,", at: "1" },
      {
        label: "Paint the doors",
        from: "[0.56, 0.34, 0.17]",
        to: "[0.1, 0.45, 0.85]",
        at: "open - 0.5",
      },
    ],
  },
  {
    id: "dialogue",
    name: "A dialogue, with a choice",
    title: "Voices, a choice and two languages",
    guide:
      "Cuts, subtitles and gestures follow the lengths of the recordings. Pick French in the player, and watch the lanes move.",
    suggestions: [{ label: "Add a pause", from: "start: 1.2\n", to: "start: 3.2\n", at: "0" }],
  },
  {
    id: "door",
    name: "A door, from gameplay",
    title: "From gameplay, and back",
    guide:
      "The sequence takes the player from their animator, opens a door by IK, and hands them back with no pop.",
    suggestions: [],
  },
  {
    id: "film",
    name: "A film of nested shots",
    title: "Sequences inside a sequence",
    guide:
      "Each shot is a file of its own, which a `control` clip trims, slows or plays again. The tabs have them all.",
    suggestions: [],
  },
  {
    id: "demo",
    name: "A bit of everything",
    title: "A bit of everything",
    guide:
      "Cross-fades, layers, sound and signals in a few lines. Type a key's first letters to complete it, or point at one to read what it does.",
    suggestions: [],
  },
];

const STEPS: Words[] = [
  {
    title: "Play a sequence",
    guide:
      "`actors` are what is on the stage, and `tracks` say what happens when. A clip lasts a while, and a marker is an instant. `labels` name times.",
    suggestions: [
      { label: "Hop higher", from: "[0, 1.5, 0]", to: "[0, 2.5, 0]", at: "0" },
      { label: "Move the cue", from: "{ cue: 2 }", to: "{ cue: 1 }" },
    ],
  },
  {
    title: "Open a door",
    guide:
      "The marked lines are new. A node with a `scale` is drawn as a block. The slide starts at `swing.end`, so it follows when the swing changes.",
    suggestions: [
      {
        label: "Slow the swing",
        from: "cue + 1, post: hold",
        to: "cue + 1, speed: 0.5, post: hold",
        at: "swing.start",
      },
    ],
  },
  {
    title: "Cut to another camera",
    guide:
      "A clip with no `start` begins where the one before it ends, which makes a cut. Overlap the two to blend instead.",
    suggestions: [
      {
        label: "Blend",
        from: "chase, end: end",
        to: "chase, start: cue, end: end",
        at: "cue - 0.5",
      },
      { label: "Misspell a name", from: "{ actor: chase,", to: "{ actor: chaze," },
    ],
  },
  {
    title: "Let the player choose",
    guide:
      "The playhead stops on a `wait` until the game picks one of its `choices`, each of which leads to a time. Here, you are the game.",
    suggestions: [
      {
        label: "Add a timeout",
        from: "default: open }",
        to: "default: open, timeout: 2 }",
        at: "cue",
      },
    ],
  },
  {
    title: "Blend a value",
    guide:
      "A clip that eases blends with whatever lies beneath it. Pause, and drag across the `welcome` lane to watch the door turn green.",
    suggestions: [
      {
        label: "Make it red",
        from: "[0.2, 0.9, 0.25]",
        to: "[0.95, 0.15, 0.15]",
        at: "swing.start",
      },
    ],
  },
  {
    title: "Guard it, and bring your own model",
    guide:
      "Download this, and `timeline test intro.yaml --update` stores a snapshot of every frame for CI. Or drop a glTF or VRM character here, and get a scene around it.",
    suggestions: [],
  },
];

export async function builtInScenes(): Promise<Scene[]> {
  const texts = followTutorial(page, await starter("intro"));
  const samples = SAMPLE_SCENES.map((words, index): Scene => {
    const next = index === 0 ? { id: "step-1", label: "Start the tutorial" } : undefined;
    return { ...words, group: "Samples", main: `${words.id}.yaml`, next };
  });
  const steps = STEPS.map((words, index): Scene => {
    const isLast = index === STEPS.length - 1;
    return {
      ...words,
      id: `step-${index + 1}`,
      group: "Tutorial",
      name: `${index + 1}. ${words.title}`,
      step: `${index + 1} of ${STEPS.length}`,
      main: "intro.yaml",
      // The manual's sixth section breaks the sequence, to show a test failing.
      text: texts[isLast ? index - 1 : index],
      previous: index === 0 || isLast ? undefined : texts[index - 1],
      next: isLast
        ? { id: "dialogue", label: "See a dialogue" }
        : { id: `step-${index + 2}`, label: "Next" },
    };
  });
  return [...samples, ...steps];
}

/** A scene for a sequence that was dropped, or that was written around a dropped model. */
export function ownScene(path: string): Scene {
  return {
    id: `yours/${path}`,
    group: "Yours",
    name: path,
    main: path,
    title: "Your scene",
    guide:
      "Type `animation:` in a clip to list a model's animations. Drop a sound to add it at the playhead. Your files stay in this browser.",
    suggestions: [],
  };
}
