//! Adding, moving and trimming clips.

use timeline_core::{Clip, Time};

use super::{Draft, Outcome, given, given_text, goals::ClipGoal, goals::ends_of, items::map_of};
use crate::{
    document::{Problem, Value},
    edit::{
        ClipId, ClipView, Edge, Field, TrackId,
        spelling::{Speller, rounded_up, spell},
    },
    kind::ClipSupport,
};

/// Whether the time at `key` of a clip uses the word `after`.
fn says_after(fields: &Value, key: &str) -> bool {
    let text = given_text(fields, key).unwrap_or_default();
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
    words.any(|word| word.eq_ignore_ascii_case("after"))
}

/// Whether a clip's start, and whether its end, is counted from the clip before.
fn follows(fields: &Value) -> (bool, bool) {
    let has_no_start = given(fields, "start").is_none() && given(fields, "during").is_none();
    let end = says_after(fields, "end") || says_after(fields, "duration");
    (has_no_start || says_after(fields, "start"), end)
}

impl Draft {
    /// Keeps the clip after the one at `path` where it is.
    pub(super) fn hold_next(&mut self, path: &Field) {
        let next =
            path.in_list().and_then(|(list, index)| self.tree.get(list.index(index + 1).steps()));
        let Some((id, fields)) = next.map(|next| (ClipId(next.uid), next.value)) else { return };
        let (Some(clip), (start, end)) = (self.view.clip(id), follows(fields)) else { return };
        if (start || end) && !self.goals.clips.contains_key(&id) {
            let (start, end) = (start.then(|| clip.start()), end.then(|| clip.end()));
            self.goals.clips.insert(id, ClipGoal { start, end, ..ClipGoal::default() });
            self.held.push(id);
        }
    }

    /// Gives a fixed time to each held clip whose distance from its new neighbour is a long decimal.
    pub(super) fn fix_held(&mut self) -> Outcome {
        let fps = self.fps();
        for id in std::mem::take(&mut self.held) {
            let Ok((clip, path)) = self.clip(id) else { continue };
            for (key, time) in [("start", clip.start()), ("end", clip.end())] {
                let written = given(clip.fields(), key).filter(|_| says_after(clip.fields(), key));
                let as_zero =
                    |name: &str| self.named_or_after(name, Some(Time::ZERO)).map(|_| Time::ZERO);
                let offset = written.and_then(|it| Speller { fps, find: &as_zero }.evaluate(it));
                if offset.is_some_and(|it| rounded_up(it, fps) != it) {
                    let fixed = spell(rounded_up(time, fps), fps, None);
                    self.tree.set(path.key(key).steps(), &fixed)?;
                    self.is_changed = true;
                }
            }
        }
        Ok(())
    }

    /// The list of a track's clips, and the place in it for one that starts at `start`: in time
    /// order, but never between a clip and one that follows it.
    fn place_for_clip(&self, track: TrackId, start: Time) -> Outcome<(Field, usize)> {
        let outline = self.outline();
        let row = outline.row(track)?;
        if let Some(kind) = row.kind.filter(|kind| kind.clips == ClipSupport::None) {
            return Err(Problem::new(format!("a `{}` track has no clips", kind.name)).into());
        }
        let passed = row.cursor.list("clips").take_while(|clip| {
            follows(clip.value) != (false, false)
                || self.span(ClipId(clip.uid), clip.value).is_none_or(|(other, _)| other <= start)
        });
        Ok((row.path.key("clips"), passed.count()))
    }

    pub(super) fn add_clip(&mut self, track: TrackId, start: Time, fields: &Value) -> Outcome {
        let (list, index) = self.place_for_clip(track, start)?;
        let mut map = map_of(fields, "clip")?;
        // The other clip is not known yet if this transaction has added it.
        let other = given_text(fields, "during");
        if other.is_some_and(|id| self.evaluate(&ends_of(id)[0]).is_none_or(|it| it == start)) {
            let id = ClipId(self.tree.insert(list.steps(), index, fields)?);
            self.applied.created.push(id.into());
            return Ok(());
        }
        // A copy keeps the length of its original, and none of its references to other times.
        let ends = match other {
            Some(id) => Some(ends_of(id)),
            None => given(fields, "start")
                .zip(given(fields, "end"))
                .map(|(a, b)| [a.clone(), b.clone()]),
        };
        let length =
            ends.and_then(|[start, end]| Some(self.evaluate(&end)? - self.evaluate(&start)?));
        let length = length.or_else(|| {
            let mut clips = self.view.tracks().iter().flat_map(|track| track.clips());
            let is_original = |clip: &&ClipView| {
                let theirs = clip.fields().as_map().into_iter().flatten();
                theirs.filter(|it| &**it.0 != "id").eq(map.iter().filter(|it| &**it.0 != "id"))
            };
            let original = given(fields, "end").and_then(|_| clips.find(is_original));
            original.map(|clip| clip.duration())
        });
        let like =
            self.value(&list.index(index.saturating_sub(1))).and_then(|it| given(it, "start"));
        let like = given(fields, "start").or(like);
        let at =
            ["start", "during", "duration", "end"].iter().find_map(|key| map.get_index_of(*key));
        let (at, _) = map.insert_before(
            at.unwrap_or(map.len()),
            "start".into(),
            spell(start, self.fps(), like),
        );
        if let Some(length) = length {
            map.insert_before(at + 1, "duration".into(), spell(length, self.fps(), like));
            map.retain(|key, _| !["end", "during"].contains(&&**key));
        }
        let id = ClipId(self.tree.insert(list.steps(), index, &Value::Map(map.into()))?);
        self.applied.created.push(id.into());
        Ok(())
    }

