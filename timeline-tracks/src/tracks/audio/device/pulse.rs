//! A kira backend that speaks PulseAudio's protocol, which PipeWire serves too.

mod server;

use std::ffi::CString;
use std::io::{BufReader, ErrorKind::NotFound};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use kira::backend::{Backend, Renderer};
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, Command, CommandReply, ProtocolError, PulseError};

use super::{Device, Output};
use server::Settings;

const RATE: u32 = 48_000;
const FRAME_BYTES: usize = 2 * size_of::<f32>();
/// The most frames that are rendered and sent at once.
const PACKET_FRAMES: usize = 1024;
/// How long the server may take to answer, or to wake a suspended device.
const PATIENCE: Duration = Duration::from_secs(3);

pub fn open(buffer: Duration) -> Result<Device, String> {
    Device::start::<PulseBackend>(buffer)
}

struct PulseBackend {
    /// Until the thread takes it.
    stream: Option<Stream>,
    socket: UnixStream,
    buffer: Duration,
    thread: Option<(JoinHandle<()>, Receiver<String>)>,
}

struct Stream {
    socket: BufReader<UnixStream>,
    version: u16,
    channel: u32,
    first_request: u32,
}

impl Backend for PulseBackend {
    type Settings = Duration;
    type Error = String;

    fn setup(buffer: Duration, _internal_buffer_size: usize) -> Result<(Self, u32), String> {
        let settings = Settings::read(|name| std::env::var(name).ok(), "/etc".as_ref());
        let mut cause = "no PulseAudio or PipeWire server was found".to_owned();
        for server in &settings.servers {
            let backend = server.connect().map_err(ProtocolError::from).and_then(|socket| {
                socket.set_read_timeout(Some(PATIENCE))?;
                let (stream, buffer) = Stream::create(socket.try_clone()?, buffer, &settings)?;
                socket.set_read_timeout(None)?;
                Ok(Self { stream: Some(stream), socket, buffer, thread: None })
            });
            cause = match (backend, &settings.sink) {
                (Ok(backend), _) => return Ok((backend, RATE)),
                (Err(ProtocolError::Io(error)), _) if error.kind() == NotFound => cause,
                (Err(ProtocolError::ServerError(PulseError::NoEntity)), Some(sink)) => {
                    return Err(format!("the sound server at {server} has no sink {sink:?}"));
                }
                (Err(error), _) => format!("the sound server at {server} failed: {error}"),
            };
        }
        Err(cause)
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), String> {
        let stream = self.stream.take().ok_or("the stream has already started")?;
        let (running, has_run) = sync_channel(1);
        let (loss, losses) = sync_channel(1);
        let thread = thread::Builder::new().name("timeline audio".into()).spawn(move || {
            let cause = match stream.serve(renderer, running) {
                Ok(()) => "the sound server closed the stream".to_owned(),
                Err(error) => format!("the connection to the sound server broke: {error}"),
            };
            let _ = loss.send(cause);
        });
        self.thread = Some((thread.map_err(|error| error.to_string())?, losses));
        // A sequence that began before the device does would lose its first sounds.
        has_run.recv_timeout(PATIENCE).map_err(|_| "the sound server does not play".to_owned())
    }
}

impl Output for PulseBackend {
    fn buffer(&self) -> Duration {
        self.buffer
    }

    fn take_loss(&mut self) -> Option<String> {
        self.thread.as_ref()?.1.try_recv().ok()
    }
}

