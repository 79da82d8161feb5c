//! A parent plays its children one after another, by their durations, and a director plays it as an asset.
//!
//! The parent works from its own time and keeps nothing between frames, so seeks and reverse need no code.

use std::any::Any;
use std::error::Error;

use timeline_core::{
    Bindings, Context, Director, FrameData, GraphError, Playable, PlayableAsset, PlayableBehaviour,
    PlayableGraph, Time,
};

/// The asset: tasks, and how long each takes.
struct Schedule(Vec<(&'static str, Time)>);

impl PlayableAsset for Schedule {
    fn duration(&self) -> Option<Time> {
        Some(self.0.iter().map(|(_, duration)| *duration).sum())
    }

    fn create_playable(
        &self,
        graph: &mut PlayableGraph,
        _: &Bindings,
    ) -> Result<Playable, GraphError> {
        let scheduler = graph.add(Scheduler)?;
        for &(name, duration) in &self.0 {
            let task = graph.add(Task(name))?;
            graph.node_mut(task)?.set_duration(duration).pause();
            graph.add_input(scheduler, task, 0.0)?;
        }
        Ok(scheduler)
    }
}

struct Scheduler;

impl Scheduler {
    fn schedule(cx: &mut Context) -> Result<(), GraphError> {
        let (mut time, count) = (cx.this().time(), cx.this().input_count());
        for port in 0..count {
            let task = cx.input(port)?;
            let duration = cx.node(task)?.duration().unwrap_or_default();
            // The last task also has the very end.
            let is_due = time >= Time::ZERO && (time < duration || port + 1 == count);
            if is_due {
                cx.node_mut(task)?.play().drive_time(time);
            } else {
                cx.node_mut(task)?.pause();
            }
            cx.set_weight(port, if is_due { 1.0 } else { 0.0 })?;
            time -= duration;
        }
        Ok(())
    }
}

impl PlayableBehaviour for Scheduler {
    fn prepare_frame(&mut self, cx: &mut Context, _: &FrameData) {
        Self::schedule(cx).expect("every input of a scheduler is connected");
    }
}

/// Writes its name and time on the output's board.
struct Task(&'static str);

impl PlayableBehaviour for Task {
    fn process_frame(&mut self, cx: &mut Context, _: &FrameData, board: &mut dyn Any) {
        if let Some(board) = board.downcast_mut::<String>() {
            *board += &format!("{} at {} s", self.0, cx.this().time());
        }
    }
}

fn run() -> Result<Vec<String>, Box<dyn Error>> {
    let tasks = [("knock", 1), ("open", 2), ("enter", 3)];
    let schedule = Schedule(tasks.map(|(name, seconds)| (name, Time::from_secs(seconds))).into());
    let mut director = Director::new(&schedule, &Bindings::new())?;
    let output = director.output_named("script").ok_or("a plain asset gets a script output")?;

    let mut lines = Vec::new();
    let mut advance = |director: &mut Director, millis| {
        director.graph_mut().output_mut(output)?.set_user_data(String::new());
        director.advance(Time::from_millis(millis));
        let board = director.graph().output(output)?.user_data::<String>().cloned();
        let (time, state) = (director.time(), director.state().name());
        lines.push(format!("{time} s, {state}: {}", board.unwrap_or_default()));
        Ok::<(), GraphError>(())
    };
    for millis in [500, 500, 2500, 9000] {
        advance(&mut director, millis)?;
    }
    director.seek(Time::from_secs(2));
    advance(&mut director, 0)?;
    director.set_speed(-1);
    advance(&mut director, 1250)?;
    Ok(lines)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", run()?.join("\n"));
    Ok(())
}

#[test]
fn one_task_plays_at_a_time_and_none_loses_time_at_a_join() {
    let expected = [
        "0.5 s, playing: knock at 0.5 s",
        "1 s, playing: open at 0 s",
        "3.5 s, playing: enter at 0.5 s",
        "6 s, finished: enter at 3 s",
        "2 s, playing: open at 1 s",
        "0.75 s, playing: knock at 0.75 s",
    ];
    assert_eq!(run().unwrap(), expected);
}
