//! Sound, from files and graphs to samples.

mod buses;
mod clips;
mod formats;
mod graphs;
mod live;
mod transport;

use timeline_core::Time;

fn ms(millis: i64) -> Time {
    Time::from_millis(millis)
}

#[track_caller]
fn assert_near(got: f32, wanted: f32, tolerance: f32) {
    assert!((got - wanted).abs() <= tolerance, "{got} is not within {tolerance} of {wanted}");
}
