//! An app that is stepped by hand, with a folder of assets of its own.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::render::sync_world::SyncWorldPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use tempfile::TempDir;
use timeline_bevy::timeline_tracks::{Sequence, Stage};
use timeline_bevy::*;

pub const STEP: Duration = Duration::from_millis(40);

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures")
}

/// The third-party files, for the tests that are ignored without them.
pub fn corpus() -> PathBuf {
    Path::new(&std::env::var("TIMELINE_SHARED").expect("TIMELINE_SHARED names no folder"))
        .join("corpus")
}

/// A folder with these files, and the fixtures' character and chime.
pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["character.glb", "chime.wav"] {
        std::fs::copy(fixtures().join("assets").join(name), folder.path().join(name)).unwrap();
    }
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

pub fn plugins(assets: &Path, watches: bool) -> PluginGroupBuilder {
    let (file_path, watch_for_changes_override) = (assets.display().to_string(), Some(watches));
    let plugins =
        (DefaultPlugins.set(AssetPlugin { file_path, watch_for_changes_override, ..default() }))
            .set(RenderPlugin {
                render_creation: WgpuSettings { backends: None, ..default() }.into(),
                ..default()
            })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>()
            .add_group(TimelinePlugins)
            .disable::<SoundDevicePlugin>();
    if std::env::var_os("RUST_LOG").is_some() { plugins } else { plugins.disable::<LogPlugin>() }
}

/// All that has come as messages.
#[derive(Resource, Default)]
pub struct Heard {
    pub events: Vec<TimelineEvent>,
    pub started: Vec<Entity>,
    pub failures: Vec<String>,
    pub cuts: usize,
}

fn hear(
    mut heard: ResMut<Heard>,
    (mut events, mut started): (MessageReader<TimelineEvent>, MessageReader<TimelineStarted>),
    (mut failures, mut cuts): (MessageReader<TimelineFailed>, MessageReader<CameraCut>),
) {
    heard.events.extend(events.read().cloned());
    heard.started.extend(started.read().map(|it| it.entity));
    heard.failures.extend(failures.read().map(|it| it.cause.clone()));
    heard.cuts += cuts.read().count();
}

pub struct Game {
    pub app: App,
    pub folder: Option<TempDir>,
}

impl Deref for Game {
    type Target = World;

    fn deref(&self) -> &World {
        self.app.world()
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }
}

impl Game {
    /// Whose `scene.yaml` is this.
    pub fn new(scene: &str) -> Self {
        let folder = folder(&[("scene.yaml", scene)]);
        Self { app: Self::with(plugins(folder.path(), false), |_| ()).app, folder: Some(folder) }
    }

