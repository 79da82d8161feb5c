//! Decodes the Opus of an Ogg file.

use opus_pure::{MAX_PACKET_SAMPLES, OpusMSDecoder};
use symphonia::core::errors::Error;

use super::SourceErrorKind;

pub(super) const RATE: u32 = 48_000;

/// By the count of channels, the place in Vorbis's order of each one in WAV's.
const ORDERS: [&[usize]; 8] = [
    &[0],
    &[0, 1],
    &[0, 2, 1],
    &[0, 1, 2, 3],
    &[0, 2, 1, 3, 4],
    &[0, 2, 1, 5, 3, 4],
    &[0, 2, 1, 6, 5, 3, 4],
    &[0, 2, 1, 7, 5, 6, 3, 4],
];

pub(super) struct Opus {
    decoder: OpusMSDecoder,
    delay: u16,
    gain: f32,
    interleaved: Vec<f32>,
}

impl Opus {
    /// From the stream's `OpusHead` packet.
    pub fn new(header: &[u8]) -> Result<Self, SourceErrorKind> {
        let unread = |what: &str| SourceErrorKind::Unread(format!("Opus {what}"));
        let Some(&[1, channels, low, high, _, _, _, _, fine, coarse, family, ref table @ ..]) =
            header.strip_prefix(b"OpusHead")
        else {
            return Err(unread("outside an Ogg file"));
        };
        let decoder = OpusMSDecoder::new(RATE as i32, channels.into(), family).ok().filter(|it| {
            let usual = it.layout();
            let streams = [usual.nb_streams as u8, usual.nb_coupled_streams as u8];
            family == 0 || table.starts_with(&[&streams[..], &usual.mapping].concat())
        });
        let decibels = f32::from(i16::from_le_bytes([fine, coarse])) / 256.0;
        Ok(Self {
            decoder: decoder.ok_or_else(|| unread("with an unusual mapping of channels"))?,
            delay: u16::from_le_bytes([low, high]),
            gain: libm::exp10f(decibels / 20.0),
            interleaved: vec![0.0; MAX_PACKET_SAMPLES * usize::from(channels)],
        })
    }

    pub fn channels(&self) -> u16 {
        self.decoder.channels() as u16
    }

    pub fn delay(&self) -> i64 {
        self.delay.into()
    }

    /// Fills a plane for each channel, in WAV's order.
    pub fn decode(&mut self, packet: &[u8], planes: &mut Vec<Vec<f32>>) -> Result<(), Error> {
        let frames = self.decoder.decode(packet, MAX_PACKET_SAMPLES, &mut self.interleaved);
        let frames = frames.map_err(|_| Error::DecodeError("an Opus packet does not decode"))?;
        let channels = self.decoder.channels();
        let plane = |&channel: &usize| {
            let frames = self.interleaved.chunks(channels).take(frames);
            frames.map(|frame| frame[channel] * self.gain).collect()
        };
        *planes = ORDERS[channels - 1].iter().map(plane).collect();
        Ok(())
    }
}
