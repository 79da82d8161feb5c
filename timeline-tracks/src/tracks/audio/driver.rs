//! The run-time half of sound: it turns each step into spans for a sink.

mod routing;
mod space;
mod voicing;

use timeline_core::{OutputKind, Target, Time, UpdateMode};

use routing::Routing;
use space::{Bearing, GRID, Space};

use super::sweeper::{Sweeper, cut_before_event};
use super::voices::Voices;
use super::{AudioSink, OUTPUT};
use crate::kind::{OutputDriver, Phase, Player, Step};
use crate::scene::{Scene, Transform};
use crate::tracks::camera::CameraDriver;

/// Plays a stage's audio outputs into an [`AudioSink`]. Without one it does nothing.
#[derive(Debug, Default)]
pub struct AudioDriver {
    mixdown: Option<Box<Mixdown>>,
    sweeper: Sweeper,
    listener: Option<Transform>,
}

#[derive(Debug)]
struct Mixdown {
    sink: AudioSink,
    voices: Voices,
    routing: Routing,
    space: Space,
}

impl AudioDriver {
    /// Sends all sound to `sink` from the next step on, in place of any earlier one.
    pub fn attach(&mut self, sink: AudioSink) {
        let (voices, routing, space) = Default::default();
        self.mixdown = Some(Box::new(Mixdown { sink, voices, routing, space }));
        self.sweeper = Sweeper::default();
    }

    /// Drops the sink, which ends its sound at once.
    pub fn detach(&mut self) {
        self.mixdown = None;
    }

    /// Sets where sounds on actors are heard from, looking down -Z. With `None` it is the current camera.
    pub fn set_listener(&mut self, listener: Option<Transform>) {
        self.listener = listener;
    }
}

impl OutputDriver for AudioDriver {
    fn kind(&self) -> OutputKind {
        OUTPUT
    }

    fn phase(&self) -> Phase {
        Phase::Sound
    }

    fn is_at_rest(&self) -> bool {
        self.mixdown.is_none()
    }

    fn drive(&mut self, scene: &mut Scene, step: &Step) {
        let clock = step.clock(UpdateMode::AudioClock);
        let Some(mixdown) = self.mixdown.as_mut().filter(|_| !clock.is_empty()) else { return };
        let listener =
            self.listener.or_else(|| Some(step.earlier::<CameraDriver>()?.view()?.transform()));
        let bearing = |target: Target| match (&listener, scene.get(target.into())) {
            (Some(listener), Some(actor)) => Bearing::of(actor.placement().position, listener),
            _ => Bearing::default(),
        };
        mixdown.routing.begin_step(clock.start, &mut mixdown.sink);
        mixdown.sink.begin(clock.clone());
        let targets = step.outputs().filter_map(|(_, output)| output.target());
        mixdown.space.begin_step(clock.start, targets, bearing);
        self.sweeper.for_each(step, |swept| mixdown.add(swept));
        let Mixdown { sink, voices, routing, space } = &mut **mixdown;
        space.end_step(&clock, bearing);
        routing.end_step(clock.end, voices, sink);
        voices.play(clock, sink);
        sink.commit();
    }

    /// The old voices ramp out as the new ones ramp in, which adds up to what they have in common.
    fn reload(&mut self, _: &Scene, _: &Player, new: &Player) {
        let Some(mixdown) = &mut self.mixdown else { return };
        mixdown.voices.cut(new.id());
        mixdown.routing.vacate(new.id());
        self.sweeper.forget(new.id());
    }

    fn next_cut(&self, now: &Step) -> Option<(UpdateMode, Time)> {
        let mixdown = self.mixdown.as_ref()?;
        let mut targets = now.outputs().filter_map(|(_, output)| output.target()).peekable();
        let event = cut_before_event(now);
        let grid = match targets.peek() {
            Some(_) => GRID,
            None if mixdown.sink.is_live() => return event,
            // This bounds how much of a long sound one step holds in memory.
            None => Time::SECOND,
        };
        // An actor's first position must not depend on the length of the first step either.
        let length = if targets.all(|target| mixdown.space.knows(target)) {
            grid - now.clock(UpdateMode::AudioClock).end.wrapped(grid)
        } else {
            Time::FLICK
        };
        event.filter(|it| it.1 < length).or(Some((UpdateMode::AudioClock, length)))
    }
}
