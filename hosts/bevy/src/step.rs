//! One frame: take in the game's changes, step the stage, start new players, and show the result.

mod players;

use std::collections::HashMap;

use bevy::prelude::*;
use timeline_tracks::timeline_core::Tick;
use timeline_tracks::tracks::audio::DeviceClock;

use crate::event::{Notice, post};
use crate::timeline::Playback;
use crate::{EventKind, Timeline, TimelineEvent, TimelinePlayer};

pub(crate) fn before_animation(world: &mut World) {
    world.resource_scope(|world, mut timeline: Mut<Timeline>| {
        let Playback { stage, cast, .. } = timeline.0.get();
        cast.before_animation(world, stage);
    });
}

pub(crate) fn step(
    world: &mut World,
    inserted: &mut QueryState<Entity, Changed<TimelinePlayer>>,
    mut pending: Local<players::Pending>,
) {
    let inserted: Vec<_> = inserted.iter(world).collect();
    world.resource_scope(|world, mut timeline: Mut<Timeline>| {
        let playback = timeline.0.get();
        playback.cast.read(world, &mut playback.stage);
        pending.add(&inserted);
        let ended = players::stop_removed(world, playback, &inserted);
        players::revive(world, playback, &pending);
        let tick = tick(world, playback.clock.as_mut());
        playback.stage.advance(tick);
        post_events(world, playback, &ended);
        // Before any player starts, so that a sequence that is played again finds nothing of its last run.
        players::remove(world, playback, &ended);
        players::reload_edited(world, playback);
        if pending.start_ready(world, playback) {
            playback.stage.refresh();
        }
        playback.cast.write(world, &mut playback.stage);
    });
}

/// Bevy's real and virtual clocks, stretched alike to keep in step with the sound device.
fn tick(world: &World, clock: Option<&mut DeviceClock>) -> Tick {
    let (real, game) = (world.resource::<Time<Real>>(), world.resource::<Time<Virtual>>());
    // Bevy drops the rest of a long frame from game time. The sound would take that for slow motion.
    let elapsed = real.delta().min(game.max_delta()).into();
    let Some(clock) = clock else { return Tick::new(elapsed).with_game(game.delta().into()) };
    std::iter::from_fn(|| clock.take_error()).for_each(|error| warn!("{error}"));
    let step = clock.steer(elapsed);
    match game.effective_speed_f64() {
        1.0 => Tick::new(step),
        speed => Tick::new(step)
            .with_game(timeline_tracks::Time::from_secs_f64(step.as_secs_f64() * speed)),
    }
}

fn post_events(world: &mut World, playback: &mut Playback, ended: &[Entity]) {
    let Playback { stage, playing, cast, .. } = playback;
    if stage.events().is_empty() {
        return;
    }
    let players: HashMap<_, _> = playing.iter().map(|(entity, it)| (it.id, *entity)).collect();
    let mut done = Vec::new();
    for event in stage.drain_events() {
        let player = players.get(&event.player()).copied();
        let actor = event.actor().and_then(|actor| cast.entity(actor));
        if matches!(event.kind(), EventKind::Finished | EventKind::Stopped) {
            done.extend(player);
        }
        let entity = player.or(actor).unwrap_or(Entity::PLACEHOLDER);
        post(world, Notice::Event(TimelineEvent { entity, actor, event }));
    }
    for entity in done {
        let player = world.get::<TimelinePlayer>(entity).filter(|_| !ended.contains(&entity));
        if player.is_some_and(|player| player.despawns) {
            post(world, Notice::Despawn(entity));
        }
    }
}
