//! A stage gives the same bits on any number of threads.

use timeline_tracks::stage::Play;
use timeline_tracks::{Sequence, Stage, Time};

const ACTORS: usize = 40;

/// Each actor is under an animator and three directors, which lie in another order than they were added in.
fn crowd(threads: usize) -> (Vec<u32>, Vec<String>) {
    let model = timeline_fixtures::path("assets/character.glb");
    let sequence = |head: &str, track: &str| {
        let actors = format!("actors: {{ hero: {{ model: {model:?}, animator: idle }} }}");
        let tracks = format!("tracks: [{{ type: animation, actor: hero, {track} }}]");
        Sequence::from_yaml(&format!("{head}\n{actors}\n{tracks}")).unwrap()
    };
    let sequences = [
        sequence("wrap: loop\noutput_weight: 0.6", "clips: [{ animation: run }]"),
        sequence("wrap: loop", "root_motion: root, clips: [{ animation: walk, ease_in: 0.5 }]"),
        sequence(
            "wrap: none\noutput_weight: { value: 0.8, fade_out: 0.4 }",
            "on_finish: keep, clips: [{ animation: wave, duration: 0.7 }]",
        ),
    ];
    let mut stage = Stage::new();
    stage.set_threads(threads);
    let hero = sequences[0].actor("hero").unwrap();
    let actors: Vec<_> = (0..ACTORS).map(|_| stage.spawn(hero).unwrap()).collect();
    for (turn, sequence) in sequences.iter().enumerate() {
        for (index, &actor) in actors.iter().enumerate() {
            let play = Play::new().bind("hero", actor).priority(((index >> turn) % 3) as i32);
            let player = stage.play_with(sequence, &play).unwrap();
            stage.director_mut(player).unwrap().seek(Time::from_millis(index as i64 % 4 * 50));
        }
    }
    let (mut bits, mut events) = (Vec::new(), Vec::new());
    for _ in 0..8 {
        stage.advance(Time::from_millis(130));
        events.extend(stage.drain_events().map(|event| {
            format!("{:?} of {} at {}", *event, event.player().index(), event.clock())
        }));
        for (_, actor) in stage.scene().iter() {
            let numbers = actor.matrices().iter().flat_map(|matrix| matrix.to_cols_array());
            bits.extend(numbers.chain(actor.placement().position.to_array()).map(f32::to_bits));
        }
    }
    (bits, events)
}

#[test]
fn layered_directors_give_the_same_poses_and_events_on_any_number_of_threads() {
    let alone = crowd(1);
    assert!(alone.1.len() >= ACTORS);
    for threads in [2, 3, 7] {
        assert!(crowd(threads) == alone, "{threads} threads");
    }
}
