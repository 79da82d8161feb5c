//! Bevy's pictures beside those of `timeline render`. Both are unlit, since each has its own lighting.

use std::path::Path;
use std::process::Command;

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use timeline_bevy::*;

use crate::harness::{Game, corpus, plugins};

const SIZE: [usize; 2] = [640, 360];
/// The rows above the subtitles, which `timeline render` draws in.
const ROWS: usize = 290;

type Pixels = Vec<[u8; 4]>;

#[derive(Resource, Default)]
struct Captured(Option<Image>);

struct Studio {
    game: Game,
    target: Handle<Image>,
}

impl Studio {
    fn new(assets: &Path) -> Self {
        let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
        let plugins =
            plugins(assets, false).set(render).disable::<SubtitlesPlugin>().disable::<FadePlugin>();
        let mut game = Game::with(plugins, |app| {
            while app.plugins_state() == bevy::app::PluginsState::Adding {
                bevy::tasks::tick_global_task_pools_on_main_thread();
            }
        });
        let image = Image::new_target_texture(
            SIZE[0] as u32,
            SIZE[1] as u32,
            TextureFormat::Rgba8UnormSrgb,
            None,
        );
        let target = game.resource_mut::<Assets<Image>>().add(image);
        game.insert_resource(ClearColor(Color::NONE));
        let plain = (Tonemapping::None, DebandDither::Disabled);
        game.spawn((Camera3d::default(), RenderTarget::from(target.clone()), plain));
        Self { game, target }
    }

    fn start(&mut self, player: TimelinePlayer) -> Entity {
        let player = self.game.start(player);
        self.game.timeline().director(player).unwrap().set_holds_at_waits(false);
        player
    }

    fn shoot(&mut self) -> Image {
        for (_, material) in self.game.resource_mut::<Assets<StandardMaterial>>().iter_mut() {
            (material.unlit, material.specular_transmission) = (true, 0.0);
        }
        (0..3).for_each(|_| self.game.pass(0.0));
        self.game.insert_resource(Captured(None));
        let keep = |shot: On<ScreenshotCaptured>, mut it: ResMut<Captured>| {
            it.0 = Some(shot.image.clone())
        };
        self.game.spawn(Screenshot::image(self.target.clone())).observe(keep);
        self.game.until("the screenshot", |game| game.resource::<Captured>().0.is_some());
        self.game.resource_mut::<Captured>().0.take().unwrap()
    }

    /// Compares the view with the command's at this time, and leaves both pictures in the target folder.
    fn compare(&mut self, file: &Path, name: &str, seconds: f64) -> Likeness {
        let out = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let (ours, theirs) = (self.shoot(), out.join(format!("{name}.render.png")));
        ours.clone()
            .try_into_dynamic()
            .unwrap()
            .save(out.join(format!("{name}.bevy.png")))
            .unwrap();
        let status = Command::new(std::env::var("TIMELINE").expect("TIMELINE names no program"))
            .args([
                "render",
                "--shading",
                "unlit",
                "--backdrop",
                "none",
                "--at",
                &seconds.to_string(),
            ])
            .args(["--size", &format!("{}x{}", SIZE[0], SIZE[1])])
            .args([file, "--root".as_ref(), &corpus(), "-o".as_ref(), &theirs])
            .status();
        assert!(status.unwrap().success());
        let (bytes, sort) = (std::fs::read(theirs).unwrap(), ImageType::Extension("png"));
        let (formats, usage) = (CompressedImageFormats::NONE, RenderAssetUsages::default());
        let theirs =
            Image::from_buffer(&bytes, sort, formats, true, ImageSampler::Default, usage).unwrap();
        let [ours, theirs]: [Pixels; 2] =
            [ours, theirs].map(|it| it.data.unwrap().as_chunks().0.to_vec());
        let likeness = Likeness::of(&ours, &theirs, 0);
        let steps = [-1, 1, -(SIZE[0] as isize), SIZE[0] as isize];
        let shifted = steps
            .map(|step| Likeness::of(&ours, &theirs, step).error)
            .into_iter()
            .fold(f32::MAX, f32::min);
        println!("{name}: {likeness:.4?}; moved by a pixel, the error is {shifted:.4}");
        assert!(likeness.error < shifted, "{name} lines up better when it is moved");
        likeness
    }
}

