using System;
using System.Collections.Generic;
using static TimelineEngine.Native;
using static TimelineEngine.TimelineException;

namespace TimelineEngine
{
    /// <summary>See TlRestored.</summary>
    public struct Restored
    {
        public Play Play;
        public string[] Adaptations;
    }

    public sealed unsafe partial class Stage
    {
        /// <summary>The stage's state, as JSON.</summary>
        public string Save() { byte* save; Check(tl_stage_save(Handle, &save)); return Lent.Text(save); }

        /// <summary>Goes on from a save. Its sequences are found among `sequences`, or loaded by `loader` in `locale`.
        /// With neither, the stage must be playing them.</summary>
        public Restored Restore(string save, Loader loader = null, string locale = null, IReadOnlyList<Sequence> sequences = null)
        {
            TlRestored restored;
            using (var a = new Arguments())
            {
                int count = sequences?.Count ?? 0;
                var loading = new TlLoadOptions { Locale = a.Text(locale) };
                var options = new TlRestoreOptions
                {
                    Loader = loader?.Handle ?? default(TlLoader), LoadOptions = &loading,
                    Sequences = (TlSequence*)a.Block(count * sizeof(TlSequence)), SequenceCount = (UIntPtr)count,
                };
                for (int i = 0; i < count; i++) options.Sequences[i] = sequences[i].Handle;
                Check(tl_stage_restore(Handle, a.Text(save), loader == null && sequences == null ? null : &options, &restored));
            }
            return new Restored { Play = new Play(Handle, restored.Play), Adaptations = Lent.Texts(restored.Adaptations, restored.AdaptationCount) };
        }

        /// <summary>Saves the stage in memory, in a new snapshot or over an old one.</summary>
        public TlSnapshot Snapshot(TlSnapshot over = default(TlSnapshot)) { Check(tl_stage_snapshot(Handle, &over)); return over; }

        public void RollBack(TlSnapshot snapshot) => Check(tl_stage_roll_back(Handle, snapshot));

        public void DropSnapshot(TlSnapshot snapshot) => Check(tl_stage_drop_snapshot(Handle, snapshot));

        public Actor IdentifiedActor(ulong identity) { TlActor it; Check(tl_stage_identified_actor(Handle, identity, &it)); return ActorOf(it); }

        public Play IdentifiedPlay(ulong identity) { TlPlay it; Check(tl_stage_identified_play(Handle, identity, &it)); return new Play(Handle, it); }
    }
}