    pub(super) fn move_clip(&mut self, id: ClipId, start: Time) -> Outcome {
        let (clip, path) = self.clip(id)?;
        self.hold_next(&path);
        let goal = self.goals.clips.entry(id).or_default();
        let length = goal.start.zip(goal.end).map_or(clip.duration(), |(start, end)| end - start);
        (goal.start, goal.end) = (Some(start), Some(start + length));
        Ok(())
    }

    pub(super) fn move_to_track(&mut self, id: ClipId, track: TrackId) -> Outcome {
        let (clip, path) = self.clip(id)?;
        let (start, _) = self.span(id, clip.fields()).unwrap_or((clip.start(), clip.end()));
        let (to, index) = self.place_for_clip(track, start)?;
        let Some((from, old_index)) = path.in_list().filter(|(from, _)| *from != to) else {
            return Ok(());
        };
        self.move_clip(id, start)?;
        // On another track, `after` would mean the end of an unrelated clip.
        let fields = self.value(&path).cloned().unwrap_or_default();
        if follows(&fields).0 {
            let start = spell(start, self.fps(), given(&fields, "start"));
            self.tree.set_before(path.key("start").steps(), &start, &["duration", "end"])?;
        }
        let item = self.tree.detach(from.steps(), old_index)?;
        // Another source, on another actor, may have another length; the goal then restores the present length.
        Ok(self.tree.attach(to.steps(), index, item)?)
    }

    pub(super) fn trim(&mut self, id: ClipId, edge: Edge, to: Time) -> Outcome {
        let (clip, path) = self.clip(id)?;
        let (start, end) = match edge {
            Edge::Start => (to, clip.end()),
            Edge::End => (clip.start(), to),
        };
        if start >= end {
            let problem = Problem::new("this trim would leave nothing of the clip");
            return Err(problem.with_hint("remove the clip instead").into());
        }
        self.hold_next(&path);
        self.cut(&clip, id, &path, start, end)
    }

    pub(super) fn roll(&mut self, before: ClipId, after: ClipId, to: Time) -> Outcome {
        let ((first, first_path), (second, second_path)) = (self.clip(before)?, self.clip(after)?);
        if before == after || to <= first.start() || to >= second.end() {
            let problem = Problem::new("this roll would leave nothing of a clip");
            return Err(problem.with_hint("remove that clip instead").into());
        }
        self.hold_next(&first_path);
        self.hold_next(&second_path);
        self.cut(&first, before, &first_path, first.start(), to)?;
        self.cut(&second, after, &second_path, to, second.end())
    }

    /// Makes the clip `id` at `path` play what `clip` does, or would, from `start` to `end`.
    pub(super) fn cut(
        &mut self,
        clip: &ClipView,
        id: ClipId,
        path: &Field,
        start: Time,
        end: Time,
    ) -> Outcome {
        let distance = |time: Time| match clip.speed_ramp() {
            Some(ramp) => ramp.distance_at(time - clip.start()),
            None => (time - clip.start()) * clip.speed(),
        };
        let clip_in = match clip.is_reversed() {
            true => clip.source_span().end - distance(end),
            false => clip.clip_in() + distance(start),
        };
        let track = self.view.track(clip.track());
        let kind = track.and_then(|it| self.view.loader().registry().kind(it.kind()));
        let is_timeless =
            kind.is_some_and(|kind| kind.is_timeless) || clip.source_length() == Some(Time::ZERO);
        let clip_in = Some(clip_in).filter(|&clip_in| !is_timeless && clip_in != clip.clip_in());
        let rest = clip_in.map_or(Some(clip.duration()), |clip_in| rest(clip, clip_in));
        // No length equals this, so a `duration` is written if the rest is not known.
        let rest = rest.or(Some(Time::MIN));
        self.goals.clips.insert(id, ClipGoal { start: Some(start), end: Some(end), clip_in, rest });
        self.is_stale = true;

        // The keys of a speed count from the clip's start.
        let keys = path.key("speed").key("keys");
        let speller = Speller { fps: self.fps(), find: &|name| self.named(name) };
        let shifted = self.value(&keys).and_then(Value::as_list).into_iter().flatten().map(|key| {
            let time = key.get("time")?;
            speller.respell(time, speller.evaluate(time)? - (start - clip.start()), None)
        });
        for (index, time) in shifted.collect::<Vec<_>>().into_iter().enumerate() {
            if let Some(time) = time {
                self.tree.set(keys.index(index).key("time").steps(), &time)?;
            }
        }
        Ok(())
    }

    pub(super) fn set_ease(&mut self, id: ClipId, edge: Edge, duration: Time) -> Outcome {
        let key = if edge == Edge::Start { "ease_in" } else { "ease_out" };
        let path = self.path(id)?.key(key);
        match self.value(&path) {
            Some(Value::Map(_)) => {
                self.goals.set_point(id, Field::from(key).key("duration"), duration)
            }
            _ if duration == Time::ZERO => self.tree.remove(path.steps())?,
            _ => self.goals.set_point(id, key.into(), duration),
        }
        Ok(())
    }
}

/// How long the clip would last from `clip_in` if it had no `duration`.
fn rest(clip: &Clip, clip_in: Time) -> Option<Time> {
    let length = clip.source_length().filter(|_| clip.speed_ramp().is_none())?;
    let clip_in = if clip.is_looping() { clip_in.wrapped(length) } else { clip_in };
    Some(clip.speed().time_to_cover(length - clip_in))
}
