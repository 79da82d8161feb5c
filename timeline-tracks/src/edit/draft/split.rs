//! Cuts a clip in two that play as it did.

use timeline_core::timeline::MarkerKind;
use timeline_core::{Extrapolation, Marker, Time, Timeline};

use super::{Draft, Outcome, given_text, goals::ends_of};
use crate::tracks::animation::MoveClip;
use crate::{
    document::{Problem, normalize, quote, seconds_apart},
    edit::{ClipId, ClipView, Field, TrackView},
};

impl Draft {
    pub(super) fn split(&mut self, id: ClipId, at: Time) -> Outcome {
        let (clip, first) = self.clip(id)?;
        self.check_split(&clip, at)?;
        let Some((list, index)) = first.in_list() else { return Ok(()) };
        let fields = clip.fields();
        if let Some(other) = given_text(fields, "during") {
            for (key, end) in ["start", "end"].into_iter().zip(ends_of(other)) {
                self.tree.set(first.key(key).steps(), &end)?;
            }
            self.tree.remove(first.key("during").steps())?;
        }
        let (new, second) = (ClipId(self.tree.repeat(list.steps(), index)?), list.index(index + 1));
        if self.value(&second.key("start")).is_some() {
            self.tree.set(second.key("start").steps(), &"after".into())?;
        }
        // `from` is where root motion starts; the second half goes on from where the first ends.
        for (half, keys) in
            [(&first, &["ease_out", "post"][..]), (&second, &["ease_in", "pre", "from"])]
        {
            keys.iter().try_for_each(|key| self.tree.remove(half.key(key).steps()))?;
        }
        if let Some(name) = given_text(fields, "id") {
            self.redirect_end(name.trim(), &second)?;
        }
        self.cut(&clip, id, &first, clip.start(), at)?;
        self.cut(&clip, new, &second, at, clip.end())?;
        if let Some(goal) = self.goals.clips.get_mut(&new) {
            goal.clip_in.get_or_insert(clip.clip_in());
        }
        self.applied.created.push(new.into());
        Ok(())
    }

    /// The halves cannot share a fade, a marker, or a span that repeats.
    fn check_split(&self, clip: &ClipView, at: Time) -> Result<(), Problem> {
        let (start, end, active) = (clip.start(), clip.end(), clip.active_span());
        let (pre, post) = clip.extrapolation();
        let repeats = |gap| matches!(gap, Extrapolation::Loop | Extrapolation::PingPong);
        let (cause, hint) = if at <= start || at >= end {
            let [start, end, at] = seconds_apart([start, end, at]);
            let problem = format!("the clip runs from {start} to {end}, which leaves out {at}");
            return Err(Problem::new(problem).with_hint("split it at a time between"));
        } else if clip.asset_as::<MoveClip>().is_some() {
            ("on its way to a place", "end it at a mark, and add a move on from there")
        } else if self.would_change_blends(clip, at) {
            ("where it overlaps another", "split it outside the overlap")
        } else if at < start + clip.ease_in().duration() || at > end - clip.ease_out().duration() {
            ("inside its ease", "split it further in, or shorten the ease first")
        } else if (repeats(pre) && active.start < start) || (repeats(post) && active.end > end) {
            ("while it repeats its whole span", "remove its `pre` or `post` first")
        } else if has_nested_marker(clip, at) {
            ("on a nested marker, which both halves would fire", "split it a frame away")
        } else if clip.is_looping() && nested_markers(clip).any(|(_, it)| it.times().is_some()) {
            (
                "while it loops over a marker that fires only so often",
                "use two clips that do not loop",
            )
        } else if self.has_run_ahead(clip, at) {
            ("after a wait or a jump that it runs through", "split it before that")
        } else if given_text(clip.fields(), "id")
            .is_some_and(|id| !self.clips_that_play(&normalize(id.trim())).is_empty())
        {
            (
                "while a lip-sync clip follows it",
                "remove that clip first, and add one for each half",
            )
        } else {
            return Ok(());
        };
        Err(Problem::new(format!("a clip cannot be split {cause}")).with_hint(hint))
    }

    /// Whether it may be ahead of the playhead at a time, where a second half would start afresh.
    fn has_run_ahead(&self, clip: &ClipView, at: Time) -> bool {
        let Some(track) = self.view.track(clip.track()).and_then(TrackView::resolved) else {
            return false;
        };
        let markers = self.view.sequence().timeline().all_markers();
        markers.filter(|(time, _)| clip.start() < *time && *time <= at).any(|(time, marker)| {
            let is_wait = marker.kind() == MarkerKind::Wait;
            let ways = marker.choices().iter().map(|it| it.1).chain(marker.destination());
            let mut landings = ways.map(|to| time + (to - marker.time()));
            let leaps = landings.any(|to| to != time && clip.span().contains(&to));
            (is_wait && track.runs_through_waits()) || (leaps && track.runs_through_jumps())
        })
    }

    /// Whether the halves would cross-fade with other clips differently from the whole. A clip
    /// cross-fades with the next one to start, if that one outlasts it.
    fn would_change_blends(&self, clip: &ClipView, at: Time) -> bool {
        let track = self.view.track(clip.track()).into_iter();
        let others = track.flat_map(|track| track.clips_in(clip.span()));
        let others: Vec<_> = others.filter(|other| other.id() != clip.id()).collect();
        let is_inside_first =
            |other: &&ClipView| other.start() >= clip.start() && other.start() < at;
        let outlasts = |other: &&ClipView| {
            (at..clip.end()).contains(&other.start()) && other.end() >= clip.end()
        };
        others.iter().any(|other| other.start() < at && at < other.end())
            || others.iter().filter(|it| is_inside_first(it)).any(|other| other.end() == at)
            || (others.iter().any(is_inside_first) && others.iter().any(outlasts))
    }

    /// Makes what names the end of the clip `name` name that of its `second` half.
    fn redirect_end(&mut self, name: &str, second: &Field) -> Outcome {
        self.tree.remove(second.key("id").steps())?;
        let is_free = |new: &String| self.count_ids(new) == 0;
        let new = (2..).map(|number| format!("{name}_{number}")).find(is_free).unwrap_or_default();
        let is_shared = self.count_ids(name) > 1;
        if self.redirect(name, name, &new)? {
            if is_shared {
                let problem =
                    format!("other clips share the id {}, and its end is in use", quote(name));
                let hint = "give this clip an id of its own";
                return Err(Problem::new(problem).with_hint(hint).into());
            }
            self.tree.set(second.key("id").steps(), &new.as_str().into())?;
        }
        // An included file's label may name it too, and only an override can hold that.
        for (label, time) in self.view.sequence().times().labels() {
            self.goals.set_label(label, time);
        }
        Ok(())
    }
}

fn nested_markers(clip: &ClipView) -> impl Iterator<Item = (Time, &Marker)> {
    clip.asset().as_timeline().into_iter().flat_map(Timeline::all_markers)
}

fn has_nested_marker(clip: &ClipView, at: Time) -> bool {
    let local = clip.local_time_at(at);
    let source = if clip.is_looping() { clip.source_time_of(local) } else { local };
    nested_markers(clip).any(|(time, _)| time == source)
}
