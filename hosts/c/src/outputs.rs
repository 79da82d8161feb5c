//! The camera, lights, subtitles, custom clips and events.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::{Zeroable, cast};
use timeline_host::Event;
use timeline_tracks::timeline_core::{EventKind, ExitReason};
use timeline_tracks::tracks::light::LightType;

use crate::actors::TlActor;
use crate::lent::Arena;
use crate::plays::TlPlay;
use crate::pointers::{ListOut, needed};
use crate::stage::TlStage;
use crate::status::TlStatus;
use crate::values::{TlBool, TlQuaternion, TlTime, TlVector};

/// What the active cameras see together.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlCamera {
    /// The camera with the largest share. If none is active it is null, and the weight is 0.
    pub actor: TlActor,
    /// Changes on a cut and stays through a blend, for resetting motion blur and the like.
    pub shot: u64,
    /// In the world.
    pub position: TlVector,
    /// In the world.
    pub rotation: TlQuaternion,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// The distance to the near plane.
    pub near_plane: f32,
    /// The distance to the far plane.
    pub far_plane: f32,
    /// The distance that is in focus.
    pub focus_distance: f32,
    /// The aperture.
    pub f_stop: f32,
    /// How far to blend from the game's own camera to this view, from 0 to 1.
    pub weight: f32,
}

const NO_CAMERA: TlCamera = TlCamera {
    actor: TlActor { id: 0 },
    shot: 0,
    position: TlVector { x: 0.0, y: 0.0, z: 0.0 },
    rotation: TlQuaternion { x: 0.0, y: 0.0, z: 0.0, w: 1.0 },
    fov: 0.0,
    near_plane: 0.0,
    far_plane: 0.0,
    focus_distance: 0.0,
    f_stop: 0.0,
    weight: 0.0,
};

/// The shape of a light.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum TlLightKind {
    /// The actor is no light.
    None = 0,
    /// Rays from a point, in every direction.
    Point = 1,
    /// Rays from a point, within a cone.
    Spot = 2,
    /// Parallel rays.
    Directional = 3,
}

/// An actor's light. It shines from the actor's place while the actor is active.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlLight {
    /// Its shape.
    pub kind: TlLightKind,
    /// Linear red, green and blue.
    pub color: TlVector,
    /// In lux for a directional light, and otherwise in candela.
    pub intensity: f32,
    /// The distance at which it has faded to nothing, or 0 for no limit.
    pub range: f32,
    /// For a spot: the radians from its axis at which it starts to fade.
    pub inner_angle: f32,
    /// For a spot: the radians from its axis to its edge.
    pub outer_angle: f32,
}

/// A line that is on screen.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlSubtitle {
    /// The play that it is in.
    pub play: TlPlay,
    /// Plain text, which is not to be read as markup.
    pub text: *const c_char,
    /// Who says it, or null.
    pub speaker: *const c_char,
    /// Its opacity.
    pub weight: f32,
}

/// An active clip of a `custom` track.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlCustomClip {
    /// The play that it is in.
    pub play: TlPlay,
    /// The actor of its track, or null.
    pub actor: TlActor,
    /// The time within it.
    pub local_time: TlTime,
    /// How long it lasts.
    pub duration: TlTime,
    /// Its track's `kind`.
    pub kind: *const c_char,
    /// Its track's name.
    pub track: *const c_char,
    /// Its track's `data` as JSON, or null.
    pub track_data: *const c_char,
    /// Its name.
    pub name: *const c_char,
    /// Its `data` as JSON, or null.
    pub data: *const c_char,
    /// Its weight, with those of the clips that nest it.
    pub weight: f32,
}

/// The sorts of event.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum TlEventKind {
    /// One that this header has no name for. Pass it over.
    Other = 0,
    /// A marker was reached.
    Signal = 1,
    /// A wait was reached.
    Wait = 2,
    /// A jump or a choice moved the playhead.
    Jump = 3,
    /// A lap was completed.
    Looped = 4,
    /// The play reached its end.
    Finished = 5,
    /// The play was stopped.
    Stopped = 6,
    /// The actor of the named part was removed.
    Vanished = 7,
    /// A clip that has `events: true` has begun.
    Enter = 8,
    /// Such a clip has been left.
    Exit = 9,
}

/// Why a clip was left.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum TlExitReason {
    /// The event is no exit.
    None = 0,
    /// The playhead reached its end, or its start in reverse.
    End = 1,
    /// A seek, a restart or a reload took the playhead off it.
    Seek = 2,
    /// A jump or a choice led out of it.
    Jump = 3,
    /// The play was stopped.
    Stop = 4,
    /// Its condition no longer holds.
    Condition = 5,
}

/// Something that has happened.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlEvent {
    /// The play that it came from, which may have been removed since. It is null for an animator's marker.
    pub play: TlPlay,
    /// The actor that it is about, or null.
    pub actor: TlActor,
    /// When it happened, on the stage's clock.
    pub clock: TlTime,
    /// When it happened, in its sequence.
    pub time: TlTime,
    /// The lap that it happened on.
    pub lap: i64,
    /// Where a jump led. For other events it is their `time`.
    pub destination: TlTime,
    /// The name of its marker or its clip, or null.
    pub name: *const c_char,
    /// Its marker's `payload` or its clip's `data` as JSON, or null.
    pub payload: *const c_char,
    /// The clips that lead down to a marker in a nested sequence, or null.
    pub path: *const c_char,
    /// The choice that a wait was left by, or null.
    pub choice: *const c_char,
    /// The track of the clip that was entered or left, or null.
    pub track: *const c_char,
    /// Its sort.
    pub kind: TlEventKind,
    /// Why a clip was left.
    pub reason: TlExitReason,
    /// Whether a skip passed it.
    pub is_skipped: TlBool,
}

