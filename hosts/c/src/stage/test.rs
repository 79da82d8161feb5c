use std::ffi::CStr;

use super::*;
use crate::status::tl_last_error;

fn new_stage() -> TlStage {
    let mut stage = MaybeUninit::new(TlStage { id: 0 });
    assert_eq!(tl_stage_new(Some(&mut stage)), TlStatus::Ok);
    // SAFETY: it was made with a value.
    unsafe { stage.assume_init() }
}

#[test]
fn a_panic_is_a_status_and_spoils_only_its_own_stage() {
    let (spoilt, sound) = (new_stage(), new_stage());
    assert_eq!(spoilt.call(|_| panic!("step {}", std::hint::black_box(7))), TlStatus::Panic);
    // SAFETY: it gives text that ends in a zero.
    assert_eq!(unsafe { CStr::from_ptr(tl_last_error()) }, c"a bug in timeline: step 7");

    assert_eq!(tl_stage_advance(spoilt, 1, None), TlStatus::Panic);
    assert_eq!(tl_stage_advance(sound, 1, None), TlStatus::Ok);
    assert_eq!([spoilt, sound].map(|stage| tl_stage_free(stage)), [TlStatus::Ok; 2]);
}

#[test]
fn a_second_is_the_engines() {
    assert_eq!(crate::values::TL_SECOND, Time::SECOND.flicks());
}
