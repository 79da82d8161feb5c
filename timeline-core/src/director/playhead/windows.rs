//! The `enter` and `exit` events of clips. A window is one playing of such a clip. The playhead lists
//! the windows that it is in, and updates that list whenever it moves or a condition changes.

use super::{PlaybackInfo, Playhead, PlayheadContext};
use crate::director::{Event, EventKind, ExitReason};
use crate::time::Time;
use crate::timeline::Window;

impl Playhead {
    /// Where it enters a window and where it leaves it, going the way that it does.
    fn edges(&self, window: &Window) -> [Time; 2] {
        let (start, end) = (window.span.start, window.span.end);
        if self.forward { [start, end] } else { [end, start] }
    }

    fn is_inside(&self, window: &Window) -> bool {
        window.span.contains(&if self.forward { self.time } else { self.time - Time::FLICK })
    }

    /// Whether it has yet to meet an edge at the very time that it is at.
    fn is_before_edge(&self, info: &PlaybackInfo) -> bool {
        let ahead = info.cues.in_order(self.forward).iter().skip(self.passed);
        ahead.take_while(|cue| cue.time == self.time).any(|cue| info.cues.is_edge(*cue))
    }

    /// Whether it stands on the far edge of a window and has not left by it, as on a wait there.
    fn is_about_to_leave(&self, window: &Window, info: &PlaybackInfo) -> bool {
        self.edges(window)[1] == self.time && self.is_before_edge(info)
    }

    fn window_event(&self, window: &Window, reason: Option<ExitReason>, time: Time) -> Event {
        let kind = if reason.is_some() { EventKind::Exit } else { EventKind::Enter };
        Event { time, reason, source: Some(window.source.clone()), ..self.event(kind) }
    }

    /// Leaves the windows that no longer hold and enters those that do. It was at `from` before
    /// whatever `cause` names.
    #[inline]
    pub(in crate::director) fn follow_windows(
        &mut self,
        cause: ExitReason,
        from: Time,
        cx: &mut PlayheadContext,
    ) {
        if !cx.info.cues.windows().is_empty() && !self.is_over(cx.info) {
            self.leave_windows(cause, from, cx);
            self.enter_windows(cx.info, Some(cx.events));
        }
    }

    fn leave_windows(&mut self, cause: ExitReason, from: Time, cx: &mut PlayheadContext) {
        let mut open = std::mem::take(&mut self.open);
        open.retain(|&place| {
            let window = &cx.info.cues.windows()[place];
            let stays = self.is_inside(window)
                || (cause == ExitReason::Condition && self.is_about_to_leave(window, cx.info));
            let reason = match stays {
                true if self.allows(&window.source.marker) => return true,
                true => ExitReason::Condition,
                false if self.edges(window)[1] == from => ExitReason::End,
                false => cause,
            };
            cx.events.push(self.window_event(window, Some(reason), from));
            false
        });
        self.open = open;
    }

    /// Without `events` it enters them in silence.
    pub(super) fn enter_windows(
        &mut self,
        info: &PlaybackInfo,
        mut events: Option<&mut Vec<Event>>,
    ) {
        for place in info.cues.windows_touching(self.time) {
            let window = &info.cues.windows()[place];
            if let Err(at) = self.open.binary_search(&place)
                && self.is_inside(window)
                && !(self.edges(window)[0] == self.time && self.is_before_edge(info))
                && self.allows(&window.source.marker)
            {
                self.open.insert(at, place);
                if let Some(events) = &mut events {
                    events.push(self.window_event(window, None, self.time));
                }
            }
        }
    }

    pub(in crate::director) fn leave_all_windows(
        &mut self,
        reason: ExitReason,
        cx: &mut PlayheadContext,
    ) {
        let windows = self.open.iter().map(|&place| &cx.info.cues.windows()[place]);
        cx.events.extend(windows.map(|it| self.window_event(it, Some(reason), self.time)));
        self.open.clear();
    }

    /// Stays in each window that `old` was in, if the edited timeline has one like it here.
    pub(in crate::director) fn take_over_windows(
        &mut self,
        (old, old_info): (&Self, &PlaybackInfo),
        cx: &mut PlayheadContext,
    ) {
        let (info, cues) = (cx.info, &cx.info.cues);
        for window in old.open.iter().map(|&place| &old_info.cues.windows()[place]) {
            let same = cues.windows_touching(self.time).find(|place| {
                let new = &cues.windows()[*place];
                let [ours, theirs] = [&new.source, &window.source]
                    .map(|it| (it.marker.name(), &it.marker.track, &it.path, &it.subject));
                ours == theirs
                    && !self.open.contains(place)
                    && (self.is_inside(new) || self.is_about_to_leave(new, info))
            });
            match same {
                Some(place) => self.open.push(place),
                None => cx.events.push(self.window_event(window, Some(ExitReason::Seek), old.time)),
            }
        }
        self.open.sort_unstable();
        self.follow_windows(ExitReason::Condition, self.time, cx);
    }
}
