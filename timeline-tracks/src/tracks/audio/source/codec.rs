//! Turns packets into planes of samples: symphonia's decoders, and one for Opus, which it lacks.

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known as id;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::codecs::registry::CodecRegistry;
use symphonia::core::errors::Error;
use symphonia::core::packet::Packet;

use super::SourceErrorKind;

pub(super) enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    #[cfg(feature = "opus")]
    Opus(Box<super::opus::Opus>),
}

impl Codec {
    pub fn new(parameters: &AudioCodecParameters) -> Result<Self, SourceErrorKind> {
        #[cfg(feature = "opus")]
        if parameters.codec == id::CODEC_ID_OPUS {
            let header = parameters.extra_data.as_deref().unwrap_or_default();
            return Ok(Self::Opus(Box::new(super::opus::Opus::new(header)?)));
        }
        // Packets are trimmed by their timestamps, which also works after a seek.
        let options = AudioDecoderOptions::default().gapless(false);
        // symphonia's own registry is never freed, and a host's leak checker would report it.
        let mut codecs = CodecRegistry::new();
        symphonia::default::register_enabled_codecs(&mut codecs);
        match codecs.make_audio_decoder(parameters, &options) {
            Ok(decoder) => Ok(Self::Symphonia(decoder)),
            Err(Error::Unsupported(_)) => Err(unread(parameters)),
            Err(error) => Err(super::error::cause_of(error)),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Symphonia(decoder) => decoder.codec_info().short_name,
            #[cfg(feature = "opus")]
            Self::Opus(_) => "opus",
        }
    }

    /// The sample rate and the channels, which the codec may know better than its container does.
    pub fn layout(&self) -> (u32, Channels) {
        match self {
            Self::Symphonia(decoder) => {
                let AudioCodecParameters { sample_rate, channels, .. } = decoder.codec_params();
                (sample_rate.unwrap_or(0), channels.clone().unwrap_or(Channels::Discrete(0)))
            }
            #[cfg(feature = "opus")]
            Self::Opus(opus) => (super::opus::RATE, Channels::Discrete(opus.channels())),
        }
    }

    /// Frames at the start that are the encoder's delay, and that the container has not taken off.
    pub fn delay(&self) -> i64 {
        match self {
            Self::Symphonia(_) => 0,
            #[cfg(feature = "opus")]
            Self::Opus(opus) => opus.delay(),
        }
    }

    pub fn decode(&mut self, packet: &Packet, planes: &mut Vec<Vec<f32>>) -> Result<(), Error> {
        match self {
            Self::Symphonia(decoder) => {
                decoder.decode(packet).map(|it| it.copy_to_vecs_planar(planes))
            }
            #[cfg(feature = "opus")]
            Self::Opus(opus) => opus.decode(&packet.data, planes),
        }
    }
}

fn unread(parameters: &AudioCodecParameters) -> SourceErrorKind {
    let is_surround = parameters.channels.as_ref().is_some_and(|channels| channels.count() > 2);
    SourceErrorKind::Unread(String::from(match parameters.codec {
        id::CODEC_ID_AAC if is_surround => "AAC with more than two channels",
        id::CODEC_ID_AAC => "HE-AAC, or another profile of AAC than LC",
        id::CODEC_ID_AC3 | id::CODEC_ID_EAC3 | id::CODEC_ID_AC4 => "Dolby Digital",
        id::CODEC_ID_DCA => "DTS",
        id::CODEC_ID_MP1 => "MP1",
        id::CODEC_ID_MP2 => "MP2",
        id::CODEC_ID_OPUS => "Opus, in a build without the `opus` feature",
        _ => return SourceErrorKind::UnknownFormat,
    }))
}
