//! Writes Unity's scenes, prefabs and timelines with only the fields that matter, and imports them.

use std::path::Path;

use timeline_tracks::files::import::Importer;
use timeline_tracks::glam::Vec3;
use timeline_tracks::stage::{Frame, Run};
use timeline_tracks::tracks::animation::Model;
use timeline_tracks::{Sequence, Time};

pub const ANIMATION: &str = "d21dcc2386d650c4597f3633c75a1f98";
pub const ACTIVATION: &str = "21bf7f712d84d26478ebe6a299f21738";
pub const CINEMACHINE: &str = "05acc715f855ced458d76ee6f8ac6c61";
pub const CONTROL: &str = "15e0374501f39d54eb30235764636e0e";
pub const GROUP: &str = "d0fc6f5187a81dc47999eefade6f0935";
/// The ids that Unity gives the root of any model: its game object, its transform and its animator.
pub const MODEL_ROOT: [i64; 3] = [919132149155446097, -8679921383154817045, 5866666021909216657];
pub const QUARTER_TURN: &str = "m_LocalRotation: {x: 0, y: 0.70710678, z: 0, w: 0.70710678}";

/// An object, from its fields on one line each.
pub fn object(class: u32, id: impl std::fmt::Display, fields: &[&str]) -> String {
    format!("--- !u!{class} &{id}\nObject:\n  {}\n", fields.join("\n  "))
}

pub fn script(id: i64, guid: &str, fields: &[&str]) -> String {
    object(
        114,
        id,
        &[&[&*format!("m_Script: {{fileID: 11500000, guid: {guid}}}")], fields].concat(),
    )
}

/// A game object, and its transform, whose id is the next.
pub fn thing(id: i64, name: &str, parent: i64, transform: &[&str]) -> String {
    let links = [
        format!("m_GameObject: {{fileID: {id}}}"),
        format!("m_Father: {{fileID: {}}}", parent + 1),
    ];
    object(1, id, &[&format!("m_Name: {name}")])
        + &object(4, id + 1, &[&[&*links[0], &links[1]], transform].concat())
}

pub fn at(x: f32, y: f32, z: f32) -> String {
    format!("m_LocalPosition: {{x: {x}, y: {y}, z: {z}}}")
}

/// Gives a game object a cube, with the ids after its transform's.
pub fn cube(id: i64, material: &str) -> String {
    let owner = format!("m_GameObject: {{fileID: {id}}}");
    object(33, id + 2, &[&owner, "m_Mesh: {fileID: 10202, guid: 0000000000000000e000000000000000}"])
        + &object(
            23,
            id + 3,
            &[&owner, &format!("m_Materials: [{{fileID: 2100000, guid: {material}}}]")],
        )
}

/// `changes` are each a target, a property and a value, which is a reference if it begins with `&`.
pub fn instance(id: i64, guid: &str, changes: &[(i64, &str, &str)]) -> String {
    let change = |(target, path, value): &(i64, &str, &str)| {
        let value = value
            .strip_prefix('&')
            .map_or(format!("value: {value}"), |id| format!("objectReference: {{fileID: {id}}}"));
        format!("{{target: {{fileID: {target}, guid: {guid}}}, propertyPath: '{path}', {value}}}")
    };
    let changes = changes.iter().map(change).collect::<Vec<_>>().join(", ");
    object(
        1001,
        id,
        &[
            &format!("m_Modification: {{m_Modifications: [{changes}]}}"),
            &format!("m_SourcePrefab: {{fileID: 100100000, guid: {guid}}}"),
        ],
    )
}

pub fn stub(class: u32, id: i64, instance: i64, source: i64) -> String {
    let fields = [
        format!("m_CorrespondingSourceObject: {{fileID: {source}}}"),
        format!("m_PrefabInstance: {{fileID: {instance}}}"),
    ];
    object(class, format!("{id} stripped"), &[&fields[0], &fields[1]])
}

/// Binds each track to an object, and exposes each object under its own id, after an `e`.
pub fn director(bindings: &[(i64, i64)], exposed: &[i64]) -> String {
    let bindings = bindings.iter().map(|(track, to)| {
        format!("{{key: {{fileID: {track}, guid: timeline}}, value: {{fileID: {to}}}}}")
    });
    let exposed = exposed.iter().map(|id| format!("{{e{id}: {{fileID: {id}}}}}"));
    let lists = [
        format!("m_SceneBindings: [{}]", bindings.collect::<Vec<_>>().join(", ")),
        format!(
            "m_ExposedReferences: {{m_References: [{}]}}",
            exposed.collect::<Vec<_>>().join(", ")
        ),
    ];
    object(320, 999, &["m_PlayableAsset: {fileID: 11400000, guid: timeline}", &lists[0], &lists[1]])
}

