//! Lays nested tracks and stacks out flat, in the timeline's own time.

use std::ops::Range;

use super::item::{Item, Marker};
use crate::files::import::draft::Notes;

pub(super) struct Layout<'a> {
    pub(super) duration: f64,
    pub(super) lanes: Vec<Lane<'a>>,
    /// Those of the whole edit.
    pub(super) markers: Vec<(f64, &'a Marker)>,
    pub(super) notes: Notes,
}

/// What becomes one track.
#[derive(Default)]
pub(super) struct Lane<'a> {
    pub(super) name: String,
    pub(super) is_audio: bool,
    pub(super) enabled: bool,
    pub(super) clips: Vec<Placed<'a>>,
    /// Pairs of clips with one span each, which cross-fade over the cuts below.
    pub(super) dissolves: Vec<Placed<'a>>,
    pub(super) markers: Vec<(f64, &'a Marker)>,
}

#[derive(Clone)]
pub(super) struct Placed<'a> {
    pub(super) item: &'a Item,
    /// What can be seen of it.
    pub(super) span: Range<f64>,
    pub(super) source_start: f64,
    pub(super) speed: f64,
    pub(super) enabled: bool,
    /// The lengths of linear eases in and out.
    pub(super) eases: [Option<f64>; 2],
}

/// What the tracks and stacks that hold an item impose on it.
#[derive(Clone)]
struct Enclosing {
    lane: Option<usize>,
    window: Range<f64>,
    speed: f64,
    enabled: bool,
}

impl<'a> Layout<'a> {
    pub(super) fn new(root: &'a Item, notes: Notes) -> Result<Self, String> {
        let duration = root.trim()?.1;
        let mut layout = Self { duration, lanes: Vec::new(), markers: Vec::new(), notes };
        let outer = Enclosing { lane: None, window: 0.0..duration, speed: 1.0, enabled: true };
        layout.place(root, 0.0, outer)?;
        Ok(layout)
    }

    /// Places an item that starts at `start`, and returns its length.
    fn place(&mut self, item: &'a Item, start: f64, mut outer: Enclosing) -> Result<f64, String> {
        let (trim, length) = item.trim()?;
        outer.window = outer.window.start.max(start)..outer.window.end.min(start + length);
        outer.speed *= speed(item, &mut self.notes);
        match outer.lane {
            None if item.schema() != "Stack" => {
                let is_audio = item.kind.as_deref() == Some("Audio");
                let enabled = outer.enabled && item.is_enabled();
                outer.lane = Some(self.add_lane(item.name(), is_audio, enabled));
            }
            _ => outer.enabled &= item.is_enabled(),
        }
        let markers = outer.lane.map_or(&mut self.markers, |lane| &mut self.lanes[lane].markers);
        for marker in item.markers().iter().filter(|_| outer.enabled) {
            let time = start + marker.marked_range.start() - trim;
            let (seen, end) = (&outer.window, time + marker.marked_range.duration());
            // One that spans the cut begins there.
            if seen.start <= seen.end
                && time <= seen.end + 1e-6
                && (time >= seen.start - 1e-6 || end > seen.start + 1e-6)
            {
                markers.push((time.max(seen.start), marker));
            } else {
                let name = marker.name.as_deref().unwrap_or("");
                let note = format!(
                    "it is left out: at {time:.3} s it lies in a part that is trimmed away"
                );
                self.notes.add("marker", name, note);
            }
        }

        match (item.schema(), outer.lane) {
            ("Stack", _) => {
                for (place, child) in item.children().iter().enumerate() {
                    // Layers over the first need lanes of their own, and so does sound among pictures.
                    let lane = outer.lane.map(|lane| {
                        let Lane { name, is_audio, enabled, .. } = &self.lanes[lane];
                        let is_own_audio =
                            child.kind.as_deref().map_or(*is_audio, |kind| kind == "Audio");
                        if place == 0 && is_own_audio == *is_audio {
                            return lane;
                        }
                        self.add_lane(&format!("{name} {}", place + 1), is_own_audio, *enabled)
                    });
                    self.place(child, start - trim, Enclosing { lane, ..outer.clone() })?;
                }
            }
            ("Track", Some(lane)) => self.place_in_turn(item, start - trim, lane, &outer)?,
            ("Clip", Some(lane)) => {
                let Enclosing { window: mut span, speed, mut enabled, .. } = outer;
                if span.is_empty() {
                    // Past the end it cannot be seen anyway. Elsewhere it would show over other clips.
                    span = start..start + length;
                    enabled &= start >= self.duration || length == 0.0;
                    self.notes.add("clip", item.name(), format_args!("the range of what holds it leaves nothing of it to see; it is kept at {start:.3} s"));
                }
                // A reversed clip ends on the first of its source.
                let unseen =
                    if speed < 0.0 { start + length - span.end } else { span.start - start };
                let source_start = trim + unseen * speed.abs();
                self.lanes[lane].clips.push(Placed {
                    item,
                    span,
                    source_start,
                    speed,
                    enabled,
                    eases: [None; 2],
                });
            }
            ("Gap", _) => {}
            (schema, _) => self.notes.add(
                "item",
                item.name(),
                format_args!("a {schema:?} is not known here, and becomes a gap"),
            ),
        }
        Ok(length)
    }

