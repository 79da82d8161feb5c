//! The least that a host does: load, play, advance, and read a pose and the events.

use timeline_tracks::{Sequence, Stage, Time};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sequence = Sequence::load(timeline_fixtures::path("demo.yaml"))?;
    let mut stage = Stage::new();
    stage.play(&sequence)?;
    while stage.clock() < sequence.duration() {
        stage.advance(Time::from_millis(500));
        let hero = stage.actor("hero")?;
        println!(
            "{:4} s: at {:.2}, {} matrices",
            stage.clock(),
            hero.placement().position,
            hero.matrices().len()
        );
        stage
            .drain_events()
            .for_each(|event| println!("        {}", event.name().unwrap_or(event.kind().name())));
    }
    Ok(())
}

#[test]
fn the_demo_plays_to_its_end() {
    assert!(main().is_ok());
}