/// A track, and for each clip its start, its duration and the fields of its asset.
pub fn track(id: i64, guid: &str, fields: &[&str], clips: &[(f32, f32, &[&str])]) -> String {
    let numbered = || clips.iter().zip(id * 100..);
    let stored = numbered().map(|((start, length, _), asset)| {
        format!("{{m_Version: 1, m_Start: {start}, m_Duration: {length}, m_Asset: {{fileID: {asset}}}, m_DisplayName: c{asset}}}")
    });
    let stored = format!("m_Clips: [{}]", stored.collect::<Vec<_>>().join(", "));
    let own = script(
        id,
        guid,
        &[&[&*format!("m_Name: t{id}"), "m_Version: 3", &stored], fields].concat(),
    );
    numbered().fold(own, |all, (clip, asset)| all + &script(asset, "clip", clip.2))
}

/// A clip of 1 s with one straight curve on the root.
pub fn recorded(id: i64, list: &str, from: [f32; 3], to: [f32; 3]) -> String {
    let vector = |[x, y, z]: [f32; 3]| format!("{{x: {x}, y: {y}, z: {z}}}");
    let slope = vector([0, 1, 2].map(|axis| to[axis] - from[axis]));
    let key = |time, value| {
        format!("{{time: {time}, value: {}, inSlope: {slope}, outSlope: {slope}}}", vector(value))
    };
    let curves =
        format!("{list}: [{{path: '', curve: {{m_Curve: [{}, {}]}}}}]", key(0, from), key(1, to));
    object(74, id, &["m_Name: Recorded", &curves, "m_AnimationClipSettings: {m_StopTime: 1}"])
}

pub struct Project {
    folder: tempfile::TempDir,
}

pub struct Outcome {
    pub sequence: Sequence,
    pub text: String,
    pub notes: Vec<String>,
    pub _folder: tempfile::TempDir,
}

impl Project {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap() }
    }

    /// The file's GUID is its name without its extension.
    pub fn with(self, name: &str, contents: impl AsRef<[u8]>, settings: &str) -> Self {
        let (path, guid) = (self.folder.path().join(name), name.split('.').next().unwrap());
        std::fs::write(path.with_added_extension("meta"), format!("guid: {guid}\n{settings}"))
            .unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn import(self, tracks: &[i64], objects: &[String], scene: &[String]) -> Outcome {
        let listed =
            tracks.iter().map(|id| format!("{{fileID: {id}}}")).collect::<Vec<_>>().join(", ");
        let timeline = script(
            11400000,
            "bfda56da833e2384a9677cd3c976a436",
            &[&format!("m_Tracks: [{listed}]")],
        );
        let Self { folder } = self
            .with("timeline.playable", timeline + &objects.concat(), "")
            .with("scene.unity", scene.concat(), "");
        let path = |name| folder.path().join(name);
        let importer = Importer::new().with_project(folder.path());
        let importer =
            if scene.is_empty() { importer } else { importer.with_scene(path("scene.unity")) };
        let imported = importer
            .import(path("timeline.playable"), path("out.yaml"))
            .unwrap_or_else(|it| panic!("{it}"));
        let write = |path: &Path, bytes: &[u8]| {
            std::fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| std::fs::write(path, bytes))
                .unwrap();
        };
        imported.files().for_each(|(path, text)| write(path, text.as_bytes()));
        imported.models().for_each(|(path, bytes)| write(path, bytes));
        let sequence = Sequence::load(path("out.yaml")).unwrap();
        let warnings = sequence.warnings().to_string();
        assert!(!warnings.contains("unused"), "{warnings}\n{}", imported.text());
        Outcome {
            sequence,
            text: imported.text().to_owned(),
            notes: imported.notes().to_vec(),
            _folder: folder,
        }
    }
}

impl Outcome {
    pub fn frame(&self, seconds: f64) -> Frame {
        Run::frame_at(&self.sequence, Time::from_secs_f64(seconds)).unwrap()
    }

    /// Where an actor, or one of its nodes, is in the world.
    #[track_caller]
    pub fn assert_at(&self, seconds: f64, actor: &str, node: Option<&str>, expected: [f32; 3]) {
        let run = Run::at(&self.sequence, Time::from_secs_f64(seconds), 1.0).unwrap();
        let actor = run.stage().actor(actor).unwrap();
        let node = node.map(|name| actor.rig().find_node(name).unwrap());
        let found = node.map_or(actor.placement(), |node| actor.world_transform(node)).position;
        assert!(
            found.distance(expected.into()) < 1e-3,
            "{found} is not {expected:?} in\n{}",
            self.text
        );
    }

    /// The corners of the box around an actor's meshes at rest, in the world.
    pub fn bounds(&self, actor: &str) -> [[f32; 3]; 2] {
        let asset = self.sequence.actor(actor).unwrap();
        let (actor, look) =
            (asset.instantiate(), asset.attachment::<Model>().unwrap().appearance().unwrap());
        let points = look.instances.iter().flat_map(|it| {
            let place = actor.world_transform(it.node.unwrap());
            look.meshes[it.mesh]
                .primitives
                .iter()
                .flat_map(|it| &it.positions)
                .map(move |&it| place.transform_point(it))
        });
        [Vec3::min, Vec3::max]
            .map(|pick| ((points.clone().reduce(pick).unwrap() * 1e3).round() / 1e3).to_array())
    }
}
