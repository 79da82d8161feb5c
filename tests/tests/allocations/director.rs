//! A director's steps and commands, once it has played one lap.

use std::sync::Arc;

use timeline_core::graph::Relay;
use timeline_core::{
    Bindings, Clip, Clips, Director, GenericTrack, Marker, Template, Time, Timeline, Track, Wrap,
};

use crate::counter::allocator_calls;

const STEP: Time = Time::from_millis(10);

/// Cross-fades, a looped nest, and every kind of marker, under a track that runs through them.
fn warm_director() -> Director {
    let at = Time::from_millis;
    let source = Arc::new(Template::new(Relay));
    let clip = |start, duration| Clip::new("clip", source.clone(), at(start), at(duration));
    let track = |clips: Vec<Clip>| {
        let track = Track::new("track", Arc::new(GenericTrack::script()));
        track.with_clips(Clips::new(clips).unwrap())
    };
    let idle = |duration| {
        let idle = track(vec![clip(0, duration).with_looping(true)]);
        idle.with_through_waits(true).with_through_jumps(true)
    };
    let child = idle(500).with_markers([Marker::signal("nested", at(100))]);
    let child = Arc::new(Timeline::builder().track(child).build().unwrap());
    let nest = Clips::new([Clip::new("nest", child, at(0), at(4000)).with_looping(true)]).unwrap();
    let waits = (1..=4).map(|place| Marker::wait("wait", at(700 * place)).with_timeout(at(50)));
    let markers = [
        Marker::signal("start", at(0)).with_retroactive(true),
        Marker::signal("once", at(300)).with_once(true),
        Marker::jump("on", at(3000), at(3200)),
    ];
    let control = Track::new("control", Arc::new(GenericTrack::forwarding())).with_clips(nest);
    let timeline = Timeline::builder().length(at(4000)).wrap(Wrap::Loop).tracks([
        track((0..40).map(|place| clip(100 * place, 150)).collect()),
        idle(4000),
        control.with_markers(waits.chain(markers)),
    ]);

    let mut director = Director::new(&timeline.build().unwrap(), &Bindings::new()).unwrap();
    while director.lap() == 0 {
        play(&mut director, 1);
    }
    director
}

fn play(director: &mut Director, steps: usize) {
    for _ in 0..steps {
        director.advance(STEP);
        director.drain_events();
    }
}

#[test]
fn after_a_warm_lap_a_step_allocates_nothing() {
    let mut director = warm_director();
    assert_eq!(allocator_calls(|| play(&mut director, 1300)), 0);
    assert_eq!(director.lap(), 4);
}

#[test]
fn nor_does_a_pause_a_seek_a_reversal_or_a_skip() {
    let mut director = warm_director();
    let commands: [fn(&mut Director); 6] = [
        Director::pause,
        |director| director.seek(Time::from_secs(2)),
        Director::resume,
        |director| director.set_speed(-1),
        |director| director.set_speed(1),
        |director| director.skip_to(Time::from_millis(2200)),
    ];
    for (place, command) in commands.into_iter().enumerate() {
        let calls = allocator_calls(|| {
            command(&mut director);
            play(&mut director, 5);
        });
        assert_eq!(calls, 0, "command {place}");
    }
}
