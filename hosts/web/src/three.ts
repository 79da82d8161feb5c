export { ThreeStage } from "./three/stage.js";
export type { ThreePlayOptions, ThreeStageOptions } from "./three/stage.js";
