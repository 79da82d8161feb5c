//! What the terminal and the window share: a run in real time, its pictures, and what the viewer is told.

use timeline_core::{DirectorState, Time};
use timeline_render::{Cast, Image, Lettering, Picture};
use timeline_tracks::stage::Run;

use super::{Play, painter::Painter, screen::Screen, session::Session, watch::Watch};
use crate::failure::Failure;

/// After a longer stall, such as Ctrl-Z, play goes on from where it was.
const LONGEST_STEP: Time = Time::from_millis(500);

/// `T` is a picture made ready to show.
pub(super) struct Live<'a, T> {
    pub session: Session,
    pub screen: Screen,
    watch: Option<Watch<'a>>,
    cast: Cast,
    painter: Painter<T>,
}

impl<'a, T: Send + 'static> Live<'a, T> {
    pub fn new(
        options: &Play,
        mut run: Run,
        latency: Option<Time>,
        watch: Option<Watch<'a>>,
    ) -> Result<Self, Failure> {
        let lettering = options.look.lettering(options.input.locale.as_deref())?;
        let cast = options.look.cast(&run);
        run.director_mut().set_holds_at_waits(true);
        let mut screen = Screen::new(&run);
        screen.is_watching = watch.is_some();
        cast.warnings().iter().take(1).for_each(|warning| screen.notify(warning.clone()));
        let painter = Painter::new(lettering).map_err(Failure::input)?;
        let mut session = Session::new(run, latency);
        session.measure();
        Ok(Self { session, screen, watch, cast, painter })
    }

    /// Takes in an edit if there is one, and advances by the time that has passed.
    pub fn tick(&mut self) {
        let Self { session, screen, watch, cast, .. } = self;
        match watch.as_mut().and_then(|watch| watch.poll(&mut session.run)) {
            Some(Ok(())) => {
                let known = cast.warnings().to_vec();
                cast.reload(&session.run);
                screen.reload(&session.run);
                let new = cast.warnings().iter().find(|warning| !known.contains(warning));
                new.into_iter().for_each(|warning| screen.notify(warning.clone()));
            }
            Some(Err(failure)) => screen.fault = Some(failure.to_string()),
            None => {}
        }
        let until = session.run.clock() + LONGEST_STEP;
        if let Err(error) = session.tick(until) {
            session.run.director_mut().pause();
            screen.fault = Some(Failure::from(error).to_string());
        }
        session.warnings.drain(..).for_each(|warning| screen.notify(warning));
        let peaks = session.take_peaks();
        screen.follow(&mut session.run, peaks);
    }

    /// Starts on a picture of this moment, unless one is still being drawn. `finish` gets it on the painter's thread.
    pub fn paint(
        &mut self,
        size: [usize; 2],
        finish: impl FnOnce(Image, &Picture, &mut Lettering) -> T + Send + 'static,
    ) {
        if self.painter.is_free() {
            let run = &self.session.run;
            let is_playing = run.director().state() == DirectorState::Playing;
            let picture = self.cast.picture(run.stage(), self.screen.aspect);
            self.painter.start(picture, size, is_playing, finish);
        }
    }

    /// The picture that has been finished since the last call, if one has.
    pub fn painted(&mut self) -> Option<T> {
        let (picture, warning) = self.painter.take()?;
        warning.iter().for_each(|it| self.screen.notify(it.message().to_owned()));
        Some(picture)
    }
}