    fn place_in_turn(
        &mut self,
        track: &'a Item,
        mut time: f64,
        lane: usize,
        outer: &Enclosing,
    ) -> Result<(), String> {
        let (mut transitions, mut clip_before) = (Vec::new(), None);
        for child in track.children() {
            let next = self.lanes[lane].clips.len();
            if child.schema() == "Transition" {
                transitions.extend(child.is_enabled().then_some((child, time, clip_before, next)));
            } else {
                time += self.place(child, time, outer.clone())?;
                clip_before = self.lanes[lane].clips.len().checked_sub(1);
            }
        }
        for (transition, cut, before, after) in transitions {
            self.lanes[lane].add_transition(
                transition,
                (cut, &outer.window),
                [before, Some(after)],
                &mut self.notes,
            );
        }
        Ok(())
    }

    fn add_lane(&mut self, name: &str, is_audio: bool, enabled: bool) -> usize {
        self.lanes.push(Lane { name: name.to_owned(), is_audio, enabled, ..Lane::default() });
        self.lanes.len() - 1
    }
}

impl Lane<'_> {
    /// `near` are the places of the clips that may end and start at the cut. Only `window` can be seen.
    fn add_transition(
        &mut self,
        transition: &Item,
        (cut, window): (f64, &Range<f64>),
        near: [Option<usize>; 2],
        notes: &mut Notes,
    ) {
        let [early, late] = [transition.in_offset, transition.out_offset]
            .map(|offset| offset.map_or(0.0, |time| time.seconds.max(0.0)));
        let meets = |place: usize, edge: fn(&Placed) -> f64| {
            self.clips
                .get(place)
                .is_some_and(|clip| clip.enabled && (edge(clip) - cut).abs() < 1e-6)
        };
        let before = near[0].filter(|&place| meets(place, |clip| clip.span.end));
        let after = near[1].filter(|&place| meets(place, |clip| clip.span.start));
        let mut note = |note: &str| {
            notes.add("transition", transition.name(), format_args!("at {cut:.3} s, {note}"))
        };
        if transition.transition_type.as_deref().is_some_and(|kind| kind != "SMPTE_Dissolve") {
            note("it is taken to be a dissolve");
        }
        if let (Some(before), Some(after), false) = (before, after, self.is_audio) {
            let span = (cut - early).max(window.start)..(cut + late).min(window.end);
            self.dissolves.extend([(before, [None, Some(0.0)]), (after, [Some(0.0), None])].map(
                |(place, eases)| {
                    let clip = &self.clips[place];
                    let source_start =
                        clip.source_start + (span.start - clip.span.start) * clip.speed.abs();
                    Placed { span: span.clone(), source_start, eases, ..clip.clone() }
                },
            ));
            return;
        }
        let (falls, rises) = (before.filter(|_| early > 0.0), after.filter(|_| late > 0.0));
        falls.into_iter().for_each(|place| self.clips[place].eases[1] = Some(early));
        rises.into_iter().for_each(|place| self.clips[place].eases[0] = Some(late));
        if falls.is_none() && rises.is_none() {
            note("it is left out, as no clip lies under it");
        } else if (before.is_some() && late > 0.0) || (after.is_some() && early > 0.0) {
            note("it becomes eases that stop at the cut, as the clips are not lengthened");
        }
    }
}

/// The product of an item's own speed effects.
fn speed(item: &Item, notes: &mut Notes) -> f64 {
    let mut note = |note: &str| notes.add("item", item.name(), note);
    let mut speed = 1.0;
    for effect in item.effects() {
        match (effect.schema.split('.').next(), effect.time_scalar) {
            (Some("FreezeFrame"), _) => speed = 0.0,
            (_, Some(scalar)) => speed *= scalar.clamp(-1e6, 1e6),
            _ => {
                let name = effect
                    .effect_name
                    .as_deref()
                    .filter(|name| !name.is_empty())
                    .unwrap_or(&effect.schema);
                note(&format!("its effect {name:?} is left out"));
            }
        }
    }
    let mut inner = std::iter::successors(Some(item), |it| it.children().first());
    if speed != 1.0 && inner.any(|it| it.children().len() > 1) {
        note("its speed is given to each clip in it, and their cuts stay where they were");
    }
    speed
}