#[derive(Debug)]
struct Likeness {
    /// The pixels that both cover, as a share of those that either does.
    overlap: f32,
    /// The share of the latter that differ by at most 8 of 255.
    alike: f32,
    /// Their mean difference.
    error: f32,
}

impl Likeness {
    fn of(ours: &Pixels, theirs: &Pixels, shift: isize) -> Self {
        let (mut either, mut both, mut alike, mut error) = (0.0, 0.0, 0.0, 0.0);
        for at in SIZE[0]..SIZE[0] * ROWS {
            let (a, b) = (ours[at], theirs[at.saturating_add_signed(shift)]);
            // Half of the samples is one step either side of the middle.
            let [in_a, in_b] = [a, b].map(|it| it[3] > 100);
            if in_a || in_b {
                let difference = (0..4).map(|it| a[it].abs_diff(b[it])).max().unwrap();
                (either, both) = (either + 1.0, both + f32::from(in_a && in_b));
                (alike, error) =
                    (alike + f32::from(difference <= 8), error + f32::from(difference));
            }
        }
        assert!(either > 1000.0, "the pictures are empty");
        Self { overlap: both / either, alike: alike / either, error: error / either }
    }
}

#[test]
#[ignore = "needs Vulkan, TIMELINE and TIMELINE_SHARED"]
fn pictures_line_up_with_timeline_render() {
    let (mut studio, mut now, mut all) = (Studio::new(&corpus()), 0.0, Vec::new());
    let player = studio.start(studio.game.player("keep/keep.yaml"));
    // One in each of its seven shots, and two more of the fight.
    for seconds in [4.0, 7.0, 10.5, 14.0, 24.0, 29.5, 33.0, 34.7, 37.5] {
        studio.game.pass(seconds - std::mem::replace(&mut now, seconds));
        all.push(studio.compare(
            &corpus().join("keep/keep.yaml"),
            &format!("keep-{seconds:04.1}"),
            seconds,
        ));
    }
    studio.game.despawn(player);

    let folder = tempfile::tempdir().unwrap();
    for (name, model, more, eye, target) in [
        ("draco", "gltf/RiggedFigure-draco.gltf", "", "[1, 1, 2.5]", "[0, 0.6, 0]"),
        ("morphs", "gltf/MorphStressTest-sparse.glb", "", "[1, 2, 5]", "[0, 0.3, 0]"),
        ("mirrored", "gltf/CesiumMan.glb", "scale: [-1, 1, 1]", "[1, 1, 2.5]", "[0, 0.6, 0]"),
        ("flat", "gltf/Fox.glb", "scale: 0.02", "[3, 1, 2]", "[0, 0.5, 0]"),
        ("vrm", "vrm/expressions.vrm", "", "[0, 1.5, 2]", "[0, 1.4, 0]"),
        ("fbx", "fbx/Robot.fbx", "", "[3, 3, 8]", "[0, 1.6, 0]"),
    ] {
        let (file, model) = (folder.path().join("model.yaml"), corpus().join(model));
        let clip = match name {
            "vrm" => "channels: [{ property: morph.happy, keys: [{ time: 0, value: 0 }, { time: 1, value: 1 }] }]".into(),
            _ => format!("file: '{}', index: 0", model.display()),
        };
        let text = format!(
            "actors: {{ it: {{ model: '{}', {more} }}, eye: {{ position: {eye}, camera: {{ fov: 45, look_at: {target} }} }} }}
animations: {{ clip: {{ {clip} }} }}
tracks: [{{ type: animation, actor: it, clips: [{{ animation: clip }}] }}, {{ type: camera, clips: [{{ actor: eye, duration: 9 }}] }}]",
            model.display()
        );
        std::fs::write(&file, text).unwrap();
        let server = studio.game.resource::<AssetServer>();
        let asset = TimelineAsset::new(timeline_tracks::Sequence::load(&file).unwrap(), server);
        let player = studio.start(TimelinePlayer::new(server.add(asset)));
        studio.game.pass(0.6);
        all.push(studio.compare(&file, name, 0.6));
        studio.game.despawn(player);
    }
    assert!(all.iter().all(|it| it.overlap > 0.98 && it.alike > 0.8));
}
