/** What a step comes to besides poses. The keys are spelled as in `timeline eval`'s frames. */

import type { Actor } from "./actor.js";
import type { Director } from "./director.js";
import type { Data, Quaternion, Vector } from "./info.js";

/** What the active cameras see together. It looks down its −Z. */
export interface CameraView {
  /** The camera with the largest share. */
  actor: Actor;
  position: Vector;
  rotation: Quaternion;
  /** Vertical, in degrees. */
  fov: number;
  near: number;
  far: number;
  focus_distance: number;
  f_stop: number;
  /** How far to blend from the page's own camera to this view. */
  weight: number;
  /** Changes on a cut, and stays through a blend. */
  shot: number;
}

export interface Subtitle {
  /** Plain text, with its parameters filled in. It is not markup. */
  text: string;
  speaker: string | null;
  /** Its opacity. */
  weight: number;
}

/** An active clip of a `custom` track. */
export interface CustomClip {
  director: Director | undefined;
  actor: Actor | null;
  kind: string;
  track: string;
  track_data: Data;
  name: string;
  data: Data;
  local_time: number;
  duration: number;
  weight: number;
}

export interface StageEvent {
  type:
    "signal" | "wait" | "jump" | "looped" | "finished" | "stopped" | "vanished" | "enter" | "exit";
  /** Where it came from. An animator's marker has none. */
  director: Director | undefined;
  /** Its marker's or its clip's. */
  name?: string;
  payload?: Data;
  /** When it happened, on the stage's clock. */
  clock: number;
  /** When it happened, in the sequence. */
  time: number;
  lap: number;
  /** The name of the actor that it is about, such as whose footstep it is. */
  actor?: string;
  /** That actor. */
  subject: Actor | null;
  /** The clips that lead down to a marker in a nested sequence. */
  path?: string;
  /** A wait's choices. */
  choices?: string[];
  /** The choice that a jump was, and where it led. */
  choice?: string;
  to?: number;
  /** The track of a clip that is entered or left, and why it was left. */
  track?: string;
  reason?: "end" | "seek" | "jump" | "stop" | "condition";
  /** Whether a skip passed it. */
  skipped?: true;
}
