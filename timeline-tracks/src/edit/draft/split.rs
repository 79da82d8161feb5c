//! Cuts a clip in two that play as it did.

use timeline_core::{Extrapolation, Time};

use super::{Draft, Outcome, given, goals::ends_of};
use crate::{
    document::{Problem, Value, quote},
    edit::{ClipId, ClipView, Field},
};

impl Draft {
    pub(super) fn split(&mut self, id: ClipId, at: Time) -> Outcome {
        let (clip, first) = self.clip(id)?;
        self.check_split(&clip, at)?;
        let Some((list, index)) = first.in_list() else { return Ok(()) };
        let fields = clip.fields();
        if let Some(other) = given(fields, "during").and_then(Value::spelling) {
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
        if let Some(name) = given(fields, "id").and_then(Value::spelling) {
            self.hand_on_end(name.trim(), &second)?;
        }
        self.cut(&clip, id, &first, clip.start(), at)?;
        self.cut(&clip, new, &second, at, clip.end())?;
        if let Some(goal) = self.goals.clips.get_mut(&new) {
            goal.clip_in.get_or_insert(clip.clip_in());
        }
        self.applied.created.push(new.into());
        Ok(())
    }

    /// The halves cannot share a fade, or a span that repeats.
    fn check_split(&self, clip: &ClipView, at: Time) -> Result<(), Problem> {
        if at <= clip.start() || at >= clip.end() {
            return Err(format!(
                "the clip runs from {} s to {} s, so it cannot be split at {at} s",
                clip.start(),
                clip.end()
            )
            .into());
        }
        let track = self.view.track(clip.track());
        let others =
            track.into_iter().flat_map(|track| track.clips_in(at - Time::FLICK..at + Time::FLICK));
        let is_in_the_way = |other: &ClipView| {
            let lies_inside = other.start() >= clip.start() && other.end() == at;
            other.id() != clip.id() && (lies_inside || (other.start() < at && at < other.end()))
        };
        let repeats = |gap, is_filled| {
            is_filled && matches!(gap, Extrapolation::Loop | Extrapolation::PingPong)
        };
        let ((pre, post), active) = (clip.extrapolation(), clip.active_span());
        if others.into_iter().any(is_in_the_way) {
            Err(Problem::new("a clip cannot be split where it overlaps another")
                .with_hint("split it outside the cross-fade"))
        } else if at < clip.start() + clip.ease_in().duration()
            || at > clip.end() - clip.ease_out().duration()
        {
            Err(Problem::new("a clip cannot be split inside its ease")
                .with_hint("split it further in, or shorten the ease first"))
        } else if repeats(pre, active.start < clip.start())
            || repeats(post, active.end > clip.end())
        {
            Err(Problem::new(
                "this clip repeats its whole span before or after it, which half of it could not",
            )
            .with_hint("remove its `pre` or `post` first"))
        } else {
            Ok(())
        }
    }

    /// Makes what names the end of the clip `name` name that of its `second` half.
    fn hand_on_end(&mut self, name: &str, second: &Field) -> Outcome {
        self.tree.remove(second.key("id").steps())?;
        let is_free = |new: &String| self.count_ids(new) == 0;
        let new = (2..).map(|number| format!("{name}_{number}")).find(is_free).unwrap_or_default();
        let (is_shared, labels) = (self.count_ids(name) > 1, self.view.clone());
        if self.redirect(name, name, &new)? {
            if is_shared {
                let problem =
                    format!("other clips share the id {}, and its end is in use", quote(name));
                return Err(Problem::new(problem)
                    .with_hint("give this clip an id of its own")
                    .into());
            }
            self.tree.set(second.key("id").steps(), &new.as_str().into())?;
        }
        // An included file's label may name it too, and only an override can hold that.
        for (label, time) in labels.sequence().times().labels() {
            self.goals.set_label(label, time);
        }
        Ok(())
    }
}
