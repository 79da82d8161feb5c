//! Unity's numbers for its classes.

pub const GAME_OBJECT: u32 = 1;
pub const TRANSFORM: u32 = 4;
pub const CAMERA: u32 = 20;
pub const MATERIAL: u32 = 21;
pub const MESH_RENDERER: u32 = 23;
pub const MESH_FILTER: u32 = 33;
pub const MESH: u32 = 43;
pub const ANIMATION_CLIP: u32 = 74;
pub const ANIMATOR: u32 = 95;
pub const SCRIPT: u32 = 114;
pub const SKINNED_RENDERER: u32 = 137;
#[cfg(feature = "meshes")]
pub const LOD_GROUP: u32 = 205;
pub const SPRITE_RENDERER: u32 = 212;
pub const RECT_TRANSFORM: u32 = 224;
pub const DIRECTOR: u32 = 320;
pub const PREFAB_INSTANCE: u32 = 1001;

/// Those that are seen in Unity, and that are not imported.
pub const UNSEEN: [(u32, &str); 6] = [
    (108, "lights"),
    (198, "particle systems"),
    (SPRITE_RENDERER, "sprites"),
    (218, "terrain"),
    (223, "canvases"),
    (73_398_921, "visual effects"),
];
