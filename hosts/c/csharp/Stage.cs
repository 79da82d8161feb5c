using System;
using System.Collections.Generic;
using static TimelineEngine.Native;
using static TimelineEngine.TimelineException;

namespace TimelineEngine
{
    /// <summary>How a sequence is to be played. See TlPlayOptions.</summary>
    public sealed class PlayOptions
    {
        public readonly Dictionary<string, Actor> Cast = new Dictionary<string, Actor>();
        public readonly Dictionary<string, object> Parameters = new Dictionary<string, object>();
        public int Priority;
        public bool StandIns, PassesWaits, FollowsRealTime, PrivateActors, RemovesItself;
    }

    /// <summary>See TlSubtitle. Show the text with rich text off.</summary>
    public struct Subtitle
    {
        public Play Play;
        public string Text, Speaker;
        public float Weight;
    }

    /// <summary>See TlCustomClip. The data is JSON.</summary>
    public struct CustomClip
    {
        public Play Play;
        public Actor Actor;
        public string Kind, Track, TrackData, Name, Data;
        public long LocalTime, Duration;
        public float Weight;
    }

    /// <summary>See TlEvent. The payload is JSON.</summary>
    public struct StageEvent
    {
        public TlEventKind Kind;
        public TlExitReason Reason;
        public Play Play;
        public Actor Actor;
        public string Name, Payload, Path, Choice, Track;
        public long Clock, Time, Lap, Destination;
        public bool IsSkipped;
    }

    /// <summary>Actors and the sequences that play on them. Use it from one thread at a time, and dispose of it.</summary>
    public sealed unsafe partial class Stage : IDisposable
    {
        internal TlStage Handle;

        public Stage()
        {
            if (tl_abi_version() != AbiVersion) throw new TimelineException(TlStatus.Refused, "the native library is of another version");
            TlStage handle;
            Check(tl_stage_new(&handle));
            Handle = handle;
        }

        public long Clock { get { long clock; Check(tl_stage_clock(Handle, &clock)); return clock; } }

        /// <summary>The view. With no active camera its weight is 0.</summary>
        public TlCamera Camera { get { TlCamera view; Check(tl_stage_camera(Handle, &view)); return view; } }

        /// <summary>Steps everything, and returns what was left unspent if a million events cut the step short.</summary>
        public long Advance(long delta) { long left; Check(tl_stage_advance(Handle, delta, &left)); return left; }

        /// <summary>The same, while the game's time is slowed or paused.</summary>
        public long Advance(long real, long game) { long left; Check(tl_stage_advance_scaled(Handle, real, game, &left)); return left; }

        public void Refresh() => Check(tl_stage_refresh(Handle));

        public void SetThreads(uint threads) => Check(tl_stage_set_threads(Handle, threads));

        public Play Play(Sequence sequence, PlayOptions options = null)
        {
            TlPlay play;
            options = options ?? new PlayOptions();
            using (var a = new Arguments())
            {
                var given = new TlPlayOptions
                {
                    Cast = (TlPart*)a.Block(options.Cast.Count * sizeof(TlPart)),
                    CastCount = (UIntPtr)options.Cast.Count,
                    Parameters = (TlNamedValue*)a.Block(options.Parameters.Count * sizeof(TlNamedValue)),
                    ParameterCount = (UIntPtr)options.Parameters.Count,
                    Priority = options.Priority,
                    StandIns = Arguments.Flag(options.StandIns),
                    PassesWaits = Arguments.Flag(options.PassesWaits),
                    FollowsRealTime = Arguments.Flag(options.FollowsRealTime),
                    PrivateActors = Arguments.Flag(options.PrivateActors),
                    RemovesItself = Arguments.Flag(options.RemovesItself),
                };
                var part = given.Cast;
                var value = given.Parameters;
                foreach (var it in options.Cast) *part++ = new TlPart { Name = a.Text(it.Key), Actor = it.Value.Handle };
                foreach (var it in options.Parameters) *value++ = new TlNamedValue { Name = a.Text(it.Key), Value = a.Value(it.Value) };
                Check(tl_stage_play(Handle, sequence.Handle, &given, &play));
            }
            return new Play(Handle, play);
        }

