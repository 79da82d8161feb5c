//! The story tracks allocate nothing after a warm lap.

use timeline_tests::story::at;
use timeline_tests::story::random::{Author, Extras, LENGTH};
use timeline_tracks::Stage;

use crate::counter::allocator_calls;

#[test]
fn a_lap_of_nested_story_tracks_allocates_nothing_once_warm() {
    for seed in 0..40 {
        let mut author = Author::new(seed, Extras { wraps: &["loop"], waits: false, jumps: false });
        let mut stage = Stage::new();
        stage.play(&author.sequence()).unwrap();
        let mut lap = || {
            for _ in 0..(LENGTH * 16.0) as usize {
                stage.advance(at(1.0 / 16.0));
                stage.drain_events();
            }
        };
        // A fade-in makes the first lap unlike the rest.
        lap();
        lap();
        assert_eq!(allocator_calls(lap), 0, "seed {seed}\n{}", author.listing());
    }
}
