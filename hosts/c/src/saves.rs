//! Saves, snapshots for rollback, and the identities that outlast a load.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use timeline_host::{Handle, Host, Restored};

use crate::actors::TlActor;
use crate::loading::{LOADERS, TlLoadOptions, TlLoader};
use crate::plays::TlPlay;
use crate::pointers::{array, needed, text};
use crate::sequence::TlSequence;
use crate::stage::TlStage;
use crate::status::{Result, TlStatus};

/// Where a restore finds the sequences that a save names.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlRestoreOptions {
    /// Loads those that are not among `sequences`, by the paths that they were loaded by before. It may be null.
    pub loader: TlLoader,
    /// How it loads them, as in another locale, or null.
    pub load_options: *const TlLoadOptions,
    /// Sequences that you have loaded. They are known by their paths, and with no loader also by their names.
    pub sequences: *const TlSequence,
    /// How many there are.
    pub sequence_count: usize,
}

impl TlRestoreOptions {
    /// Its pointers must be valid or null.
    unsafe fn restore(&self, host: &mut Host, save: &str) -> Result<Restored> {
        let sequences = unsafe { array("sequences", self.sequences, self.sequence_count) }?.iter();
        let sequences: Vec<_> = sequences.map(|it| it.get()).collect::<Result<_>>()?;
        let options = unsafe { self.load_options.as_ref().map(|options| options.read()) };
        let options = options.transpose()?.unwrap_or_default();
        let library = (self.loader.id != 0).then(|| LOADERS.get(self.loader.id)).transpose()?;
        Ok(host.restore_with(save, &sequences, library.as_deref().map(|it| (it, &options)))?)
    }
}

/// What a restore came to.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlRestored {
    /// The play, for a save of one alone. Otherwise null.
    pub play: TlPlay,
    /// What had to be adapted to edited sequences or another locale. If nothing, the stage goes on bit for bit.
    pub adaptations: *const *const c_char,
    /// How many there are.
    pub adaptation_count: usize,
}

/// A stage's state in memory, to roll back to.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlSnapshot {
    /// Opaque.
    pub id: u64,
}

/// Gives a stage's state as JSON. It holds no assets and no pose that you supplied.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_save(
    stage: TlStage,
    save: Option<&mut MaybeUninit<*const c_char>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let (out, save) = (needed("save", save)?, host.save()?);
        out.write(loans.save.cleared().text(&save));
        Ok(())
    })
}

/// Gives the state of one play and its actors as JSON. Restoring it leaves all else on the stage as it is.
///
/// Ownership: lent. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_save(
    stage: TlStage,
    play: TlPlay,
    save: Option<&mut MaybeUninit<*const c_char>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let (out, save) = (needed("save", save)?, host.save_play(play.handle())?);
        out.write(loans.play_save.cleared().text(&save));
        Ok(())
    })
}

/// Goes on from a save, and shows it at once. Nothing fires again. `restored` may be null.
///
/// With `options` the stage may be empty but for the actors of your own skeletons. With null it must be playing the
/// save's sequences. What is rebuilt has a new handle, and its old identity.
///
/// Ownership: `restored` is lent. Threads: any; calls on one stage take turns, so a loader's `TlReadFile` must not use this stage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_stage_restore(
    stage: TlStage,
    save: *const c_char,
    options: Option<&TlRestoreOptions>,
    restored: Option<&mut MaybeUninit<TlRestored>>,
) -> TlStatus {
    stage.lend(|host, loans| {
        let save = unsafe { text("save", save) }?;
        let outcome = match options {
            Some(options) => unsafe { options.restore(host, save) }?,
            None => host.restore(save)?,
        };
        let (adaptations, adaptation_count) = loans.restored.cleared().texts(outcome.adaptations);
        if let Some(restored) = restored {
            restored.write(TlRestored {
                play: TlPlay::of(outcome.play),
                adaptations,
                adaptation_count,
            });
        }
        Ok(())
    })
}

/// Saves a stage in memory. If `*snapshot` is the null handle it is set to a new one. Otherwise that one is written
/// over, which allocates nothing once warm.
///
/// Ownership: the stage holds it until `tl_stage_drop_snapshot`. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_snapshot(stage: TlStage, snapshot: Option<&mut TlSnapshot>) -> TlStatus {
    stage.call(|host| {
        let snapshot = needed("snapshot", snapshot)?;
        snapshot.id = host.snapshot((snapshot.id != 0).then_some(Handle(snapshot.id)))?.0;
        Ok(())
    })
}

/// Goes back to a snapshot, to simulate the steps since then again, which make no sound twice. What has been removed
/// comes back under its old handle, and what has been added goes.
///
/// Ownership: the snapshot can be used again. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_roll_back(stage: TlStage, snapshot: TlSnapshot) -> TlStatus {
    stage.call(|host| Ok(host.roll_back(Handle(snapshot.id))?))
}

/// Lets go of a snapshot.
///
/// Ownership: frees it, with what only it could bring back. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_drop_snapshot(stage: TlStage, snapshot: TlSnapshot) -> TlStatus {
    stage.call(|host| Ok(host.drop_snapshot(Handle(snapshot.id))?))
}

/// Gives the number that saves know an actor by. Store it in place of the handle.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_identity(
    stage: TlStage,
    actor: TlActor,
    identity: Option<&mut MaybeUninit<u64>>,
) -> TlStatus {
    stage.call(|host| {
        needed("identity", identity)?.write(host.actor_identity(actor.handle())?);
        Ok(())
    })
}

/// Tells a restore which of your own actors this is. An actor that has the identity already is given a new one.
///
/// Ownership: none. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_actor_set_identity(stage: TlStage, actor: TlActor, identity: u64) -> TlStatus {
    stage.call(|host| Ok(host.set_actor_identity(actor.handle(), identity)?))
}

/// Finds the actor that has an identity.
///
/// Ownership: the stage holds the actor until `tl_actor_remove`. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_identified_actor(
    stage: TlStage,
    identity: u64,
    actor: Option<&mut MaybeUninit<TlActor>>,
) -> TlStatus {
    stage.call(|host| {
        needed("actor", actor)?.write(TlActor::of(host.identified_actor(identity)?));
        Ok(())
    })
}

/// Gives the number that saves know a play by. Store it in place of the handle.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_play_identity(
    stage: TlStage,
    play: TlPlay,
    identity: Option<&mut MaybeUninit<u64>>,
) -> TlStatus {
    stage.call(|host| {
        needed("identity", identity)?.write(host.play_identity(play.handle())?);
        Ok(())
    })
}

/// Finds the play that has an identity.
///
/// Ownership: the stage holds the play. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub extern "C" fn tl_stage_identified_play(
    stage: TlStage,
    identity: u64,
    play: Option<&mut MaybeUninit<TlPlay>>,
) -> TlStatus {
    stage.call(|host| {
        needed("play", play)?.write(TlPlay::of(host.identified_play(identity)?));
        Ok(())
    })
}
