using System;
using System.Runtime.InteropServices;
using static TimelineEngine.Native;
using static TimelineEngine.TimelineException;

namespace TimelineEngine
{
    /// <summary>See TlCue.</summary>
    public struct Cue
    {
        public TlCueKind Kind;
        public ulong Voice;
        public Play Play;
        public Actor Actor;
        public string File, EventName, Bus;
        public long Age, Offset;
        public double Speed;
        public float Gain, Pan;
        public bool IsLooping, IsCut;
    }

    public sealed unsafe partial class Stage
    {
        /// <summary>Has each step from now on give cues, for a sound engine of yours.</summary>
        public void CueSound() => Check(tl_stage_cue_sound(Handle));

        /// <summary>The cues since they were last taken. Call it after each step.</summary>
        public Cue[] TakeCues()
        {
            TlCue* lent;
            UIntPtr count;
            Check(tl_stage_take_cues(Handle, &lent, &count));
            var copy = Lent.Room<Cue>(count);
            for (int i = 0; i < copy.Length; i++)
            {
                var it = lent[i];
                copy[i] = new Cue
                {
                    Kind = it.Kind, Voice = it.Voice, Play = new Play(Handle, it.Play), Actor = ActorOf(it.Actor),
                    File = Lent.Text(it.File), EventName = Lent.Text(it.EventName), Bus = Lent.Text(it.Bus),
                    Age = it.Age, Offset = it.Offset, Speed = it.Speed, Gain = it.Gain, Pan = it.Pan,
                    IsLooping = it.IsLooping != 0, IsCut = it.IsCut != 0,
                };
            }
            return copy;
        }

        /// <summary>Sends the sound to a speaker, for the audio thread to pull from.</summary>
        public Speaker PlaySound(int rate, long latency = DefaultLatency)
        {
            TlSpeaker speaker;
            Check(tl_stage_play_sound(Handle, (uint)rate, latency, &speaker));
            return new Speaker(speaker);
        }

        /// <summary>Turns the wall time since the last step into a step that keeps pace with the speaker.</summary>
        public long Steer(long elapsed) { long delta; Check(tl_stage_steer(Handle, elapsed, &delta)); return delta; }

        /// <summary>Has each step render its own samples, for TakeSamples.</summary>
        public void RenderSound(int rate) => Check(tl_stage_render_sound(Handle, (uint)rate));

        /// <summary>Takes rendered samples, left and right in turn, and returns how many frames it wrote.</summary>
        public int TakeSamples(Span<float> into)
        {
            UIntPtr frames;
            fixed (float* first = &MemoryMarshal.GetReference(into)) Check(tl_stage_take_samples(Handle, first, (UIntPtr)(into.Length / 2), &frames));
            return (int)frames;
        }

        public void Silence() => Check(tl_stage_silence(Handle));

        /// <summary>Sets where sounds on actors are heard from. With null it is the sequence's camera.</summary>
        public void SetListener(TlTransform? listener)
        {
            var place = listener.GetValueOrDefault();
            Check(tl_stage_set_listener(Handle, listener.HasValue ? &place : null));
        }

        /// <summary>The next fault met while playing, or null.</summary>
        public string TakeSoundFault() { byte* fault; Check(tl_stage_take_sound_fault(Handle, &fault)); return Lent.Text(fault); }
    }

    /// <summary>The end of a stage's sound that the audio thread holds.</summary>
    public sealed unsafe class Speaker : IDisposable
    {
        readonly TlSpeaker handle;

        internal Speaker(TlSpeaker handle) { this.handle = handle; }

        /// <summary>Fills a buffer of interleaved samples. It allocates nothing. Once the speaker is disposed of it gives
        /// silence, since an audio thread may well call once more.</summary>
        public void Pull(Span<float> into, int channels)
        {
            TlStatus status;
            var frames = (UIntPtr)(into.Length / Math.Max(channels, 1));
            fixed (float* first = &MemoryMarshal.GetReference(into)) status = tl_speaker_pull(handle, first, frames, (uint)channels);
            if (status == TlStatus.Handle) into.Clear();
            else Check(status);
        }

        public void Dispose() => tl_speaker_free(handle);
    }
}
