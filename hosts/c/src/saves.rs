//! Saves.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::pointers::{needed, text};
use crate::stage::TlStage;
use crate::status::TlStatus;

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

/// Goes on from a save, bit for bit, on a stage that has the same actors and plays. Nothing fires again.
///
/// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tl_stage_restore(stage: TlStage, save: *const c_char) -> TlStatus {
    stage.call(|host| Ok(host.restore(unsafe { text("save", save) }?)?))
}