    pub fn with(plugins: PluginGroupBuilder, set_up: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins(plugins).init_resource::<Heard>().add_systems(Last, hear);
        // Without a renderer Bevy leaves this out, and then panics when a light is despawned.
        if !app.is_plugin_added::<SyncWorldPlugin>() {
            app.add_plugins(SyncWorldPlugin);
        }
        set_up(&mut app);
        app.finish();
        app.cleanup();
        app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::from_secs(100));
        let mut game = Self { app, folder: None };
        game.step(Duration::ZERO);
        game
    }

    pub fn step(&mut self, by: Duration) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(by));
        self.app.update();
    }

    /// One frame of this many seconds.
    pub fn pass(&mut self, seconds: f64) {
        self.step(Duration::from_secs_f64(seconds));
    }

    /// Runs frames that take no time.
    pub fn until(&mut self, what: &str, mut is_so: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !is_so(self) {
            let failures = &self.heard().failures;
            assert!(began.elapsed().as_secs() < 200, "gave up waiting for {what}: {failures:?}");
            std::thread::sleep(Duration::from_millis(20));
            self.step(Duration::ZERO);
        }
    }

    pub fn player(&self, path: &str) -> TimelinePlayer {
        TimelinePlayer::new(self.resource::<AssetServer>().load(path.to_owned()))
    }

    /// Spawns it, and waits until it shows its first frame.
    pub fn start(&mut self, player: impl Bundle) -> Entity {
        let (entity, failures) = (self.spawn(player).id(), self.heard().failures.len());
        self.until("the start", |game| {
            assert_eq!(game.heard().failures[failures..], [""; 0]);
            game.heard().started.contains(&entity)
        });
        entity
    }

    pub fn play(&mut self) -> Entity {
        self.start(self.player("scene.yaml"))
    }

    /// Spawns it, and gives why it did not start.
    pub fn refusal(&mut self, player: TimelinePlayer) -> String {
        let (entity, count) = (self.spawn(player).id(), self.heard().failures.len());
        self.until("the failure", |game| {
            assert!(!game.heard().started.contains(&entity));
            game.heard().failures.len() > count
        });
        self.heard().failures[count].clone()
    }

    /// The same file on a stage of its own, read from disk.
    pub fn twin(&self) -> Stage {
        let path = self.folder.as_ref().unwrap().path().join("scene.yaml");
        let mut stage = Stage::new();
        stage.play_with(&Sequence::load(path).unwrap(), &Play::new().stand_ins()).unwrap();
        stage.refresh();
        stage
    }

    /// A glTF file's scene, as Bevy loads it.
    pub fn model(&self, path: &str) -> WorldAssetRoot {
        WorldAssetRoot(
            self.resource::<AssetServer>()
                .load(GltfAssetLabel::Scene(0).from_asset(path.to_owned())),
        )
    }

    pub fn heard(&self) -> &Heard {
        self.resource()
    }

    pub fn timeline(&mut self) -> &mut Timeline {
        self.resource_mut::<Timeline>().into_inner()
    }

    pub fn part(&mut self, player: Entity, name: &str) -> Entity {
        self.timeline().part(player, name).unwrap()
    }

    pub fn family(&self, root: Entity) -> Vec<Entity> {
        let children = self.get::<Children>(root).into_iter().flatten();
        [root].into_iter().chain(children.flat_map(|&child| self.family(child))).collect()
    }

    pub fn find(&self, root: Entity, name: &str) -> Option<Entity> {
        let is_it = |it: &Entity| self.get::<Name>(*it).is_some_and(|own| own.as_str() == name);
        self.family(root).into_iter().skip(1).find(is_it)
    }

    pub fn node(&self, root: Entity, name: &str) -> Entity {
        self.find(root, name).unwrap_or_else(|| panic!("no entity is named {name}"))
    }

    /// The first such component on an entity or under it.
    pub fn under<C: Component>(&self, root: Entity) -> &C {
        self.family(root).into_iter().find_map(|entity| self.get(entity)).unwrap()
    }

    pub fn local(&self, entity: Entity) -> Transform {
        *self.get(entity).unwrap()
    }

    pub fn global(&self, entity: Entity) -> GlobalTransform {
        *self.get(entity).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.global(entity).translation()
    }

    pub fn count<C: Component>(&mut self) -> usize {
        self.query::<&C>().iter(self).count()
    }

    /// A frame in which these keys go down.
    pub fn press(&mut self, keys: &[KeyCode], by: Duration) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(by));
        // Bevy's input system clears `just_pressed`, so the keys go in after it has run.
        self.run_schedule(First);
        self.run_schedule(PreUpdate);
        let mut input = self.resource_mut::<ButtonInput<KeyCode>>();
        input.reset_all();
        keys.iter().for_each(|key| input.press(*key));
        self.run_schedule(Update);
        self.run_schedule(PostUpdate);
        self.run_schedule(Last);
        self.resource_mut::<ButtonInput<KeyCode>>().reset_all();
        self.clear_trackers();
    }

    /// How far the world matrices of an actor's entities are from those on another stage, at most.
    pub fn distance_from(&self, root: Entity, stage: &Stage, part: &str) -> f32 {
        let actor = stage.actor(part).unwrap();
        let (rig, mut entities) = (actor.rig(), vec![root; actor.rig().nodes().len()]);
        let mut worst = 0f32;
        for node in rig.parents_first() {
            let (name, above) = (
                rig.nodes()[node].name(),
                rig.nodes()[node].parent().map_or(root, |it| entities[it]),
            );
            // Bevy gives a nameless node a name, and leaves out those that are in no scene.
            let found = self.find(above, &format!("GltfNode{node}")).or(self.find(above, name));
            entities[node] = found.unwrap_or_else(|| panic!("{part} has no entity for {name:?}"));
            let wanted = (actor.placement().to_matrix() * actor.matrices()[node]).to_cols_array();
            let found = self.global(entities[node]).to_matrix().to_cols_array();
            worst = wanted
                .iter()
                .zip(found)
                .map(|(a, b)| (a - b).abs() / a.abs().max(1.0))
                .fold(worst, f32::max);
        }
        worst
    }
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: impl Into<Vec3>) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) < 1e-4, "{found} is not {wanted}");
}
