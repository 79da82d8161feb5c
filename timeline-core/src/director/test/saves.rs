//! Saves that must be refused. The promises show that the others go on exactly.

use serde_json::{Value, json};

use super::*;

fn story() -> TimelineBuilder {
    marked(9.0, [signal("a", 2.0), wait("w", 2.0), signal("b", 5.0)])
}

/// What a new director of the story says of this one's save, with some of its values changed.
fn restored(director: &Director, changes: &[(&str, Value)]) -> Result<(), DirectorError> {
    let mut save = serde_json::to_value(director.save()).unwrap();
    for (pointer, value) in changes {
        *save.pointer_mut(pointer).expect(pointer) = value.clone();
    }
    direct(story()).restore(&serde_json::from_value(save).unwrap())
}

#[test]
fn a_save_of_another_version_or_another_asset_is_refused_by_name() {
    let newer = restored(&direct(story()), &[("/version", json!(2))]);
    assert!(matches!(newer, Err(DirectorError::SaveVersion(2))));
    let other = restored(&direct(marked(9.0, [])), &[]);
    assert!(matches!(other, Err(DirectorError::AssetChanged)));
}

#[test]
fn a_state_that_playing_could_not_reach_is_refused() {
    let after = |seconds, command: fn(&mut Director)| {
        let mut d = direct(story());
        d.step(seconds);
        command(&mut d);
        d
    };
    let (playing, waiting) = (after(1.0, |_| {}), after(3.0, |_| {}));
    let stopping = after(1.0, |d| d.stop_over(at(2.0)));
    let reversed = after(1.0, |d| d.set_speed(-1));
    let time = |seconds| json!(at(seconds));
    let skip = json!({ "to": null, "went_back": [] });
    for (director, changes) in [
        (&playing, vec![("/playhead/clock", time(-1.0))]),
        (&playing, vec![("/playhead/time", time(-1.0))]),
        (&playing, vec![("/playhead/passed", json!(1))]),
        (&playing, vec![("/playhead/speed", json!(Speed::from(-1)))]),
        (&reversed, vec![("/playhead/speed", json!(Speed::ONE))]),
        (&playing, vec![("/playhead/trail/owed", json!([3]))]),
        (&playing, vec![("/host_weight/from", json!(-1))]),
        (&playing, vec![("/host_weight/to", json!(-1))]),
        (&waiting, vec![("/playhead/passed", json!(1))]),
        (&waiting, vec![("/playhead/time", time(3.0))]),
        (&waiting, vec![("/playhead/phase/waiting/waited", time(4.0))]),
        (
            &waiting,
            vec![("/playhead/forward", json!(false)), ("/playhead/speed", json!(Speed::ZERO))],
        ),
        (&stopping, vec![("/playhead/phase/stopping/start", time(2.0))]),
        (&stopping, vec![("/playhead/phase/stopping/over", time(0.0))]),
        (&stopping, vec![("/playhead/phase/stopping/from", json!(2))]),
        (&stopping, vec![("/playhead/skipping", skip)]),
    ] {
        restored(director, &[]).unwrap();
        let result = restored(director, &changes);
        assert!(matches!(result, Err(DirectorError::DamagedSave)), "{changes:?}: {result:?}");
    }
    restored(&playing, &[("/playhead/trail/owed", json!([2]))]).unwrap();
}

#[test]
fn a_save_that_loops_nothing_is_refused() {
    let empty = direct(marked(0.0, []));
    let mut save = serde_json::to_value(empty.save()).unwrap();
    save["wrap"] = json!(Wrap::Loop);
    let result = empty.check_save(&serde_json::from_value(save).unwrap());
    assert!(matches!(result, Err(DirectorError::DamagedSave)));
}
