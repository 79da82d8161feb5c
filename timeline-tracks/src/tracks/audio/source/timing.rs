//! Relates a reader's timestamps to the frames of the sound, and finds how many of those there are.

use std::ops::Range;

use symphonia::core::formats::Track;
use symphonia::core::packet::Packet;

use super::SourceErrorKind;
use super::codec::Codec;
use super::container::Container;

/// A program that writes a WAV to a pipe cannot know its size, and claims at least this much.
const PLACEHOLDER_WAV_BYTES: i64 = 0x7fff_0000;
const AAC_PACKET_FRAMES: i64 = 1024;

type Result<T> = std::result::Result<T, SourceErrorKind>;

pub(super) struct Timing {
    /// How many stored frames come before frame 0.
    origin: i64,
    /// For AAC, each packet's timestamp. Recorders let them jitter, so packets go by their count.
    timestamps: Vec<i64>,
    /// symphonia's WAV reader seeks ADPCM to the block with a timestamp's number. This is a block's frames.
    seek_unit: i64,
    /// For MP3, whose reader counts the trimmed part of a packet twice.
    packet_frames: Option<u64>,
}

impl Timing {
    /// The timing, and the sound's length. `bytes` is the file's, and `packets` are all the track's.
    pub fn new(
        track: &Track,
        container: &Container,
        codec: &Codec,
        bytes: u64,
        mut packets: impl Iterator<Item = Result<Packet>>,
    ) -> Result<(Self, i64)> {
        let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
        let (name, (rate, channels)) = (codec.name(), codec.layout());
        let sample_bytes = parameters.and_then(|it| it.bits_per_sample).unwrap_or(8) / 8;
        let frame_bytes = i64::from(sample_bytes) * channels.count() as i64;
        let declared = track.num_frames.map(|frames| i64::try_from(frames).unwrap_or(i64::MAX));
        let declared = declared.filter(|&frames| match name {
            // Without an encoder's tag, the length is only an estimate from the bit rate.
            "mp3" => track.delay.is_some(),
            "aac" => false,
            _ if name.starts_with("pcm") => {
                let size = frames.saturating_mul(frame_bytes);
                size < PLACEHOLDER_WAV_BYTES - frame_bytes || size as u64 <= bytes
            }
            _ => true,
        });
        let Some(first) = packets.next().transpose()? else {
            return Err(match declared {
                Some(1..) => SourceErrorKind::Truncated,
                _ => SourceErrorKind::Empty,
            });
        };
        let (edited_out, edited) = container.edit.map_or((0, None), |edit| edit.frames(rate));
        let block =
            parameters.and_then(|it| it.frames_per_block).filter(|_| name.starts_with("adpcm"));
        let start = first.pts.get().saturating_add_unsigned(first.trim_start.get()).max(0);
        let mut timing = Self {
            origin: start.saturating_add(codec.delay() + edited_out),
            timestamps: Vec::new(),
            seek_unit: block.unwrap_or(1).max(1) as i64,
            packet_frames: (name == "mp3").then_some(if rate < 32_000 { 576 } else { 1152 }),
        };

        let whole = timing.packet_frames.unwrap_or(0);
        let frames = match (name, container.frames.or(edited).or(declared)) {
            ("aac", _) => {
                let all = std::iter::once(Ok(first)).chain(packets);
                timing.timestamps =
                    all.map(|packet| Ok(packet?.pts.get())).collect::<Result<_>>()?;
                timing.origin = edited_out;
                let stored = timing.timestamps.len() as i64 * AAC_PACKET_FRAMES - edited_out;
                edited.map_or(stored, |frames| frames.min(stored))
            }
            // Ogg declares the timestamp of its end.
            (_, Some(end)) if container.is_ogg => end - timing.origin,
            ("mp3", Some(frames)) => {
                let stored = container.packets.unwrap_or(0).saturating_mul(whole) as i64;
                let [delay, padding] =
                    [track.delay, track.padding].map(|it| i64::from(it.unwrap_or(0)));
                // The tag of a file that others have been joined to speaks of the first alone.
                let is_joined = stored - delay - padding - frames > whole as i64;
                if is_joined { stored - delay } else { frames }
            }
            (_, Some(frames)) => frames,
            (_, None) => {
                let last = packets.try_fold(first, |_, packet| packet)?;
                let frames = match name {
                    // Its packets are all one length, and their trim comes from the estimate.
                    "mp3" => whole,
                    _ if name.starts_with("pcm") => {
                        last.data.len() as u64 / frame_bytes.max(1) as u64
                    }
                    _ => last.dur.get() + last.trim_start.get(),
                };
                last.pts.get().saturating_add_unsigned(frames) - timing.origin
            }
        };
        Ok((timing, frames))
    }

    /// The frames that a packet decodes to, those to be trimmed included.
    pub fn frames_of(&self, packet: &Packet) -> Range<i64> {
        let (start, count) = if self.timestamps.is_empty() {
            (packet.pts.get(), self.packet_frames.unwrap_or(packet.block_dur().get()))
        } else {
            let before = self.timestamps.partition_point(|&other| other < packet.pts.get());
            (before as i64 * AAC_PACKET_FRAMES, AAC_PACKET_FRAMES as u64)
        };
        let start = start.saturating_sub(self.origin);
        start..start.saturating_add_unsigned(count)
    }

    /// The timestamp to seek, in order to land at or before a frame.
    pub fn seek_target(&self, frame: i64) -> i64 {
        let stored = frame.saturating_add(self.origin);
        let packet = usize::try_from(stored / AAC_PACKET_FRAMES).unwrap_or(0);
        self.timestamps.get(packet).copied().unwrap_or(stored / self.seek_unit)
    }
}
