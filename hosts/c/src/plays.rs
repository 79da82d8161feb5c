//! Starting sequences, and reading how they stand.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use timeline_host::{Handle, PlayOptions};
use timeline_tracks::scene::Actor;
use timeline_tracks::timeline_core::{DirectorState, UpdateMode};

use crate::actors::TlActor;
use crate::pointers::{ListOut, array, needed, text};
use crate::sequence::TlSequence;
use crate::stage::TlStage;
use crate::status::{Result, TlStatus};
use crate::values::{TlBool, TlNamedValue, TlTime, TlValue};

/// One playing of a sequence on a stage.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlPlay {
    /// Opaque. A play always has the same one, so it can be compared and used as a key.
    pub id: u64,
}

impl TlPlay {
    pub(crate) fn handle(self) -> Handle {
        Handle(self.id)
    }

    pub(crate) fn of(handle: impl Into<Option<Handle>>) -> Self {
        Self { id: handle.into().map_or(0, |handle| handle.0) }
    }
}

/// One of a sequence's actors, and the stage's actor that plays it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlPart {
    /// The stage's actor.
    pub actor: TlActor,
    /// Its name in the sequence.
    pub name: *const c_char,
}

/// How a sequence is to be played. All zeros is the default.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlPlayOptions {
    /// The actors that play these parts. Other parts are found on the stage by name, or else added.
    pub cast: *const TlPart,
    /// How many there are.
    pub cast_count: usize,
    /// Values for parameters and flags.
    pub parameters: *const TlNamedValue,
    /// How many there are.
    pub parameter_count: usize,
    /// Higher lies over lower, and of equals the later lies over the earlier.
    pub priority: i32,
    /// Adds a stand-in for each `external` actor that is not on the stage, as the command line does.
    pub stand_ins: TlBool,
    /// Leaves each wait at once by its default, as `timeline eval` does without a script.
    pub passes_waits: TlBool,
    /// Follows the `real` time of `tl_stage_advance_scaled`, and so plays on while the game is paused.
    pub follows_real_time: TlBool,
    /// Gives it actors of its own, which go with it, for the parts that are neither in `cast` nor `external`.
    pub private_actors: TlBool,
    /// Removes it once it has finished, or a stop has faded out. Its last events outlive it.
    pub removes_itself: TlBool,
}

impl TlPlayOptions {
    /// Its pointers must be valid or null.
    unsafe fn read(&self) -> Result<PlayOptions> {
        let part =
            |part: &TlPart| Ok((unsafe { text("name", part.name) }?.into(), part.actor.handle()));
        let value = |it: &TlNamedValue| unsafe {
            Ok((text("name", it.name)?.into(), it.value.parameter()?))
        };
        let cast = unsafe { array("cast", self.cast, self.cast_count) }?;
        let parameters = unsafe { array("parameters", self.parameters, self.parameter_count) }?;
        Ok(PlayOptions {
            bind: cast.iter().map(part).collect::<Result<_>>()?,
            set: parameters.iter().map(value).collect::<Result<_>>()?,
            priority: self.priority,
            stand_ins: self.stand_ins != 0,
            passes_waits: self.passes_waits != 0,
            update_mode: match self.follows_real_time {
                0 => UpdateMode::GameTime,
                _ => UpdateMode::UnscaledTime,
            },
            private_actors: self.private_actors != 0,
            removes_itself: self.removes_itself != 0,
        })
    }
}

/// What a playhead is doing.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum TlState {
    /// It follows the clock, or is fading out after a stop.
    Playing = 0,
    /// You have paused it.
    Paused = 1,
    /// It is held on a wait: see `tl_play_wait`.
    Waiting = 2,
    /// It has reached its end.
    Finished = 3,
    /// You have stopped it.
    Stopped = 4,
}

/// How a play stands.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlPlayStatus {
    /// The playhead.
    pub time: TlTime,
    /// The sequence's length.
    pub duration: TlTime,
    /// How many loops have been completed.
    pub lap: i64,
    /// How fast the playhead follows the clock.
    pub speed: f64,
    /// What the playhead is doing.
    pub state: TlState,
    /// The sequence's fades times your weight.
    pub weight: f32,
    /// Whether it has let go of its actors.
    pub is_released: TlBool,
}

/// The wait that a playhead is held on.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlWait {
    /// Its marker's name. It is null if the playhead is on no wait.
    pub name: *const c_char,
    /// What `tl_play_continue` can leave it by.
    pub choices: *const *const c_char,
    /// How many there are.
    pub choice_count: usize,
    /// The choice that is taken if none is given, or null.
    pub default_choice: *const c_char,
}

/// Starts a sequence. It shows from the next step, which may be of zero length. `options` may be null.
///
/// Ownership: the stage holds the play, even once it has ended, until `tl_play_remove` or until it removes itself.
/// The sequence may be freed. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_stage_play(
    stage: TlStage,
    sequence: TlSequence,
    options: Option<&TlPlayOptions>,
    play: Option<&mut MaybeUninit<TlPlay>>,
) -> TlStatus {
    stage.call(|host| {
        let play = needed("play", play)?;
        let options = options.map(|options| unsafe { options.read() }).transpose()?;
        play.write(TlPlay::of(host.play(&sequence.get()?, &options.unwrap_or_default())?));
        Ok(())
    })
}

