use super::*;
use crate::Sequence;

#[test]
fn only_tracks_that_are_or_were_active_are_read_and_each_under_its_own_name() {
    let track = |at| {
        format!("{{ type: custom, name: t{at}, clips: [{{ name: c, start: {at}, duration: 1 }}] }}")
    };
    let text = format!(
        "tracks: [{{ type: custom, name: late, if: on, clips: [{{ name: c, duration: 50 }}] }}, {}]",
        (0..50).map(track).collect::<Vec<_>>().join(", ")
    );
    let mut run = Run::new(&Sequence::from_yaml(&text).unwrap(), None).unwrap();
    let mut sampler = Sampler::new(&[]);
    let mut step = |run: &mut Run, millis| {
        run.advance(Time::from_millis(millis)).unwrap();
        sampler.sample(run).unwrap();
        let plays = |name: &&str| {
            *sampler.reading(&format!("tracks.{name}.clips.c")) == Reading::Bool(true)
        };
        let playing: Vec<_> = ["late", "t0", "t1", "t2"].into_iter().filter(plays).collect();
        (sampler.frame().unwrap().tracks.len(), playing.join(" "))
    };
    let first = [0, 500, 500, 500].map(|millis| step(&mut run, millis));
    assert_eq!(first, [(50, "t0"), (1, "t0"), (2, "t1"), (1, "t1")].map(|it| (it.0, it.1.into())));
    run.director_mut().set_flag("on", true);
    assert_eq!(step(&mut run, 1000), (51, "late t2".into()));
    run.director_mut().seek(Time::ZERO);
    assert_eq!(step(&mut run, 0).1, "late t0");
}
