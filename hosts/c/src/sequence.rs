//! Loaded sequences.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use timeline_host::{Sequence, spelling};
use timeline_tracks::kind::ActorAsset;

use crate::lent::{Arena, Record};
use crate::pointers::{needed, text};
use crate::registry::Registry;
use crate::status::{Failure, Result, TlStatus, guard};
use crate::values::{TlNamedValue, TlTime, TlValue};

/// A loaded sequence. It never changes, and can play on any number of stages at once.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlSequence {
    /// Opaque.
    pub id: u64,
}

static SEQUENCES: Registry<(Sequence, Record<TlSequenceInfo>)> = Registry::new("sequence");

/// What a sequence declares.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TlSequenceInfo {
    /// Its length, with no time spent at waits.
    pub duration: TlTime,
    /// Its frames a second.
    pub fps: f64,
    /// Its `name`, or else its file's.
    pub name: *const c_char,
    /// The names of its actors.
    pub parts: *const *const c_char,
    /// How many there are.
    pub part_count: usize,
    /// Its parameters and flags, with their defaults.
    pub parameters: *const TlNamedValue,
    /// How many there are.
    pub parameter_count: usize,
    /// The locales that it has files or text for.
    pub locales: *const *const c_char,
    /// How many there are.
    pub locale_count: usize,
    /// The files that it was loaded from, to watch for changes.
    pub files: *const *const c_char,
    /// How many there are.
    pub file_count: usize,
}

impl TlSequence {
    pub(crate) fn new(sequence: Sequence) -> Self {
        let info = Record::new(|arena| describe(&sequence, arena));
        Self { id: SEQUENCES.add((sequence, info)) }
    }

    pub(crate) fn get(self) -> Result<Sequence> {
        Ok(SEQUENCES.get(self.id)?.0.clone())
    }
}

fn describe(sequence: &Sequence, arena: &mut Arena) -> TlSequenceInfo {
    let (parts, part_count) =
        arena.texts(sequence.actors().filter(|part| !part.is_own()).map(ActorAsset::name));
    let (locales, locale_count) = arena.texts(sequence.locales());
    let (files, file_count) = arena.texts(sequence.files().iter().map(|it| spelling(it)));
    let (known, off) = (sequence.parameters(), false.into());
    let defaults = known.declared().chain(known.flags().map(|name| (name, &off)));
    let parameters: Vec<_> = defaults
        .map(|(name, value)| TlNamedValue {
            name: arena.text(name),
            value: TlValue::of_parameter(value, arena),
        })
        .collect();
    TlSequenceInfo {
        duration: sequence.duration().flicks(),
        fps: sequence.fps().as_f64(),
        name: arena.text(sequence.name()),
        parts,
        part_count,
        parameter_count: parameters.len(),
        parameters: arena.array(parameters),
        locales,
        locale_count,
        files,
        file_count,
    }
}

/// Describes a sequence.
///
/// Ownership: lent until the sequence is freed. Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn tl_sequence_info(
    sequence: TlSequence,
    info: Option<&mut MaybeUninit<TlSequenceInfo>>,
) -> TlStatus {
    guard(|| {
        needed("info", info)?.write(SEQUENCES.get(sequence.id)?.1.get());
        Ok(())
    })
}

/// Works out a time that is spelled as the sequence itself could spell it, such as `impact + 2f`.
///
/// Ownership: borrows its arguments. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_sequence_time(
    sequence: TlSequence,
    spelling: *const c_char,
    time: Option<&mut MaybeUninit<TlTime>>,
) -> TlStatus {
    guard(|| {
        let found = sequence.get()?.time(unsafe { text("spelling", spelling) }?);
        let found = found.map_err(|problem| Failure::new(TlStatus::Value, problem))?;
        needed("time", time)?.write(found.flicks());
        Ok(())
    })
}

/// Frees a sequence. The null handle is passed over.
///
/// Ownership: its plays go on, and keep what they need. Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn tl_sequence_free(sequence: TlSequence) -> TlStatus {
    guard(|| SEQUENCES.free(sequence.id))
}