/// Lists a stage's plays, from the oldest.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_plays(
    stage: TlStage,
    plays: Option<&mut MaybeUninit<*const TlPlay>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        ListOut::new("plays", plays, count)?
            .write(loans.plays.fill(host.plays(), |play, _| TlPlay::of(play)));
        Ok(())
    })
}

/// Gives a play an edited version of its sequence, and shows it at once. It keeps its time, its state and its actors.
///
/// Ownership: either sequence may be freed. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_reload(stage: TlStage, play: TlPlay, sequence: TlSequence) -> TlStatus {
    stage.call(|host| Ok(host.reload(play.handle(), &sequence.get()?)?))
}

/// Takes a play off the stage. One that still plays is stopped first, with no fade.
///
/// Ownership: frees the play and its private actors. Its other actors stay. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_remove(stage: TlStage, play: TlPlay) -> TlStatus {
    stage.call(|host| Ok(host.remove_play(play.handle())?))
}

/// Says how a play stands.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_status(
    stage: TlStage,
    play: TlPlay,
    status: Option<&mut MaybeUninit<TlPlayStatus>>,
) -> TlStatus {
    stage.call(|host| {
        let now = host.status(play.handle())?;
        needed("status", status)?.write(TlPlayStatus {
            time: now.time.flicks(),
            duration: now.duration.flicks(),
            lap: now.lap,
            speed: now.speed,
            state: match now.state {
                DirectorState::Paused => TlState::Paused,
                DirectorState::Waiting => TlState::Waiting,
                DirectorState::Finished => TlState::Finished,
                DirectorState::Stopped => TlState::Stopped,
                _ => TlState::Playing,
            },
            weight: now.weight,
            is_released: now.is_released.into(),
        });
        Ok(())
    })
}

/// Gives the wait that a play is held on, with its choices.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_wait(
    stage: TlStage,
    play: TlPlay,
    wait: Option<&mut MaybeUninit<TlWait>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let (out, wait) = (needed("wait", wait)?, host.wait(play.handle())?);
        let arena = loans.wait.cleared();
        let (choices, choice_count) = arena.texts(wait.iter().flat_map(|wait| &wait.choices));
        out.write(TlWait {
            name: arena.optional_text(wait.as_ref().map(|wait| wait.name)),
            choices,
            choice_count,
            default_choice: arena.optional_text(wait.and_then(|wait| wait.default)),
        });
        Ok(())
    })
}

/// Finds the actor that plays a part.
///
/// Ownership: the stage holds the actor. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_play_actor(
    stage: TlStage,
    play: TlPlay,
    part: *const c_char,
    actor: Option<&mut MaybeUninit<TlActor>>,
) -> TlStatus {
    stage.call(|host| {
        let part = unsafe { text("part", part) }?;
        needed("actor", actor)?.write(TlActor::of(host.part(play.handle(), part)?));
        Ok(())
    })
}

/// Lists a play's parts with their actors, in the sequence's order. Actors that have been removed are left out.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_cast(
    stage: TlStage,
    play: TlPlay,
    parts: Option<&mut MaybeUninit<*const TlPart>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let (out, cast) = (ListOut::new("parts", parts, count)?, host.cast(play.handle())?);
        out.write(loans.cast.fill(cast, |(name, actor), arena| TlPart {
            actor: TlActor::of(actor),
            name: arena.text(&name),
        }));
        Ok(())
    })
}

/// Gives the value of a parameter or a flag.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_play_parameter(
    stage: TlStage,
    play: TlPlay,
    name: *const c_char,
    value: Option<&mut MaybeUninit<TlValue>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let found = host.parameter(play.handle(), unsafe { text("name", name) }?)?;
        needed("value", value)?.write(TlValue::of_parameter(found, loans.parameter.cleared()));
        Ok(())
    })
}

/// Gives a parameter or a flag a value of its own sort. It shows from the next step or refresh.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_play_set_parameter(
    stage: TlStage,
    play: TlPlay,
    name: *const c_char,
    value: Option<&TlValue>,
) -> TlStatus {
    stage.call(|host| {
        let (name, value) = unsafe { (text("name", name)?, needed("value", value)?.parameter()?) };
        Ok(host.set_parameter(play.handle(), name, value)?)
    })
}

/// Lists the sequence's own properties, such as `fade`.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_properties(
    stage: TlStage,
    play: TlPlay,
    properties: Option<&mut MaybeUninit<*const TlNamedValue>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let own = host.own_properties(play.handle())?.into_iter().flat_map(Actor::properties);
        ListOut::new("properties", properties, count)?
            .write(loans.play_properties.fill(own, TlNamedValue::of_property));
        Ok(())
    })
}

/// Lists the channels of a play's animations that do nothing on the skeletons that you gave it.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_warnings(
    stage: TlStage,
    play: TlPlay,
    warnings: Option<&mut MaybeUninit<*const *const c_char>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let (out, found) =
            (ListOut::new("warnings", warnings, count)?, host.warnings(play.handle())?);
        out.write(loans.warnings.fill(found, |warning, arena| arena.text(warning)));
        Ok(())
    })
}

/// Gives a play and its actors as a line of `timeline eval`, with the events that have not been taken. It is for
/// tests and logs, and costs far more than a step.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_frame(
    stage: TlStage,
    play: TlPlay,
    json: Option<&mut MaybeUninit<*const c_char>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let (out, frame) = (needed("json", json)?, host.frame_json(play.handle())?);
        out.write(loans.frame.cleared().text(&frame));
        Ok(())
    })
}
