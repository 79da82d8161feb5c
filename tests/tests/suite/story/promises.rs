//! The step size never matters, seeking equals playing, and skipping equals watching: over random
//! sequences of every story kind, comparing whole frames. Numbers print in full, so equal text is
//! equal bits.

use serde_json::{Value, json};
use timeline_tests::story::random::{Author, Extras, LENGTH};
use timeline_tests::story::{Show, assert_same, at, driven};
use timeline_tracks::Time;
use timeline_tracks::stage::Run;
use timeline_tracks::tracks::custom::CustomDriver;

/// `TIMELINE_SEEDS` asks for a longer search.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TIMELINE_SEEDS").ok().and_then(|count| count.parse().ok()).unwrap_or(48)
}

/// The frame, and the custom clips that the host would read.
fn observe(show: &mut Show) -> (Value, Value) {
    let clips = show.0.stage().driver::<CustomDriver>().unwrap().clips().iter();
    let clips =
        clips.map(|clip| json!([clip.data(), clip.local_time().flicks(), clip.weight()])).collect();
    (show.frame(), clips)
}

fn state(show: &mut Show) -> Value {
    let (frame, custom) = observe(show);
    json!([driven(&frame), custom])
}

/// Runs the clock to `end` in steps of every size, zero included.
fn stumble(run: &mut Run, end: Time, author: &mut Author) {
    while run.clock() < end {
        let most = if author.rng.bool() { 0.25 } else { 1.5 };
        run.advance(author.time(most).min(end - run.clock())).unwrap();
    }
    run.advance(Time::ZERO).unwrap();
}

/// Saves a stage, moves it on, and restores it through text.
fn save_and_restore(run: &mut Run, author: &mut Author) {
    let (id, stage) = (run.id(), run.stage_mut());
    let text = serde_json::to_string(&stage.save()).unwrap();
    stage.director_mut(id).unwrap().seek(author.time(LENGTH));
    stage.advance(author.time(3.0));
    stage.drain_events();
    stage.restore(&serde_json::from_str(&text).unwrap()).unwrap();
}

#[test]
fn neither_the_step_size_nor_a_save_nor_a_reload_in_between_matters() {
    for seed in seeds() {
        let extras = Extras { wraps: &["hold", "loop", "none"], waits: true, jumps: true };
        let mut author = Author::new(seed, extras);
        let (sequence, script) = (author.sequence(), author.script(12.0));
        let [mut long, mut short] =
            [(); 2].map(|()| Show(Run::new(&sequence, Some(script.clone())).unwrap()));
        for _ in 0..5 {
            let step = author.time(5.0);
            long.0.advance(step).unwrap();
            stumble(&mut short.0, long.0.clock(), &mut author);
            let (a, b) = (json!(observe(&mut long)), json!(observe(&mut short)));
            let commands: Vec<_> = script.commands().collect();
            assert_same(&a, &b, || format!("seed {seed}: {commands:?}\n{}", author.listing()));
            match author.rng.u8(..3) {
                0 => save_and_restore(&mut short.0, &mut author),
                1 => short.0.reload(&sequence, Some(script.clone())).unwrap(),
                _ => {}
            }
        }
    }
}

#[test]
fn seeking_equals_playing() {
    for seed in seeds() {
        let mut author = Author::new(seed, Extras { wraps: &["hold"], waits: false, jumps: false });
        let sequence = author.sequence();
        let [mut played, mut rewound, mut sought] = [(); 3].map(|()| Show::of(&sequence));
        let mut times = [(); 4].map(|()| author.time(LENGTH));
        times.sort();
        for time in times {
            stumble(&mut played.0, time, &mut author);
            let expected = state(&mut played);
            for detour in [author.time(LENGTH), time] {
                sought.director().seek(detour);
                sought.0.stage_mut().refresh();
            }
            rewound.seek(LENGTH);
            rewound.director().set_speed(-1);
            rewound.0.advance(at(LENGTH) - time).unwrap();
            let mut fresh = Show(Run::at(&sequence, time, 1.0).unwrap());
            for (route, show) in
                [("seek", &mut sought), ("reverse", &mut rewound), ("fresh", &mut fresh)]
            {
                assert_same(&expected, &state(show), || {
                    format!("seed {seed}: {route} to {time}\n{}", author.listing())
                });
            }
        }
    }
}

#[test]
fn skipping_equals_watching() {
    let ending = |show: &mut Show| {
        let events = show.0.stage().events().iter().filter(|event| event.kind().name() == "signal");
        let signals: Value = events
            .map(|event| json!([event.name(), event.time().flicks(), event.path()]))
            .collect();
        json!([signals, show.0.director().state().name(), state(show)])
    };
    for seed in seeds() {
        let mut author =
            Author::new(seed, Extras { wraps: &["hold", "none"], waits: true, jumps: true });
        let sequence = author.sequence();
        // With no script, a wait is left at once.
        let [mut watched, mut skipped] = [(); 2].map(|()| Show(Run::new(&sequence, None).unwrap()));
        watched.0.advance(at(1000.0)).unwrap();
        let time = author.time(LENGTH);
        stumble(&mut skipped.0, time, &mut author);
        skipped.director().skip();
        skipped.0.advance(Time::ZERO).unwrap();
        let case = || format!("seed {seed}: skip at {time}\n{}", author.listing());
        assert_same(&ending(&mut watched), &ending(&mut skipped), case);
    }
}
