/** What a sequence holds. Times are in seconds. */

export type Vector = [x: number, y: number, z: number];
export type Quaternion = [x: number, y: number, z: number, w: number];
export type Parameter = number | boolean | string;
export type PropertyValue = Parameter | number[];
export type Wrap = "hold" | "loop" | "none";
export type Data = null | Parameter | Data[] | { [key: string]: Data };

export interface NodeInfo {
  name: string;
  /** The index of its parent. */
  parent: number | null;
  /** Its position, rotation and scale at rest, in its parent's frame. */
  rest: number[];
  /** The names of its morph targets. */
  morphs: string[];
}

export interface ActorInfo {
  name: string;
  /** The path of its model, for `Sequence.read`. */
  model: string | null;
  /** The names of its model's animations. */
  animations: string[];
  nodes: NodeInfo[];
  /** The nodes that bend its model's skins. */
  joints: number[];
  /** The names of the nodes that it does not show. */
  hidden: string[];
  /** Its position, rotation and scale when nothing moves it. */
  placement: number[];
  properties: string[];
  light: "point" | "spot" | "directional" | null;
  camera: boolean;
  external: boolean;
  private: boolean;
  retarget: boolean;
  /** From a node's name in animations to its name in this actor. */
  nodeMap: Record<string, string>;
  /** From a humanoid role to the node that has it, where the sequence says. */
  roles: Record<string, string>;
}

export interface TrackInfo {
  name: string;
  type: string;
  actor: string | null;
  /** Its type's colour in lanes, for CSS. */
  color: string;
  muted: boolean;
  clips: { name: string; start: number; end: number; easeIn: number; easeOut: number }[];
  markers: { type: "signal" | "wait" | "jump"; name: string; time: number }[];
}