impl Drop for PulseBackend {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        if let Some((thread, _losses)) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

impl Stream {
    /// Opens a playback stream, and returns it with the latency that the server has granted.
    fn create(
        socket: UnixStream,
        buffer: Duration,
        settings: &Settings,
    ) -> Result<(Self, Duration), ProtocolError> {
        let mut stream = Self {
            socket: BufReader::new(socket),
            version: protocol::MAX_VERSION,
            channel: 0,
            first_request: 0,
        };
        let cookie = settings.cookie.as_ref().and_then(|path| std::fs::read(path).ok());
        let reply: protocol::AuthReply = stream.call(&Command::Auth(protocol::AuthParams {
            version: protocol::MAX_VERSION,
            supports_shm: false,
            supports_memfd: false,
            // The server insists on the length even where it goes by the user's identity.
            cookie: cookie.unwrap_or_else(|| vec![0; 256]),
        }))?;
        stream.version = stream.version.min(reply.version);

        let mut props = protocol::Props::new();
        props.set(protocol::Prop::ApplicationName, c"timeline");
        props.set(protocol::Prop::MediaName, c"sequence");
        let _: protocol::SetClientNameReply =
            stream.call(&Command::SetClientName(props.clone()))?;

        let bytes =
            |time: Duration| (time.as_secs_f64() * f64::from(RATE)) as u32 * FRAME_BYTES as u32;
        let request = Command::CreatePlaybackStream(protocol::PlaybackStreamParams {
            sample_spec: protocol::SampleSpec {
                format: protocol::SampleFormat::Float32Le,
                channels: 2,
                sample_rate: RATE,
            },
            channel_map: protocol::ChannelMap::stereo(),
            buffer_attr: BufferAttr {
                target_length: bytes(buffer),
                minimum_request_length: bytes(Duration::from_millis(10)),
                ..BufferAttr::default()
            },
            flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
            props,
            sink_name: settings.sink.as_deref().and_then(|name| CString::new(name).ok()),
            ..Default::default()
        });
        let reply: protocol::CreatePlaybackStreamReply = stream.call(&request)?;
        stream.channel = reply.channel;
        stream.first_request = reply.requested_bytes;
        let queued =
            f64::from(reply.buffer_attr.target_length) / FRAME_BYTES as f64 / f64::from(RATE);
        Ok((stream, Duration::from_secs_f64(queued) + Duration::from_micros(reply.stream_latency)))
    }

    fn call<R: CommandReply>(&mut self, command: &Command) -> Result<R, ProtocolError> {
        protocol::write_command_message(self.socket.get_mut(), 0, command, self.version)?;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }

    /// Renders what the server asks for until the stream ends.
    fn serve(
        mut self,
        mut renderer: Renderer,
        running: SyncSender<()>,
    ) -> Result<(), ProtocolError> {
        let mut running = Some(running);
        self.send(&mut renderer, self.first_request)?;
        loop {
            let descriptor = protocol::read_descriptor(&mut self.socket)?;
            let mut message = std::io::Read::take(&mut self.socket, u64::from(descriptor.length));
            let command = Command::read_tag_prefixed(&mut message, self.version);
            // Servers send notices that the protocol library does not know, or reads only part of.
            std::io::copy(&mut message, &mut std::io::sink())?;
            match command {
                Ok((_, Command::Request(request))) => {
                    self.send(&mut renderer, request.length)?;
                    if let Some(running) = running.take() {
                        let _ = running.send(());
                    }
                }
                Ok((_, Command::PlaybackStreamKilled(_))) => return Ok(()),
                _ => {}
            }
        }
    }

    fn send(&mut self, renderer: &mut Renderer, bytes: u32) -> Result<(), ProtocolError> {
        let mut samples = [0.0; 2 * PACKET_FRAMES];
        let mut packet = [0; FRAME_BYTES * PACKET_FRAMES];
        let mut frames_left = bytes as usize / FRAME_BYTES;
        renderer.on_start_processing();
        while frames_left > 0 {
            let frames = frames_left.min(PACKET_FRAMES);
            renderer.process(&mut samples[..2 * frames], 2);
            for (bytes, sample) in packet.as_chunks_mut().0.iter_mut().zip(&samples[..2 * frames]) {
                *bytes = sample.to_le_bytes();
            }
            protocol::write_memblock(
                self.socket.get_mut(),
                self.channel,
                &packet[..frames * FRAME_BYTES],
                0,
            )?;
            frames_left -= frames;
        }
        Ok(())
    }
}
