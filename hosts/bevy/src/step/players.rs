//! Keeps the stage's directors in line with the `TimelinePlayer` components.

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy::world_serialization::{WorldInstance, WorldInstanceSpawner};
use timeline_tracks::document::Problem;
use timeline_tracks::scene::canonical_name;
use timeline_tracks::stage::StageError;
use timeline_tracks::{Sequence, Time};

use crate::event::{Notice, post};
use crate::space::family;
use crate::timeline::{Playback, Playing};
use crate::{SpawnedActor, StageActor, TimelineAsset, TimelinePlayer};

/// The players that have not started, in the order that they came.
#[derive(Default)]
pub(crate) struct Pending(Vec<(Entity, Progress)>);

enum Progress {
    Loading,
    LoadFailed,
    /// This version of the asset could not be played.
    Refused(TimelineAsset),
}

impl Pending {
    pub fn add(&mut self, inserted: &[Entity]) {
        self.0.retain(|(entity, _)| !inserted.contains(entity));
        self.0.extend(inserted.iter().map(|&entity| (entity, Progress::Loading)));
    }

    /// Starts those that have all they need, and says whether there were any.
    pub fn start_ready(&mut self, world: &mut World, playback: &mut Playback) -> bool {
        let count = playback.playing.len();
        self.0.retain_mut(|(entity, progress)| {
            let Some(player) = world.get::<TimelinePlayer>(*entity).cloned() else { return false };
            let asset = world.resource::<Assets<TimelineAsset>>().get(&player.asset).cloned();
            let cause = match (asset, &*progress) {
                (None, Progress::Loading) => {
                    let Some(cause) = load_failure(world, &player.asset) else { return true };
                    *progress = Progress::LoadFailed;
                    cause
                }
                (None, _) => return true,
                (Some(asset), Progress::Refused(last)) if asset.is(last) => return true,
                (Some(asset), _) => match start(world, playback, *entity, &player, &asset) {
                    Ok(has_started) => return !has_started,
                    Err(cause) => {
                        playback.cast.release_idle(world, &mut playback.stage, &[]);
                        let cause = format!("cannot play `{}`: {cause}", asset.name());
                        error!("{cause}");
                        *progress = Progress::Refused(asset);
                        cause
                    }
                },
            };
            post(world, Notice::Failed(*entity, cause));
            if player.despawns {
                post(world, Notice::Despawn(*entity));
            }
            true
        });
        playback.playing.len() > count
    }
}

/// Why an asset will not arrive. The asset server has logged it.
fn load_failure(world: &World, asset: &Handle<TimelineAsset>) -> Option<String> {
    match world.resource::<AssetServer>().load_state(asset) {
        LoadState::Failed(error) => Some(error.to_string()),
        _ if *asset == Handle::default() => Some("the asset server has refused its path".into()),
        _ => None,
    }
}

/// Gives `false` if an actor's scene has yet to be spawned.
fn start(
    world: &mut World,
    playback: &mut Playback,
    entity: Entity,
    player: &TimelinePlayer,
    asset: &TimelineAsset,
) -> Result<bool, String> {
    let Playback { stage, playing, cast, .. } = playback;
    let time = player.start.as_ref().map(|time| asset.time(time)).transpose();
    let time = time.map_err(|problem| problem.to_string())?;
    let parts = parts(world, player, asset)?;
    if parts.iter().any(|(_, actor)| awaits_scene(world, *actor)) {
        return Ok(false);
    }
    let mut play = player.play.clone();
    for (name, actor) in &parts {
        let unknown =
            || Problem::unknown("actor to bind", name, asset.actors().map(|it| it.name()));
        let part = asset.actor(name).ok_or_else(|| unknown().to_string())?;
        play = play.bind(name, cast.bind(world, stage, *actor, part)?);
    }
    let unlinked = cast.unlinked_namesakes(stage, asset);
    let id = stage.play_with(asset, &play).map_err(|error| match error {
        StageError::Unbound(name) => format!(
            "the actor {name:?} is external: give an entity `StageActor::named({name:?})`, or call `bind`"
        ),
        other => other.to_string(),
    })?;
    if let Some((time, mut director)) = time.zip(stage.director_mut(id).ok()) {
        director.seek(time);
    }
    cast.link_parts(world, stage, (entity, id), asset, &unlinked);
    for warning in stage.warnings(id).unwrap_or_default() {
        warn!("`{}`: {warning}", asset.name());
    }
    playing.insert(entity, Playing { id, asset: asset.clone(), player: player.clone(), unlinked });
    post(world, Notice::Started(entity));
    Ok(true)
}

/// The game's entities that have parts: those that are bound, and those that have a part's name.
fn parts(
    world: &mut World,
    player: &TimelinePlayer,
    sequence: &Sequence,
) -> Result<Vec<(String, Entity)>, String> {
    let bound = player.bound.iter().map(|(name, entity)| (canonical_name(name).into(), *entity));
    let mut parts: Vec<(String, Entity)> = bound.collect();
    if let Some((name, entity)) = parts.iter().find(|it| world.get::<Transform>(it.1).is_none()) {
        return Err(format!(
            "entity {entity}, which plays {name:?}, is gone or has no `Transform`"
        ));
    }
    let explicit = parts.len();
    let mut named = world.query_filtered::<(Entity, &StageActor), Without<SpawnedActor>>();
    for (entity, actor) in named.iter(world) {
        let name = canonical_name(actor.name());
        if sequence.actor(&name).is_none_or(|part| part.is_private() || part.is_own()) {
            continue;
        }
        match parts.iter().position(|it| it.0 == name) {
            None => parts.push((name.into(), entity)),
            Some(place) if place < explicit => {}
            Some(place) => {
                let other = parts[place].1;
                return Err(format!(
                    "entities {other} and {entity} are both the actor {name:?}: `bind` one of them"
                ));
            }
        }
    }
    Ok(parts)
}

