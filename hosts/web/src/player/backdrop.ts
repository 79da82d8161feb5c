/** The sky, the ground and the daylight, in the colours of `timeline render`. */

import {
  BackSide,
  BoxGeometry,
  Color,
  DataTexture,
  DataUtils,
  DirectionalLight,
  EquirectangularReflectionMapping,
  Group,
  HalfFloatType,
  LinearFilter,
  Mesh,
  MeshStandardMaterial,
  type PerspectiveCamera,
  RGBAFormat,
  RingGeometry,
  type Scene,
  ShaderMaterial,
} from "three";
import { SunLight } from "three/addons/lights/SunLight.js";

import { free } from "../three/models.js";

const HORIZON = "vec3(0.80, 0.82, 0.84)";
const NIGHT = new Color(0.05, 0.06, 0.11);
const [SKYLIGHT, GROUND_LIGHT] = [new Color(0.34, 0.4, 0.52), new Color(0.25, 0.22, 0.19)];
/** A light at the eye, which gives form to what lies in shadow. */
const FILL = 0.2 * Math.PI;

/** What lights a scene: the usual sun, or its own lights with or without a sun among them. */
export type Daylight = "usual" | "own sun" | "night";

export class Backdrop extends Group {
  readonly #uniforms = { tint: { value: new Color() }, square: { value: 1 }, haze: { value: 45 } };
  readonly #sky = new Mesh(new BoxGeometry(), this.#skyMaterial());
  readonly #ground = new Mesh(disc(), this.#groundMaterial());
  readonly #sun = new SunLight(new Color(0.92, 0.83, 0.68), Math.PI);
  readonly #fill = new DirectionalLight();
  readonly #surroundings = surroundings();

  constructor(private readonly scene: Scene) {
    super();
    // Both are drawn first and write no depth, so they hide nothing.
    Object.assign(this.#sky, { renderOrder: -2, frustumCulled: false });
    Object.assign(this.#ground, { renderOrder: -1, frustumCulled: false, receiveShadow: true });
    this.#sun.position.set(0.42, 0.72, 0.552);
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.set(2048, 2048);
    this.#sun.shadow.radius = 2;
    scene.add(this.add(this.#sky, this.#ground, this.#sun, this.#fill, this.#fill.target));
    scene.environment = this.#surroundings;
  }

  /** `unit` is about a metre, since not every model is in metres. */
  setUp(daylight: Daylight, unit: number): void {
    const share = { usual: 1, "own sun": 0.7, night: 0.3 }[daylight];
    this.#sun.visible = daylight === "usual";
    this.#sun.shadow.camera.far = 40 * unit;
    this.#sun.shadow.normalBias = 0.025 * unit;
    this.#fill.intensity = FILL * share;
    this.scene.environmentIntensity = share;
    this.#uniforms.tint.value.set(daylight === "night" ? NIGHT : 0xffffff);
    this.#uniforms.square.value = unit;
  }

  follow({ position, quaternion, far }: PerspectiveCamera, isShown: boolean): void {
    const haze = 45 * Math.max(this.#uniforms.square.value, position.y / 3);
    this.#uniforms.haze.value = haze;
    this.#sky.visible = this.#ground.visible = isShown;
    this.#ground.position.set(position.x, 0, position.z);
    this.#ground.scale.setScalar(Math.min(far, 20 * haze));
    this.#fill.position.set(0, 0, 1).applyQuaternion(quaternion);
  }

  override dispose(): void {
    this.traverse(free);
    this.#sun.dispose();
    this.#surroundings.dispose();
  }

  #skyMaterial(): ShaderMaterial {
    return new ShaderMaterial({
      uniforms: this.#uniforms,
      side: BackSide,
      depthWrite: false,
      vertexShader: `
        varying vec3 sight;
        void main() {
          sight = position;
          gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0);
          gl_Position.z = 0.0;
        }`,
      fragmentShader: `
        uniform vec3 tint;
        varying vec3 sight;
        void main() {
          float height = max(normalize(sight).y, 0.0);
          gl_FragColor = vec4(tint * mix(${HORIZON}, vec3(0.16, 0.40, 0.82), height / (height + 0.16)), 1.0);
          #include <tonemapping_fragment>
          #include <colorspace_fragment>
        }`,
    });
  }

  #groundMaterial(): MeshStandardMaterial {
    const material = new MeshStandardMaterial({
      color: new Color(0.56, 0.5, 0.41),
      depthWrite: false,
    });
    material.onBeforeCompile = (shader): void => {
      Object.assign(shader.uniforms, this.#uniforms);
      shader.vertexShader = `varying vec3 place;\n${shader.vertexShader}`.replace(
        "#include <begin_vertex>",
        "$&\nplace = (modelMatrix * vec4(position, 1.0)).xyz;",
      );
      shader.fragmentShader =
        `uniform vec3 tint; uniform float square, haze; varying vec3 place;\n${shader.fragmentShader}`
          .replace(
            "#include <color_fragment>",
            `$&
          vec2 width = fwidth(place.xz) / square + 1e-6;
          vec2 fromEdge = abs(fract(place.xz * 0.5 / square + 0.25) - 0.5) * 2.0 - 0.5;
          vec2 stripes = clamp(2.0 * fromEdge / width, -1.0, 1.0) * saturate(1.0 - width);
          diffuseColor.rgb *= 1.0 + 0.06 * stripes.x * stripes.y;`,
          )
          .replace(
            "#include <opaque_fragment>",
            `float reach = length(vViewPosition) / haze;
          outgoingLight = mix(tint * ${HORIZON}, outgoingLight, 1.0 / (1.0 + reach * reach));
          $&`,
          );
    };
    return material;
  }
}

/** A level disc of radius 1, in rings that widen outward: a vast triangle is drawn wrongly near the eye. */
function disc(): RingGeometry {
  const rings = new RingGeometry(0, 1, 12, 12).rotateX(-Math.PI / 2);
  const { position } = rings.attributes;
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [x, z] = [position.getX(vertex), position.getZ(vertex)];
    const shrink = Math.hypot(x, z) ** 3;
    position.setXYZ(vertex, x * shrink, 0, z * shrink);
  }
  return rings;
}

/** The light from all around, which metals mirror: the sky's above and the ground's below. */
function surroundings(): DataTexture {
  const [width, height] = [64, 32];
  const pixels = Array.from({ length: width * height }, (_, index) => {
    const rise = -Math.cos((Math.PI * (Math.floor(index / width) + 0.5)) / height);
    const share = Math.min(Math.max(0.5 + 1.5 * rise, 0), 1);
    return [...GROUND_LIGHT.clone().lerp(SKYLIGHT, share).toArray(), 1];
  });
  const halves = Uint16Array.from(pixels.flat(), (value) => DataUtils.toHalfFloat(value));
  return Object.assign(new DataTexture(halves, width, height, RGBAFormat, HalfFloatType), {
    mapping: EquirectangularReflectionMapping,
    magFilter: LinearFilter,
    minFilter: LinearFilter,
    needsUpdate: true,
  });
}
