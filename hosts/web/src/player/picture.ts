import {
  Box3,
  type DirectionalLight,
  Euler,
  Group,
  MathUtils,
  NeutralToneMapping,
  NoToneMapping,
  type Object3D,
  PerspectiveCamera,
  type PointLight,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import type { Director } from "../index.js";
import { ThreeStage } from "../three/stage.js";
import { Backdrop } from "./backdrop.js";

type Lamp = PointLight | DirectionalLight;

/** How many of a scene's own lights cast shadows. */
const MOST_SHADOWS = 2;

/** A stage drawn on a canvas, with a backdrop, a view for when it has no camera, and one to drag. */
export class Picture {
  readonly renderer: WebGLRenderer;
  readonly scene = new Scene();
  hasBackdrop = true;
  /** Whether the viewer has dragged the view away from the sequence's camera. */
  isFree = false;
  stage: ThreeStage;
  readonly #cast = new Group();
  readonly #backdrop = new Backdrop(this.scene);
  /** Frames all the actors, and stands for a game's camera. */
  readonly #overview = new PerspectiveCamera(30);
  readonly #bounds = new Box3();
  readonly #orbit: OrbitControls<PerspectiveCamera>;
  #lamps: Lamp[] = [];
  #exposure = 1;
  #unit = 1;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly listener: { onOrbit(): void; onWarning(message: string): void },
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.shadowMap.enabled = true;
    this.scene.add(this.#cast);
    this.stage = this.#newStage();

    this.#orbit = new OrbitControls(new PerspectiveCamera());
    this.#orbit.addEventListener("start", () => this.isFree || this.#takeUpShot());
    this.#orbit.addEventListener("change", () => {
      const hasMoved =
        this.#orbit.object.position.distanceTo(this.stage.camera.position) > 0.03 * this.#unit;
      this.isFree ||= hasMoved;
      listener.onOrbit();
    });
  }

  set canOrbit(canOrbit: boolean) {
    if (this.#orbit.domElement) this.#orbit.disconnect();
    if (canOrbit) this.#orbit.connect(this.renderer.domElement);
    this.isFree &&= canOrbit;
  }

  /** Takes everything off the stage. */
  clear(): void {
    this.stage.dispose();
    this.stage = this.#newStage();
    this.#lamps = [];
    this.isFree = false;
  }

  resize(width: number, height: number): void {
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.#overview.aspect = this.#orbit.object.aspect = width / height;
  }

  /** Judges the scale, the exposure and the daylight once, so that none of them can flicker. */
  setUp(director: Director): void {
    const sizes = (isCharacter: boolean): number[] =>
      director.sequence.actors
        .filter(({ model, joints }) => model !== null && (joints.length > 0 || !isCharacter))
        .map(({ name }) => sizeOf(this.stage.object(director.actor(name))))
        .filter((size) => size > 0)
        .sort((a, b) => a - b);
    // Characters tell the scale best, and blocks that an author typed are in metres.
    const characters = sizes(true);
    const telling = characters.length > 0 ? characters : sizes(false);
    const usual = characters.length > 0 ? 2 : 3.2;
    this.#unit =
      10 ** Math.round(Math.log10((telling.at((telling.length - 1) / 2) ?? usual) / usual));

    this.#lamps = [];
    this.#cast.traverse((object) => "isLight" in object && this.#lamps.push(object as Lamp));
    const isSun = (lamp: Lamp): lamp is DirectionalLight => "isDirectionalLight" in lamp;
    this.#lamps.sort((a, b) => Number(isSun(b)) - Number(isSun(a)) || b.intensity - a.intensity);
    const middle = this.#bounds.setFromObject(this.#cast).getCenter(new Vector3());
    const size = this.#bounds.getSize(new Vector3()).length();
    let lux = 0;
    for (const [rank, lamp] of this.#lamps.entries()) {
      const distance = lamp.getWorldPosition(new Vector3()).distanceTo(middle);
      const spread = isSun(lamp) ? 1 : Math.max(distance, size / 4, 1e-3) ** 2;
      lux += (Math.max(...lamp.color.toArray()) * lamp.intensity) / spread;
      const reach = 15 * this.#unit;
      const box = {
        left: -reach,
        right: reach,
        bottom: -reach,
        top: reach,
        near: -4 * reach,
        far: 4 * reach,
      };
      lamp.castShadow = rank < MOST_SHADOWS;
      lamp.shadow.normalBias = 0.04 * this.#unit;
      lamp.shadow.mapSize.setScalar(isSun(lamp) ? 2048 : 512);
      Object.assign(
        lamp.shadow.camera,
        isSun(lamp) ? box : { near: 0.5 * this.#unit, far: 4 * reach },
      );
      lamp.shadow.camera.updateProjectionMatrix();
    }
    // Lights in physical units, with a sun of 100,000 lux, are stopped down as a camera would.
    this.#exposure = Math.min((1.5 * Math.PI) / lux, 1);
    // Only a scene's own lights can be brighter than white.
    this.renderer.toneMapping = this.#lamps.length > 0 ? NeutralToneMapping : NoToneMapping;
    const own = this.#lamps.some(isSun) ? "own sun" : "night";
    this.#backdrop.setUp(this.#lamps.length > 0 ? own : "usual", this.#unit);
    this.#bounds.makeEmpty();
  }

  draw(): void {
    const isOverviewSeen = (this.stage.stage.camera?.weight ?? 0) < 1;
    if (isOverviewSeen) this.#frameActors();
    if (isOverviewSeen || this.stage.camera.aspect !== this.#overview.aspect) this.stage.refresh();
    const camera = this.isFree ? this.#orbit.object : this.stage.camera;
    camera.updateProjectionMatrix();
    this.#backdrop.follow(camera, this.hasBackdrop);

    const intensities = this.#lamps.map((lamp) => lamp.intensity);
    for (const lamp of this.#lamps) lamp.intensity *= this.#exposure;
    this.renderer.render(this.scene, camera);
    this.#lamps.forEach((lamp, index) => (lamp.intensity = intensities[index]));
  }

  dispose(): void {
    this.canOrbit = false;
    this.stage.dispose();
    this.#backdrop.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  #newStage(): ThreeStage {
    const onWarning = (message: string): void => this.listener.onWarning(message);
    return new ThreeStage(this.#cast, {
      camera: this.#overview,
      renderer: this.renderer,
      onWarning,
    });
  }

  /** The bounds only grow, so that the view does not bob with each stride. */
  #frameActors(): void {
    const MARGIN = 1.15;
    for (const actor of this.#cast.children) if (actor.visible) this.#bounds.expandByObject(actor);
    const size = this.#bounds.getSize(new Vector3()).length();
    const isUsable = size > 0 && Number.isFinite(size);
    const { min, max } = isUsable
      ? this.#bounds
      : new Box3(new Vector3(-1, 0, -1), new Vector3(1, 2, 1));
    const [camera, centre] = [this.#overview, min.clone().lerp(max, 0.5)];
    camera.quaternion.setFromEuler(
      new Euler(MathUtils.degToRad(-10), MathUtils.degToRad(40), 0, "YXZ"),
    );
    const [back, spread] = [
      camera.quaternion.clone().invert(),
      Math.tan(MathUtils.degToRad(camera.fov / 2)),
    ];
    let distance = 0;
    for (let corner = 0; corner < 8; corner++) {
      const pick = (bit: number): Vector3 => (corner & bit ? max : min);
      const { x, y, z } = new Vector3(pick(1).x, pick(2).y, pick(4).z)
        .sub(centre)
        .applyQuaternion(back);
      distance = Math.max(
        distance,
        z + (Math.max(Math.abs(x) / camera.aspect, Math.abs(y)) * MARGIN) / spread,
      );
    }
    camera.position.set(0, 0, distance).applyQuaternion(camera.quaternion).add(centre);
    [camera.near, camera.far] = [distance / 100, distance * 200];
  }

  /** Starts the free view where the sequence's is, turning about the actor nearest its line of sight. */
  #takeUpShot(): void {
    const { camera } = this.stage;
    const ahead = camera.getWorldDirection(new Vector3());
    const offsets = this.#cast.children
      .filter((actor) => actor.visible)
      .map((actor) => actor.position.clone().sub(camera.position))
      .filter((offset) => offset.dot(ahead) > 0.5 * this.#unit)
      .sort((a, b) => a.angleTo(ahead) - b.angleTo(ahead));
    this.#orbit.object.copy(camera, false);
    this.#orbit.target
      .copy(camera.position)
      .addScaledVector(ahead, offsets.at(0)?.dot(ahead) ?? 5 * this.#unit);
  }
}

function sizeOf(object: Object3D | undefined): number {
  object?.updateMatrixWorld();
  return object ? new Box3().setFromObject(object).getSize(new Vector3()).length() : 0;
}
