//! The Rust side of `step.c`: the same steps on the engine's own `Stage`, with one call from C for a whole batch.

#![expect(unsafe_code, reason = "C calls it")]

use std::ffi::{CStr, c_char};

use timeline_tracks::timeline_core::Wrap;
use timeline_tracks::{Sequence, Stage, Time};

/// A stage on which a sequence loops, passing its waits.
///
/// # Safety
/// `path` must be text that ends in a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rust_stage(path: *const c_char) -> Box<Stage> {
    let path = unsafe { CStr::from_ptr(path) }.to_str().expect("a path in UTF-8");
    let sequence = Sequence::load(path).expect("a sequence that loads");
    let mut stage = Stage::new();
    let play = timeline_tracks::stage::Play::new().stand_ins();
    let id = stage.play_with(&sequence, &play).expect("a sequence that plays");
    let mut director = stage.director_mut(id).expect("it has just been added");
    director.set_holds_at_waits(false);
    director.set_wrap(Wrap::Loop).expect("a sequence with a length");
    drop(director);
    Box::new(stage)
}

/// Takes this many steps of `delta` flicks, and returns how many events they gave.
#[unsafe(no_mangle)]
pub extern "C" fn rust_steps(stage: &mut Stage, steps: u32, delta: i64) -> usize {
    for _ in 0..steps {
        stage.advance(Time::from_flicks(delta));
    }
    stage.drain_events().count()
}