/// Gives the view.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_camera(
    stage: TlStage,
    camera: Option<&mut MaybeUninit<TlCamera>>,
) -> TlStatus {
    stage.call(|host| {
        needed("camera", camera)?.write(host.camera().map_or(NO_CAMERA, |view| TlCamera {
            actor: TlActor::of(view.actor),
            shot: view.shot,
            position: cast(view.position),
            rotation: cast(view.rotation),
            fov: view.fov,
            near_plane: view.near,
            far_plane: view.far,
            focus_distance: view.focus_distance,
            f_stop: view.f_stop,
            weight: view.weight,
        }));
        Ok(())
    })
}

/// Gives an actor's light as it is now.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_light(
    stage: TlStage,
    actor: TlActor,
    light: Option<&mut MaybeUninit<TlLight>>,
) -> TlStatus {
    stage.call(|host| {
        let none = TlLight {
            kind: TlLightKind::None,
            color: Zeroable::zeroed(),
            intensity: 0.0,
            range: 0.0,
            inner_angle: 0.0,
            outer_angle: 0.0,
        };
        needed("light", light)?.write(host.light(actor.handle())?.map_or(none, |light| TlLight {
            kind: match light.shape {
                LightType::Point => TlLightKind::Point,
                LightType::Spot => TlLightKind::Spot,
                LightType::Directional => TlLightKind::Directional,
            },
            color: cast(light.color),
            intensity: light.intensity,
            range: light.range,
            inner_angle: light.cone[0],
            outer_angle: light.cone[1],
        }));
        Ok(())
    })
}

/// Lists the lines to show: by play, lowest first, then by track, then by start.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_subtitles(
    stage: TlStage,
    subtitles: Option<&mut MaybeUninit<*const TlSubtitle>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let out = ListOut::new("subtitles", subtitles, count)?;
        out.write(loans.subtitles.fill(host.subtitles(), |line, arena| TlSubtitle {
            play: TlPlay::of(line.play),
            text: arena.text(line.text),
            speaker: arena.optional_text(line.speaker),
            weight: line.weight,
        }));
        Ok(())
    })
}

/// Lists the active custom clips: by play, lowest first, then by track, then by start.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_custom_clips(
    stage: TlStage,
    clips: Option<&mut MaybeUninit<*const TlCustomClip>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let out = ListOut::new("clips", clips, count)?;
        out.write(loans.custom_clips.fill(host.custom_clips(), |clip, arena| TlCustomClip {
            play: TlPlay::of(clip.play),
            actor: TlActor::of(clip.actor),
            local_time: clip.local_time.flicks(),
            duration: clip.duration.flicks(),
            kind: arena.text(clip.kind),
            track: arena.text(clip.track),
            track_data: arena.json(clip.track_data),
            name: arena.text(clip.name),
            data: arena.json(clip.data),
            weight: clip.weight,
        }));
        Ok(())
    })
}

/// Takes the events since they were last taken, in time order. They pile up until then, so call it after each step.
///
/// Ownership: lent, so you can command the stage as you go through them. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_take_events(
    stage: TlStage,
    events: Option<&mut MaybeUninit<*const TlEvent>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let out = ListOut::new("events", events, count)?;
        out.write(loans.events.fill(host.take_events(), event));
        Ok(())
    })
}

fn event(event: Event, arena: &mut Arena) -> TlEvent {
    let details = &event.details;
    TlEvent {
        play: TlPlay::of(event.play),
        actor: TlActor::of(event.subject),
        clock: event.clock.flicks(),
        time: event.time.flicks(),
        lap: details.lap,
        destination: event.destination.unwrap_or(event.time).flicks(),
        name: arena.optional_text(details.name.as_deref()),
        payload: details.payload.as_ref().map_or(std::ptr::null(), |payload| arena.json(payload)),
        path: arena.optional_text(details.path.as_deref()),
        choice: arena.optional_text(details.choice.as_deref()),
        track: arena.optional_text(details.track.as_deref()),
        reason: match event.reason {
            Some(ExitReason::End) => TlExitReason::End,
            Some(ExitReason::Seek) => TlExitReason::Seek,
            Some(ExitReason::Jump) => TlExitReason::Jump,
            Some(ExitReason::Stop) => TlExitReason::Stop,
            Some(ExitReason::Condition) => TlExitReason::Condition,
            _ => TlExitReason::None,
        },
        kind: match event.kind {
            EventKind::Signal => TlEventKind::Signal,
            EventKind::Wait => TlEventKind::Wait,
            EventKind::Jump => TlEventKind::Jump,
            EventKind::Looped => TlEventKind::Looped,
            EventKind::Finished => TlEventKind::Finished,
            EventKind::Stopped => TlEventKind::Stopped,
            EventKind::Vanished => TlEventKind::Vanished,
            EventKind::Enter => TlEventKind::Enter,
            EventKind::Exit => TlEventKind::Exit,
            _ => TlEventKind::Other,
        },
        is_skipped: details.skipped.into(),
    }
}