fn awaits_scene(world: &World, actor: Entity) -> bool {
    family(world, actor).into_iter().any(|entity| {
        let Some(scene) = world.get::<WorldAssetRoot>(entity) else { return false };
        let is_ready = |instance: &WorldInstance| {
            world.resource::<WorldInstanceSpawner>().instance_is_ready(**instance)
        };
        let is_coming = world.resource::<AssetServer>().load_state(&scene.0).is_loading()
            || world.resource::<Assets<WorldAsset>>().contains(&scene.0);
        is_coming && !world.get::<WorldInstance>(entity).is_some_and(is_ready)
    })
}

/// Stops the directors whose components have been removed or replaced, and lists their entities.
pub(super) fn stop_removed(
    world: &World,
    playback: &mut Playback,
    inserted: &[Entity],
) -> Vec<Entity> {
    let mut ended = Vec::new();
    for (&entity, playing) in &playback.playing {
        if world.get::<TimelinePlayer>(entity).is_none() || inserted.contains(&entity) {
            ended.push(entity);
            if let Ok(mut director) = playback.stage.director_mut(playing.id) {
                director.stop_over(Time::ZERO);
            }
        }
    }
    ended
}

/// Takes these players off the stage, and forgets those that have left it by other means.
pub(super) fn remove(world: &mut World, playback: &mut Playback, ended: &[Entity]) {
    let Playback { stage, playing, retired, cast, .. } = playback;
    let gone =
        playing.extract_if(|entity, it| ended.contains(entity) || stage.director(it.id).is_err());
    let gone: Vec<_> = gone.collect();
    if gone.is_empty() {
        return;
    }
    cast.release_idle(world, stage, &Vec::from_iter(gone.iter().map(|(_, it)| it.id)));
    for (entity, playing) in gone {
        if playing.player.despawns && !ended.contains(&entity) {
            post(world, Notice::Despawn(entity));
        }
        // One that has removed itself is an error here, and needs nothing more.
        drop(stage.remove(playing.id));
        retired.extend(stage.keeps_player(playing.id).then_some((entity, playing)));
    }
}

/// Links the directors and the actors that a restore has brought back. A director gets its old
/// entity if that still has its component, and otherwise a new one.
pub(super) fn revive(world: &mut World, playback: &mut Playback, pending: &Pending) {
    let Playback { stage, retired, .. } = playback;
    let back = retired.extract_if(.., |(_, it)| !stage.keeps_player(it.id));
    let back: Vec<_> = back.filter(|(_, it)| stage.director(it.id).is_ok()).collect();
    if !back.is_empty() {
        // The same restore may have removed a later play of one of the entities.
        remove(world, playback, &[]);
    }
    let Playback { stage, playing, cast, .. } = playback;
    cast.revive(world, stage);
    for (old, revived) in back {
        // An entity that despawns with its play is still here only if a later play has it.
        let is_free = world
            .get::<TimelinePlayer>(old)
            .is_some_and(|it| it.asset == revived.player.asset && !it.despawns)
            && !playing.contains_key(&old)
            && pending.0.iter().all(|it| it.0 != old);
        let entity = if is_free { old } else { world.spawn(revived.player.clone()).id() };
        cast.link_parts(world, stage, (entity, revived.id), &revived.asset, &revived.unlinked);
        playing.insert(entity, revived);
        post(world, Notice::Started(entity));
    }
}

/// Gives each director the present version of its asset.
pub(super) fn reload_edited(world: &mut World, playback: &mut Playback) {
    let Playback { stage, playing, cast, .. } = playback;
    for (&entity, playing) in playing.iter_mut() {
        let assets = world.resource::<Assets<TimelineAsset>>();
        let asset = world.get::<TimelinePlayer>(entity).and_then(|it| assets.get(&it.asset));
        let Some(asset) = asset.filter(|asset| !asset.is(&playing.asset)).cloned() else {
            continue;
        };
        playing.asset = asset.clone();
        // The stage finds the actors of new parts by their names.
        let named = parts(world, &TimelinePlayer::new(Handle::default()), &asset);
        for (name, actor) in named.unwrap_or_default() {
            let is_new = stage.player(playing.id).is_ok_and(|it| it.actor(&name).is_none());
            if let Some(part) = asset.actor(&name).filter(|_| is_new)
                && let Err(cause) = cast.bind(world, stage, actor, part)
            {
                error!("`{}`: {cause}", asset.name());
            }
        }
        playing.unlinked = cast.unlinked_namesakes(stage, &asset);
        match stage.reload(playing.id, &asset) {
            Ok(()) => {
                cast.link_parts(world, stage, (entity, playing.id), &asset, &playing.unlinked)
            }
            Err(cause) => error!("`{}` plays on as it was: {cause}", asset.name()),
        }
        cast.release_idle(world, stage, &[]);
    }
}