        public Actor AddActor(string name, Skeleton skeleton = null)
        {
            TlActor actor;
            using (var a = new Arguments()) Check(tl_stage_add_actor(Handle, a.Text(name), skeleton?.Handle ?? default(TlSkeleton), &actor));
            return new Actor(Handle, actor);
        }

        public Actor Spawn(Sequence sequence, string part)
        {
            TlActor actor;
            using (var a = new Arguments()) Check(tl_stage_spawn(Handle, sequence.Handle, a.Text(part), &actor));
            return new Actor(Handle, actor);
        }

        public Actor FindActor(string name)
        {
            TlActor actor;
            using (var a = new Arguments()) Check(tl_stage_find_actor(Handle, a.Text(name), &actor));
            return new Actor(Handle, actor);
        }

        /// <summary>The actor of a handle, such as the camera's.</summary>
        public Actor ActorOf(TlActor handle) => new Actor(Handle, handle);

        public Actor[] Actors()
        {
            TlActor* lent;
            UIntPtr count;
            Check(tl_stage_actors(Handle, &lent, &count));
            var copy = Lent.Room<Actor>(count);
            for (int i = 0; i < copy.Length; i++) copy[i] = ActorOf(lent[i]);
            return copy;
        }

        public Play[] Plays()
        {
            TlPlay* lent;
            UIntPtr count;
            Check(tl_stage_plays(Handle, &lent, &count));
            var copy = Lent.Room<Play>(count);
            for (int i = 0; i < copy.Length; i++) copy[i] = new Play(Handle, lent[i]);
            return copy;
        }

        public Subtitle[] Subtitles()
        {
            TlSubtitle* lent;
            UIntPtr count;
            Check(tl_stage_subtitles(Handle, &lent, &count));
            var copy = Lent.Room<Subtitle>(count);
            for (int i = 0; i < copy.Length; i++)
            {
                var it = lent[i];
                copy[i] = new Subtitle { Play = new Play(Handle, it.Play), Text = Lent.Text(it.Text), Speaker = Lent.Text(it.Speaker), Weight = it.Weight };
            }
            return copy;
        }

        public CustomClip[] CustomClips()
        {
            TlCustomClip* lent;
            UIntPtr count;
            Check(tl_stage_custom_clips(Handle, &lent, &count));
            var copy = Lent.Room<CustomClip>(count);
            for (int i = 0; i < copy.Length; i++)
            {
                var it = lent[i];
                copy[i] = new CustomClip
                {
                    Play = new Play(Handle, it.Play), Actor = ActorOf(it.Actor), Kind = Lent.Text(it.Kind),
                    Track = Lent.Text(it.Track), TrackData = Lent.Text(it.TrackData), Name = Lent.Text(it.Name), Data = Lent.Text(it.Data),
                    LocalTime = it.LocalTime, Duration = it.Duration, Weight = it.Weight,
                };
            }
            return copy;
        }

        /// <summary>The events since they were last taken. Call it after each step.</summary>
        public StageEvent[] TakeEvents()
        {
            TlEvent* lent;
            UIntPtr count;
            Check(tl_stage_take_events(Handle, &lent, &count));
            var copy = Lent.Room<StageEvent>(count);
            for (int i = 0; i < copy.Length; i++)
            {
                var it = lent[i];
                copy[i] = new StageEvent
                {
                    Kind = it.Kind, Reason = it.Reason, Play = new Play(Handle, it.Play), Actor = ActorOf(it.Actor), Track = Lent.Text(it.Track),
                    Name = Lent.Text(it.Name), Payload = Lent.Text(it.Payload), Path = Lent.Text(it.Path), Choice = Lent.Text(it.Choice),
                    Clock = it.Clock, Time = it.Time, Lap = it.Lap, Destination = it.Destination, IsSkipped = it.IsSkipped != 0,
                };
            }
            return copy;
        }

        public void Dispose() => tl_stage_free(Handle);
    }
}
