using System;
using System.Collections.Generic;
using static TimelineEngine.Native;
using static TimelineEngine.TimelineException;

namespace TimelineEngine
{
    /// <summary>The wait that a playhead is held on.</summary>
    public sealed class Wait
    {
        public string Name, DefaultChoice;
        public string[] Choices;
    }

    /// <summary>One playing of a sequence. Each member is the function `tl_play_*` of its name.</summary>
    public unsafe struct Play : IEquatable<Play>
    {
        readonly TlStage stage;
        public readonly TlPlay Handle;

        internal Play(TlStage stage, TlPlay handle) { this.stage = stage; Handle = handle; }

        public bool IsNull => Handle.Id == 0;

        public TlPlayStatus Status { get { TlPlayStatus status; Check(tl_play_status(stage, Handle, &status)); return status; } }

        /// <summary>Null unless the playhead is on a wait.</summary>
        public Wait Wait
        {
            get
            {
                TlWait it;
                Check(tl_play_wait(stage, Handle, &it));
                if (it.Name == null) return null;
                return new Wait { Name = Lent.Text(it.Name), DefaultChoice = Lent.Text(it.DefaultChoice), Choices = Lent.Texts(it.Choices, it.ChoiceCount) };
            }
        }

        public void Pause() => Check(tl_play_pause(stage, Handle));
        public void Resume() => Check(tl_play_resume(stage, Handle));
        public void Restart() => Check(tl_play_restart(stage, Handle));
        public void Seek(long to) => Check(tl_play_seek(stage, Handle, to));
        public void Skip() => Check(tl_play_skip(stage, Handle));
        public void SkipTo(long to) => Check(tl_play_skip_to(stage, Handle, to));
        public void Stop() => Check(tl_play_stop(stage, Handle));
        public void StopOver(long fade) => Check(tl_play_stop_over(stage, Handle, fade));
        public void SetSpeed(double speed) => Check(tl_play_set_speed(stage, Handle, speed));
        public void SetWeight(float weight, long over = 0) => Check(tl_play_set_weight(stage, Handle, weight, over));
        public void SetWrap(TlWrap wrap) => Check(tl_play_set_wrap(stage, Handle, (uint)wrap));
        public void SetPriority(int priority) => Check(tl_play_set_priority(stage, Handle, priority));
        public void Reload(Sequence sequence) => Check(tl_play_reload(stage, Handle, sequence.Handle));
        public void Remove() => Check(tl_play_remove(stage, Handle));

        public void Continue(string choice = null)
        {
            using (var a = new Arguments()) Check(tl_play_continue(stage, Handle, a.Text(choice)));
        }

        public Actor Actor(string part)
        {
            TlActor actor;
            using (var a = new Arguments()) Check(tl_play_actor(stage, Handle, a.Text(part), &actor));
            return new Actor(stage, actor);
        }

        public KeyValuePair<string, Actor>[] Cast()
        {
            TlPart* lent;
            UIntPtr count;
            Check(tl_play_cast(stage, Handle, &lent, &count));
            var copy = Lent.Room<KeyValuePair<string, Actor>>(count);
            for (int i = 0; i < copy.Length; i++) copy[i] = new KeyValuePair<string, Actor>(Lent.Text(lent[i].Name), new Actor(stage, lent[i].Actor));
            return copy;
        }

        /// <summary>A double, a bool or a string.</summary>
        public object Parameter(string name)
        {
            TlValue value;
            using (var a = new Arguments()) Check(tl_play_parameter(stage, Handle, a.Text(name), &value));
            return Lent.Value(value);
        }

        public void SetParameter(string name, object value)
        {
            using (var a = new Arguments())
            {
                var given = a.Value(value);
                Check(tl_play_set_parameter(stage, Handle, a.Text(name), &given));
            }
        }

        /// <summary>The sequence's own, such as `fade`. Each is a double, a bool, a string or a float[].</summary>
        public Dictionary<string, object> Properties()
        {
            TlNamedValue* lent;
            UIntPtr count;
            Check(tl_play_properties(stage, Handle, &lent, &count));
            return Lent.Values(lent, count);
        }

        public string[] Warnings()
        {
            byte** lent;
            UIntPtr count;
            Check(tl_play_warnings(stage, Handle, &lent, &count));
            return Lent.Texts(lent, count);
        }

        /// <summary>What saves know it by.</summary>
        public ulong Identity { get { ulong identity; Check(tl_play_identity(stage, Handle, &identity)); return identity; } }

        /// <summary>The state of this play and its actors, as JSON.</summary>
        public string Save() { byte* save; Check(tl_play_save(stage, Handle, &save)); return Lent.Text(save); }

        /// <summary>A line of `timeline eval`.</summary>
        public string Frame() { byte* json; Check(tl_play_frame(stage, Handle, &json)); return Lent.Text(json); }

        public bool Equals(Play other) => Handle.Id == other.Handle.Id;
        public override bool Equals(object other) => other is Play && Equals((Play)other);
        public override int GetHashCode() => Handle.Id.GetHashCode();
        public static bool operator ==(Play a, Play b) => a.Equals(b);
        public static bool operator !=(Play a, Play b) => !a.Equals(b);
    }
}
