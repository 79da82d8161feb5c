//! A sequence as an asset, with what is needed to spawn its actors.

mod loader;

use std::ops::Deref;
use std::sync::Arc;

use bevy::asset::UnapprovedPathMode;
use bevy::prelude::*;
pub use loader::SequenceLoader;
use timeline_tracks::Sequence;
use timeline_tracks::files::appearance::LightKind;
use timeline_tracks::glam;
use timeline_tracks::kind::ActorAsset;
use timeline_tracks::tracks::animation::Model;

use crate::figure::{Figure, Store, Textures};
use crate::light;

/// A loaded sequence, to which it dereferences, with its models as Bevy's meshes and materials.
/// Clones share it.
#[derive(Asset, TypePath, Clone)]
pub struct TimelineAsset(Arc<Loaded>);

struct Loaded {
    sequence: Sequence,
    figures: Vec<Arc<Figure>>,
    brightness: f32,
    /// How often the [`SequenceLoader`] had been changed when it loaded this.
    settings: Option<u64>,
}

pub(crate) fn plugin(app: &mut App) {
    let asset_plugins = app.get_added_plugins::<AssetPlugin>();
    let allows_any_path =
        asset_plugins.iter().any(|it| matches!(it.unapproved_path_mode, UnapprovedPathMode::Allow));
    let loader = SequenceLoader::new(allows_any_path);
    app.init_asset::<TimelineAsset>()
        .register_asset_loader(loader.clone())
        .insert_resource(loader)
        .add_systems(PostUpdate, loader::reload_outdated);
}

impl TimelineAsset {
    /// For a sequence that was built in code or loaded by other means. Its models' meshes are
    /// decoded now, and added through `assets`.
    pub fn new(sequence: Sequence, assets: &AssetServer) -> Self {
        let (mut store, mut textures) = (Store::Server(assets), Textures::default());
        let figure = |it: &Arc<Model>| Figure::new(it, it.appearance(), &mut store, &mut textures);
        let figures = spawnable_models(&sequence).iter().map(figure).collect();
        Self::from_parts(sequence, figures, None)
    }

    fn from_parts(sequence: Sequence, figures: Vec<Figure>, settings: Option<u64>) -> Self {
        let figures: Vec<_> = figures.into_iter().map(Arc::new).collect();
        let brightness = light::brightness(lux(&sequence, &figures));
        Self(Arc::new(Loaded { sequence, figures, brightness, settings }))
    }

    /// Whether both are one version of one asset.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn figure(&self, part: &ActorAsset) -> Option<&Arc<Figure>> {
        figure_of(&self.0.figures, part)
    }

    /// The factor from its lights' intensities to Bevy's.
    pub(crate) fn brightness(&self) -> f32 {
        self.0.brightness
    }
}

impl Deref for TimelineAsset {
    type Target = Sequence;

    fn deref(&self) -> &Sequence {
        &self.0.sequence
    }
}

impl std::fmt::Debug for TimelineAsset {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("TimelineAsset").field(&self.name()).finish()
    }
}

fn figure_of<'a>(figures: &'a [Arc<Figure>], part: &ActorAsset) -> Option<&'a Arc<Figure>> {
    figures.iter().find(|figure| figure.fits(part.rig()))
}

/// The models of the actors that the game need not supply, each once.
fn spawnable_models(sequence: &Sequence) -> Vec<Arc<Model>> {
    let parts = sequence.actors().filter(|part| part.is_private() || !part.is_external());
    let mut models: Vec<Arc<Model>> = Vec::new();
    for model in parts.filter_map(ActorAsset::attachment) {
        if !models.iter().any(|known| Arc::ptr_eq(known, &model)) {
            models.push(model);
        }
    }
    models
}

/// About how much light falls on the middle of the scene, with all at rest where it is declared.
fn lux(sequence: &Sequence, figures: &[Arc<Figure>]) -> f32 {
    let (mut lights, mut corners) = (Vec::new(), Vec::new());
    for part in sequence.actors() {
        let actor = part.instantiate();
        let place =
            |node: Option<usize>| node.map_or(actor.placement(), |it| actor.world_transform(it));
        let own = part.attachment().map(|it| light::of_actor(*it, &actor));
        let figure = figure_of(figures, part);
        let all =
            own.into_iter().chain(figure.into_iter().flat_map(|it| it.lights.iter().copied()));
        lights.extend(all.map(|light| (light, place(light.node).position)));
        for extent in figure.into_iter().flat_map(|it| it.model.extents()) {
            corners.extend(
                [extent.min, extent.max].map(|it| place(Some(extent.node)).transform_point(it)),
            );
        }
    }
    let [min, max] = [glam::Vec3::min, glam::Vec3::max]
        .map(|pick| corners.iter().copied().reduce(pick).unwrap_or_default());
    // A lamp that stands in the middle lights the scene, not the point that it is on.
    let (middle, least) = (min.midpoint(max), (min.distance(max) / 4.0).max(1.0));
    let on_middle = lights.into_iter().map(|(light, position)| {
        let is_sun = light.kind == LightKind::Directional;
        let distance = if is_sun { 1.0 } else { position.distance(middle).max(least) };
        light.colour.max_element() * light.intensity / (distance * distance)
    });
    on_middle.sum()
}
