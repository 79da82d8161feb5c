//! Writes an MP4 through the user's `ffmpeg`.

use std::{
    env,
    ffi::OsString,
    io::{self, Read, Write},
    path::Path,
    process::{Child, Command, Stdio},
    thread::{self, JoinHandle},
};

use timeline_core::FrameRate;
use timeline_render::Image;
use timeline_tracks::document::Problem;

use crate::failure::Failure;

const HOW_TO_INSTALL: &str = if cfg!(windows) {
    "winget install ffmpeg"
} else if cfg!(target_os = "macos") {
    "brew install ffmpeg"
} else {
    "sudo apt install ffmpeg"
};

/// H.264 video, with AAC sound if it is given any. Dropping it ends `ffmpeg`.
pub(crate) struct Video {
    ffmpeg: Child,
    /// Gathers what it says, so that it never waits on a full pipe.
    messages: Option<JoinHandle<Vec<u8>>>,
}

impl Video {
    /// Refuses a size that H.264 cannot have, and finds out whether there is an `ffmpeg`, before any work is done.
    pub fn check([width, height]: [usize; 2]) -> Result<(), Failure> {
        if width % 2 != 0 || height % 2 != 0 {
            let [even_width, even_height] = [width, height].map(|side| side.next_multiple_of(2));
            let cause = format!("an MP4's sides must be even, not {width}x{height}");
            let hint = format!("try `--size {even_width}x{even_height}`");
            return Err(Failure::usage(cause).with_hint(hint));
        }
        ffmpeg().arg("-version").stdin(Stdio::null()).output().map(drop).map_err(cannot_start)
    }

    /// Starts a file at `path`, which it replaces, of images of one size. `sound` is a WAV file.
    pub fn start(
        path: &Path,
        [width, height]: [usize; 2],
        fps: FrameRate,
        sound: Option<&Path>,
    ) -> Result<Self, Failure> {
        // Without the prefix a name with a colon in it is taken for a protocol.
        let file = |path: &Path| OsString::from_iter(["file:".as_ref(), path.as_os_str()]);
        let rate = format!("{}/{}", fps.ratio().numerator(), fps.ratio().denominator());
        let mut command = ffmpeg();
        command.args("-loglevel error -nostdin -y -f rawvideo -pix_fmt rgba".split(' '));
        command.args(["-video_size", &format!("{width}x{height}")]);
        command.args(["-framerate", &rate, "-i", "pipe:0"]);
        if let Some(sound) = sound {
            command.args(["-f", "wav", "-i"]).arg(file(sound));
            command.args("-c:a aac -b:a 192k".split(' '));
        }
        // Players take an untagged film's colours for whichever standard suits its size.
        command.args("-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p".split(' '));
        command.args(
            "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv".split(' '),
        );
        command
            .args("-c:v libx264 -preset veryfast -crf 19 -movflags +faststart -f mp4".split(' '));
        command.arg(file(path)).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut ffmpeg = command.spawn().map_err(cannot_start)?;
        let messages = ffmpeg.stderr.take().map(|mut pipe| {
            thread::spawn(move || {
                let mut said = Vec::new();
                let _ = pipe.read_to_end(&mut said);
                said
            })
        });
        Ok(Self { ffmpeg, messages })
    }

    /// Adds a frame. Its opacity is ignored.
    pub fn add(&mut self, image: &Image) -> Result<(), Failure> {
        match self.ffmpeg.stdin.as_mut().map(|pipe| pipe.write_all(image.pixels().as_flattened())) {
            Some(Ok(())) => Ok(()),
            _ => self.finish().and(Err(Failure::input("`ffmpeg` stopped before the last frame"))),
        }
    }

    /// Waits until the file is whole.
    pub fn finish(&mut self) -> Result<(), Failure> {
        let status = self.ffmpeg.wait().map_err(cannot_start)?;
        if status.success() {
            return Ok(());
        }
        let said = self.messages.take().and_then(|it| it.join().ok()).unwrap_or_default();
        let said = String::from_utf8_lossy(&said);
        let first = said.lines().find(|line| !line.trim().is_empty());
        let problem =
            Problem::new(format!("`ffmpeg` failed: {}", first.unwrap_or(&status.to_string())));
        Err(Failure::Input(if said.contains("libx264") || said.contains("'preset'") {
            problem.with_hint("it must be a build that has the libx264 encoder")
        } else {
            problem
        }))
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        // These do nothing once it has been waited for.
        let _ = self.ffmpeg.kill();
        let _ = self.ffmpeg.wait();
    }
}

fn ffmpeg() -> Command {
    Command::new(
        env::var_os("TIMELINE_FFMPEG").filter(|it| !it.is_empty()).unwrap_or("ffmpeg".into()),
    )
}

fn cannot_start(error: io::Error) -> Failure {
    let program = ffmpeg().get_program().to_string_lossy().into_owned();
    let problem = match error.kind() {
        io::ErrorKind::NotFound => format!("an MP4 needs `{program}`, which was not found"),
        _ => format!("cannot run `{program}`: {error}"),
    };
    Failure::Input(Problem::new(problem).with_hint(format!(
        "install it with `{HOW_TO_INSTALL}` or from https://ffmpeg.org/download.html, or give its path in \
         TIMELINE_FFMPEG; a `.gif` or a `.png` needs nothing"
    )))
}
