/** Ogg Opus, which the browser decodes so that every page need not download a decoder for it. */

/** Opus always decodes to this many frames a second. */
const RATE = 48_000;

/** A sound in Ogg Opus as a WAV file, where there is Web Audio. Any other file comes back as it is. */
export async function withoutOpus(bytes: Uint8Array): Promise<Uint8Array> {
  const start = String.fromCharCode(...bytes.subarray(0, 36));
  const isOpus = start.startsWith("OggS") && start.endsWith("OpusHead");
  if (!isOpus) return bytes;
  if (typeof OfflineAudioContext === "undefined") {
    throw new Error("Opus is decoded by Web Audio, which only a page has; use Vorbis or MP3 here");
  }
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(
    new Uint8Array(bytes).buffer,
  );
  const { length, numberOfChannels: channels } = sound;
  const [frame, size] = [4 * channels, 4 * channels * length];
  const wav = new Uint8Array(44 + size);
  const word = (text: string): number =>
    new DataView(new TextEncoder().encode(text).buffer).getUint32(0, true);
  const FLOATS = 3;
  const format = [
    word("fmt "),
    16,
    FLOATS | (channels << 16),
    RATE,
    RATE * frame,
    frame | (32 << 16),
  ];
  new Uint32Array(wav.buffer).set([
    word("RIFF"),
    36 + size,
    word("WAVE"),
    ...format,
    word("data"),
    size,
  ]);
  const samples = new Float32Array(wav.buffer, 44);
  for (let channel = 0; channel < channels; channel++) {
    sound
      .getChannelData(channel)
      .forEach((sample, at) => (samples[at * channels + channel] = sample));
  }
  return wav;
}
