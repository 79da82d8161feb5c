// `hosts/c/generate` writes this file from timeline.h. Do not edit it.

using System;
using System.Runtime.InteropServices;

namespace TimelineEngine
{
    /// <summary>What a call came to.</summary>
    public enum TlStatus : uint
    {
        /// <summary>It was done.</summary>
        Ok = 0,
        /// <summary>A pointer that is needed is null.</summary>
        Null = 1,
        /// <summary>A handle is null or stale, or is of another sort or stage.</summary>
        Handle = 2,
        /// <summary>An index is past the end, or an array has the wrong length.</summary>
        Index = 3,
        /// <summary>A value is not finite, out of range or of the wrong sort, or text is not UTF-8.</summary>
        Value = 4,
        /// <summary>Nothing has that name.</summary>
        NotFound = 5,
        /// <summary>A sequence has errors. The message is the command line's report.</summary>
        Load = 6,
        /// <summary>The request is well formed, but cannot be met as things stand.</summary>
        Refused = 7,
        /// <summary>A bug in the library. The stage or speaker that it happened in can now only be freed.</summary>
        Panic = 8,
    }

    /// <summary>What to do with a voice.</summary>
    public enum TlCueKind : uint
    {
        /// <summary>Play it, from the cue's offset.</summary>
        Start = 0,
        /// <summary>Give it the cue's speed, gain and pan.</summary>
        Change = 1,
        /// <summary>End it. Its number is not used again.</summary>
        Stop = 2,
    }

    /// <summary>The shape of a light.</summary>
    public enum TlLightKind : uint
    {
        /// <summary>The actor is no light.</summary>
        None = 0,
        /// <summary>Rays from a point, in every direction.</summary>
        Point = 1,
        /// <summary>Rays from a point, within a cone.</summary>
        Spot = 2,
        /// <summary>Parallel rays.</summary>
        Directional = 3,
    }

    /// <summary>The sorts of event.</summary>
    public enum TlEventKind : uint
    {
        /// <summary>One that this header has no name for. Pass it over.</summary>
        Other = 0,
        /// <summary>A marker was reached.</summary>
        Signal = 1,
        /// <summary>A wait was reached.</summary>
        Wait = 2,
        /// <summary>A jump or a choice moved the playhead.</summary>
        Jump = 3,
        /// <summary>A lap was completed.</summary>
        Looped = 4,
        /// <summary>The play reached its end.</summary>
        Finished = 5,
        /// <summary>The play was stopped.</summary>
        Stopped = 6,
        /// <summary>The actor of the named part was removed.</summary>
        Vanished = 7,
        /// <summary>A clip that has `events: true` has begun.</summary>
        Enter = 8,
        /// <summary>Such a clip has been left.</summary>
        Exit = 9,
    }

    /// <summary>Why a clip was left.</summary>
    public enum TlExitReason : uint
    {
        /// <summary>The event is no exit.</summary>
        None = 0,
        /// <summary>The playhead reached its end, or its start in reverse.</summary>
        End = 1,
        /// <summary>A seek, a restart or a reload took the playhead off it.</summary>
        Seek = 2,
        /// <summary>A jump or a choice led out of it.</summary>
        Jump = 3,
        /// <summary>The play was stopped.</summary>
        Stop = 4,
        /// <summary>Its condition no longer holds.</summary>
        Condition = 5,
    }

    /// <summary>What a playhead is doing.</summary>
    public enum TlState : uint
    {
        /// <summary>It follows the clock, or is fading out after a stop.</summary>
        Playing = 0,
        /// <summary>You have paused it.</summary>
        Paused = 1,
        /// <summary>It is held on a wait: see `tl_play_wait`.</summary>
        Waiting = 2,
        /// <summary>It has reached its end.</summary>
        Finished = 3,
        /// <summary>You have stopped it.</summary>
        Stopped = 4,
    }

    /// <summary>Which field of a `TlValue` holds it.</summary>
    public enum TlValueKind : uint
    {
        /// <summary>`number`.</summary>
        Number = 0,
        /// <summary>`boolean`.</summary>
        Boolean = 1,
        /// <summary>`text`.</summary>
        Text = 2,
        /// <summary>`vector` and `length`. Only a property can be one.</summary>
        Vector = 3,
    }

    /// <summary>What a play does at its end.</summary>
    public enum TlWrap : uint
    {
        /// <summary>It lets go of its actors.</summary>
        None = 0,
        /// <summary>It keeps showing its last frame.</summary>
        Hold = 1,
        /// <summary>It starts again.</summary>
        Loop = 2,
    }

    /// <summary>Actors and the sequences that play on them, stepped together. It reads no clock and no file, and calls nothing of yours.</summary>
    public unsafe partial struct TlStage
    {
        /// <summary>Opaque.</summary>
        public ulong Id;
    }

    /// <summary>A skeleton of your own, which any number of actors can share.</summary>
    public unsafe partial struct TlSkeleton
    {
        /// <summary>Opaque.</summary>
        public ulong Id;
    }

    /// <summary>Something on a stage that sequences drive: a character, a prop, a camera or a light.</summary>
    public unsafe partial struct TlActor
    {
        /// <summary>Opaque. An actor always has the same one, so it can be compared and used as a key.</summary>
        public ulong Id;
    }

    /// <summary>A loaded sequence. It never changes, and can play on any number of stages at once.</summary>
    public unsafe partial struct TlSequence
    {
        /// <summary>Opaque.</summary>
        public ulong Id;
    }

    /// <summary>A point, a direction, a scale or a colour.</summary>
    public unsafe partial struct TlVector
    {
        public float X;
        public float Y;
        public float Z;
    }

    /// <summary>A rotation.</summary>
    public unsafe partial struct TlQuaternion
    {
        public float X;
        public float Y;
        public float Z;
        public float W;
    }

    /// <summary>A scale, then a rotation, then a translation.</summary>
    public unsafe partial struct TlTransform
    {
        /// <summary>In metres.</summary>
        public TlVector Position;
        /// <summary>One that you give is normalised if need be.</summary>
        public TlQuaternion Rotation;
        /// <summary>A factor for each axis.</summary>
        public TlVector Scale;
    }

    /// <summary>One node of a skeleton.</summary>
    public unsafe partial struct TlNode
    {
        /// <summary>What animations find it by. In a model it may be empty or repeat.</summary>
        public byte* Name;
        /// <summary>In a skeleton of yours: its humanoid role, such as `left_hand`, where its name does not tell. Otherwise null.</summary>
        public byte* Role;
        /// <summary>The name of each of its morph targets. In a model they may be empty.</summary>
        public byte** Morphs;
        /// <summary>How many there are.</summary>
        public UIntPtr MorphCount;
        /// <summary>The index of its parent, which may come later, or `TL_NO_PARENT`.</summary>
        public int Parent;
        /// <summary>Its transform at rest, in its parent's frame.</summary>
        public TlTransform Rest;
    }

    /// <summary>The joints that deform some of a model's meshes.</summary>
    public unsafe partial struct TlSkin
    {
        /// <summary>It may be empty.</summary>
        public byte* Name;
        /// <summary>The node of each joint, in the order in which the vertices number them.</summary>
        public UIntPtr* Joints;
        /// <summary>How many there are.</summary>
        public UIntPtr JointCount;
        /// <summary>The nodes whose meshes it deforms.</summary>
        public UIntPtr* Meshes;
        /// <summary>How many there are.</summary>
        public UIntPtr MeshCount;
    }

    /// <summary>What does not change of an actor, except by a reload.</summary>
    public unsafe partial struct TlActorInfo
    {
        /// <summary>Its name on the stage, which need not be unique.</summary>
        public byte* Name;
        /// <summary>The path in the loader of its model, for you to draw, or null.</summary>
        public byte* Model;
        /// <summary>Its nodes, in the order of its model or its skeleton.</summary>
        public TlNode* Nodes;
        /// <summary>How many there are.</summary>
        public UIntPtr NodeCount;
        /// <summary>How many morph targets they have together.</summary>
        public UIntPtr MorphCount;
        /// <summary>Its model's skins.</summary>
        public TlSkin* Skins;
        /// <summary>How many there are.</summary>
        public UIntPtr SkinCount;
    }

    /// <summary>The value of a parameter or a property.</summary>
    public unsafe partial struct TlValue
    {
        /// <summary>A `TlValueKind`.</summary>
        public uint Kind;
        /// <summary>For a boolean.</summary>
        public uint Boolean;
        /// <summary>For a number.</summary>
        public double Number;
        /// <summary>For text.</summary>
        public byte* Text;
        /// <summary>For a vector or a colour.</summary>
        public float* Vector;
        /// <summary>How many numbers the vector has.</summary>
        public UIntPtr Length;
    }

    /// <summary>A parameter or a property, with its value.</summary>
    public unsafe partial struct TlNamedValue
    {
        /// <summary>As in the file.</summary>
        public byte* Name;
        /// <summary>Its value.</summary>
        public TlValue Value;
    }

    /// <summary>A file that a `TlReadFile` has been asked for. It is stale once that returns.</summary>
    public unsafe partial struct TlFile
    {
        /// <summary>Opaque.</summary>
        public ulong Id;
    }

    /// <summary>A source of files. Its sequences share the models and sounds that they have in common.</summary>
    public unsafe partial struct TlLoader
    {
        /// <summary>Opaque.</summary>
        public ulong Id;
    }

    /// <summary>One playing of a sequence on a stage.</summary>
    public unsafe partial struct TlPlay
    {
        /// <summary>Opaque. A play always has the same one, so it can be compared and used as a key.</summary>
        public ulong Id;
    }

    /// <summary>One instruction, with all that holds for its voice at that time. A pause or a seek is a stop, and a later start.</summary>
    public unsafe partial struct TlCue
    {
        /// <summary>A number for this playing of the sound, from its start to its stop.</summary>
        public ulong Voice;
        /// <summary>The play that it is in, which may have been removed since.</summary>
        public TlPlay Play;
        /// <summary>The actor that it sounds from, or null.</summary>
        public TlActor Actor;
        /// <summary>How long before the end of the last step it was due.</summary>
        public long Age;
        /// <summary>The position in the sound when it was due.</summary>
        public long Offset;
        /// <summary>Seconds of the sound for each second. It is negative in reverse.</summary>
        public double Speed;
        /// <summary>The path in the loader of its file, or null.</summary>
        public byte* File;
        /// <summary>The name of its event in your sound engine, or null.</summary>
        public byte* EventName;
        /// <summary>The name of its track's bus, or null.</summary>
        public byte* Bus;
        /// <summary>What to do.</summary>
        public TlCueKind Kind;
        /// <summary>The factor on its amplitude from the clip, its eases, its track, the buses and their ducking. Distance is not in it.</summary>
        public float Gain;
        /// <summary>From -1 (left) to 1 (right).</summary>
        public float Pan;
        /// <summary>Whether it repeats until it is stopped.</summary>
        public uint IsLooping;
        /// <summary>For a stop: whether it comes before the clip's end.</summary>
        public uint IsCut;
    }

    /// <summary>A name, and the text that goes with it.</summary>
    public unsafe partial struct TlPair
    {
        /// <summary>A parameter's or an actor's.</summary>
        public byte* Name;
        /// <summary>A value or a path.</summary>
        public byte* Text;
    }

    /// <summary>How a sequence is to be loaded. All zeros is the default.</summary>
    public unsafe partial struct TlLoadOptions
    {
        /// <summary>The locale whose files and text to pick, or null for the sequence's own.</summary>
        public byte* Locale;
        /// <summary>Other defaults for parameters, spelled as in a file.</summary>
        public TlPair* Defaults;
        /// <summary>How many there are.</summary>
        public UIntPtr DefaultCount;
        /// <summary>Other models for actors, by their paths in the loader.</summary>
        public TlPair* Models;
        /// <summary>How many there are.</summary>
        public UIntPtr ModelCount;
    }

    /// <summary>The errors and warnings of one load.</summary>
    public unsafe partial struct TlReport
    {
        /// <summary>Opaque.</summary>
        public ulong Id;
    }

    /// <summary>What the active cameras see together.</summary>
    public unsafe partial struct TlCamera
    {
        /// <summary>The camera with the largest share. If none is active it is null, and the weight is 0.</summary>
        public TlActor Actor;
        /// <summary>Changes on a cut and stays through a blend, for resetting motion blur and the like.</summary>
        public ulong Shot;
        /// <summary>In the world.</summary>
        public TlVector Position;
        /// <summary>In the world.</summary>
        public TlQuaternion Rotation;
        /// <summary>The vertical field of view, in degrees.</summary>
        public float Fov;
        /// <summary>The distance to the near plane.</summary>
        public float NearPlane;
        /// <summary>The distance to the far plane.</summary>
        public float FarPlane;
        /// <summary>The distance that is in focus.</summary>
        public float FocusDistance;
        /// <summary>The aperture.</summary>
        public float FStop;
        /// <summary>How far to blend from the game's own camera to this view, from 0 to 1.</summary>
        public float Weight;
    }

    /// <summary>An actor's light. It shines from the actor's place while the actor is active.</summary>
    public unsafe partial struct TlLight
    {
        /// <summary>Its shape.</summary>
        public TlLightKind Kind;
        /// <summary>Linear red, green and blue.</summary>
        public TlVector Color;
        /// <summary>In lux for a directional light, and otherwise in candela.</summary>
        public float Intensity;
        /// <summary>The distance at which it has faded to nothing, or 0 for no limit.</summary>
        public float Range;
        /// <summary>For a spot: the radians from its axis at which it starts to fade.</summary>
        public float InnerAngle;
        /// <summary>For a spot: the radians from its axis to its edge.</summary>
        public float OuterAngle;
    }

    /// <summary>A line that is on screen.</summary>
    public unsafe partial struct TlSubtitle
    {
        /// <summary>The play that it is in.</summary>
        public TlPlay Play;
        /// <summary>Plain text, which is not to be read as markup.</summary>
        public byte* Text;
        /// <summary>Who says it, or null.</summary>
        public byte* Speaker;
        /// <summary>Its opacity.</summary>
        public float Weight;
    }

    /// <summary>An active clip of a `custom` track.</summary>
    public unsafe partial struct TlCustomClip
    {
        /// <summary>The play that it is in.</summary>
        public TlPlay Play;
        /// <summary>The actor of its track, or null.</summary>
        public TlActor Actor;
        /// <summary>The time within it.</summary>
        public long LocalTime;
        /// <summary>How long it lasts.</summary>
        public long Duration;
        /// <summary>Its track's `kind`.</summary>
        public byte* Kind;
        /// <summary>Its track's name.</summary>
        public byte* Track;
        /// <summary>Its track's `data` as JSON, or null.</summary>
        public byte* TrackData;
        /// <summary>Its name.</summary>
        public byte* Name;
        /// <summary>Its `data` as JSON, or null.</summary>
        public byte* Data;
        /// <summary>Its weight, with those of the clips that nest it.</summary>
        public float Weight;
    }

    /// <summary>Something that has happened.</summary>
    public unsafe partial struct TlEvent
    {
        /// <summary>The play that it came from, which may have been removed since. It is null for an animator's marker.</summary>
        public TlPlay Play;
        /// <summary>The actor that it is about, or null.</summary>
        public TlActor Actor;
        /// <summary>When it happened, on the stage's clock.</summary>
        public long Clock;
        /// <summary>When it happened, in its sequence.</summary>
        public long Time;
        /// <summary>The lap that it happened on.</summary>
        public long Lap;
        /// <summary>Where a jump led. For other events it is their `time`.</summary>
        public long Destination;
        /// <summary>The name of its marker or its clip, or null.</summary>
        public byte* Name;
        /// <summary>Its marker's `payload` or its clip's `data` as JSON, or null.</summary>
        public byte* Payload;
        /// <summary>The clips that lead down to a marker in a nested sequence, or null.</summary>
        public byte* Path;
        /// <summary>The choice that a wait was left by, or null.</summary>
        public byte* Choice;
        /// <summary>The track of the clip that was entered or left, or null.</summary>
        public byte* Track;
        /// <summary>Its sort.</summary>
        public TlEventKind Kind;
        /// <summary>Why a clip was left.</summary>
        public TlExitReason Reason;
        /// <summary>Whether a skip passed it.</summary>
        public uint IsSkipped;
    }

    /// <summary>One of a sequence's actors, and the stage's actor that plays it.</summary>
    public unsafe partial struct TlPart
    {
        /// <summary>The stage's actor.</summary>
        public TlActor Actor;
        /// <summary>Its name in the sequence.</summary>
        public byte* Name;
    }

    /// <summary>How a sequence is to be played. All zeros is the default.</summary>
    public unsafe partial struct TlPlayOptions
    {
        /// <summary>The actors that play these parts. Other parts are found on the stage by name, or else added.</summary>
        public TlPart* Cast;
        /// <summary>How many there are.</summary>
        public UIntPtr CastCount;
        /// <summary>Values for parameters and flags.</summary>
        public TlNamedValue* Parameters;
        /// <summary>How many there are.</summary>
        public UIntPtr ParameterCount;
        /// <summary>Higher lies over lower, and of equals the later lies over the earlier.</summary>
        public int Priority;
        /// <summary>Adds a stand-in for each `external` actor that is not on the stage, as the command line does.</summary>
        public uint StandIns;
        /// <summary>Leaves each wait at once by its default, as `timeline eval` does without a script.</summary>
        public uint PassesWaits;
        /// <summary>Follows the `real` time of `tl_stage_advance_scaled`, and so plays on while the game is paused.</summary>
        public uint FollowsRealTime;
        /// <summary>Gives it actors of its own, which go with it, for the parts that are neither in `cast` nor `external`.</summary>
        public uint PrivateActors;
        /// <summary>Removes it once it has finished, or a stop has faded out. Its last events outlive it.</summary>
        public uint RemovesItself;
    }

    /// <summary>How a play stands.</summary>
    public unsafe partial struct TlPlayStatus
    {
        /// <summary>The playhead.</summary>
        public long Time;
        /// <summary>The sequence's length.</summary>
        public long Duration;
        /// <summary>How many loops have been completed.</summary>
        public long Lap;
        /// <summary>How fast the playhead follows the clock.</summary>
        public double Speed;
        /// <summary>What the playhead is doing.</summary>
        public TlState State;
        /// <summary>The sequence's fades times your weight.</summary>
        public float Weight;
        /// <summary>Whether it has let go of its actors.</summary>
        public uint IsReleased;
    }

    /// <summary>The wait that a playhead is held on.</summary>
    public unsafe partial struct TlWait
    {
        /// <summary>Its marker's name. It is null if the playhead is on no wait.</summary>
        public byte* Name;
        /// <summary>What `tl_play_continue` can leave it by.</summary>
        public byte** Choices;
        /// <summary>How many there are.</summary>
        public UIntPtr ChoiceCount;
        /// <summary>The choice that is taken if none is given, or null.</summary>
        public byte* DefaultChoice;
    }

    /// <summary>An actor as the last step left it.</summary>
    public unsafe partial struct TlActorState
    {
        /// <summary>Where it is in the world.</summary>
        public TlTransform Placement;
        /// <summary>How far root motion took it in that step, in the world.</summary>
        public TlVector RootTranslation;
        /// <summary>How root motion turned it: the new rotation is this one times the old.</summary>
        public TlQuaternion RootRotation;
        /// <summary>An inactive actor is still posed, and is not to be drawn.</summary>
        public uint IsActive;
    }

    /// <summary>A 4 by 4 matrix.</summary>
    public unsafe partial struct TlMatrix
    {
        /// <summary>Column by column, so the translation is at 12, 13 and 14.</summary>
        public fixed float M[16];
    }

    /// <summary>An error or a warning in a file.</summary>
    public unsafe partial struct TlDiagnostic
    {
        /// <summary>The file that it is in.</summary>
        public byte* File;
        /// <summary>The keys that lead to it, such as `tracks[0].actor`.</summary>
        public byte* Path;
        /// <summary>What is wrong.</summary>
        public byte* Message;
        /// <summary>What to try, or null.</summary>
        public byte* Hint;
        /// <summary>Counted from 1. It is 0 for a fault of the whole file.</summary>
        public UIntPtr Line;
        /// <summary>In characters, counted from 1.</summary>
        public UIntPtr Column;
        /// <summary>How many characters to mark.</summary>
        public UIntPtr Length;
        /// <summary>If not, it is a warning.</summary>
        public uint IsError;
    }

    /// <summary>All that a report holds.</summary>
    public unsafe partial struct TlReportInfo
    {
        /// <summary>The diagnostics as the command line prints them. It is empty if there are none.</summary>
        public byte* Text;
        /// <summary>The first 1,000.</summary>
        public TlDiagnostic* Diagnostics;
        /// <summary>How many there are.</summary>
        public UIntPtr DiagnosticCount;
        /// <summary>The paths that a loader in memory lacked. Add or refuse each, and load again until there are none.</summary>
        public byte** Wanted;
        /// <summary>How many there are.</summary>
        public UIntPtr WantedCount;
    }

    /// <summary>Where a restore finds the sequences that a save names.</summary>
    public unsafe partial struct TlRestoreOptions
    {
        /// <summary>Loads those that are not among `sequences`, by the paths that they were loaded by before. It may be null.</summary>
        public TlLoader Loader;
        /// <summary>How it loads them, as in another locale, or null.</summary>
        public TlLoadOptions* LoadOptions;
        /// <summary>Sequences that you have loaded. They are known by their paths, and with no loader also by their names.</summary>
        public TlSequence* Sequences;
        /// <summary>How many there are.</summary>
        public UIntPtr SequenceCount;
    }

    /// <summary>What a restore came to.</summary>
    public unsafe partial struct TlRestored
    {
        /// <summary>The play, for a save of one alone. Otherwise null.</summary>
        public TlPlay Play;
        /// <summary>What had to be adapted to edited sequences or another locale. If nothing, the stage goes on bit for bit.</summary>
        public byte** Adaptations;
        /// <summary>How many there are.</summary>
        public UIntPtr AdaptationCount;
    }

    /// <summary>A stage's state in memory, to roll back to.</summary>
    public unsafe partial struct TlSnapshot
    {
        /// <summary>Opaque.</summary>
        public ulong Id;
    }

    /// <summary>What a sequence declares.</summary>
    public unsafe partial struct TlSequenceInfo
    {
        /// <summary>Its length, with no time spent at waits.</summary>
        public long Duration;
        /// <summary>Its frames a second.</summary>
        public double Fps;
        /// <summary>Its `name`, or else its file's.</summary>
        public byte* Name;
        /// <summary>The names of its actors.</summary>
        public byte** Parts;
        /// <summary>How many there are.</summary>
        public UIntPtr PartCount;
        /// <summary>Its parameters and flags, with their defaults.</summary>
        public TlNamedValue* Parameters;
        /// <summary>How many there are.</summary>
        public UIntPtr ParameterCount;
        /// <summary>The locales that it has files or text for.</summary>
        public byte** Locales;
        /// <summary>How many there are.</summary>
        public UIntPtr LocaleCount;
        /// <summary>The files that it was loaded from, to watch for changes.</summary>
        public byte** Files;
        /// <summary>How many there are.</summary>
        public UIntPtr FileCount;
    }

    /// <summary>The end of a stage's live sound that your audio thread pulls from.</summary>
    public unsafe partial struct TlSpeaker
    {
        /// <summary>Opaque.</summary>
        public ulong Id;
    }

    /// <summary>Answers with `tl_file_write` or `tl_file_fail`. A file that gets neither was not found. The path has `/` between folders, and no `.` or `..` inside it. A sequence can make it begin with `../` or `/`: refuse what you do not mean to serve. The function must return, and not throw or jump out.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate void TlReadFile(void* user, byte* path, TlFile file);

    /// <summary>The C library's functions, as they are.</summary>
    public static unsafe class Native
    {
#if (UNITY_IOS || UNITY_TVOS) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "timeline_c";
#endif

        /// <summary>The `parent` of a node that has none.</summary>
        public const int NoParent = -1;

        /// <summary>Changes whenever a program that was compiled against an earlier header would go wrong.</summary>
        public const int AbiVersion = 1;

        /// <summary>50 ms: enough for frames of up to 33 ms, on a device that asks for 10 ms at a time.</summary>
        public const long DefaultLatency = (Second / 20);

        /// <summary>The flicks in a second. It divides evenly by every usual frame rate and sample rate.</summary>
        public const long Second = 705600000;

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_add_actor(TlStage stage, byte* name, TlSkeleton skeleton, TlActor* actor);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_spawn(TlStage stage, TlSequence sequence, byte* part, TlActor* actor);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_find_actor(TlStage stage, byte* name, TlActor* actor);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_actors(TlStage stage, TlActor** actors, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_remove(TlStage stage, TlActor actor);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_info(TlStage stage, TlActor actor, TlActorInfo* info);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_set_placement(TlStage stage, TlActor actor, TlTransform* placement);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_set_active(TlStage stage, TlActor actor, uint is_active);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_set_visible(TlStage stage, TlActor actor, UIntPtr node, uint is_visible);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_properties(TlStage stage, TlActor actor, TlNamedValue** properties, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_set_property(TlStage stage, TlActor actor, byte* name, TlValue* value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_set_animator_parameter(TlStage stage, TlActor actor, byte* name, TlValue* value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_loader_with_callback(TlReadFile read, void* user, TlLoader* loader);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_file_write(TlFile file, byte* bytes, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_file_fail(TlFile file, byte* reason);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_cue_sound(TlStage stage);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_take_cues(TlStage stage, TlCue** cues, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_loader_in_folder(byte* folder, TlLoader* loader);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_loader_in_memory(TlLoader* loader);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_loader_add_file(TlLoader loader, byte* path, byte* bytes, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_loader_refuse_file(TlLoader loader, byte* path, byte* reason);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_loader_forget(TlLoader loader, byte* path);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_loader_free(TlLoader loader);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_load(TlLoader loader, byte* path, TlLoadOptions* options, TlSequence* sequence, TlReport* report);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_camera(TlStage stage, TlCamera* camera);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_light(TlStage stage, TlActor actor, TlLight* light);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_subtitles(TlStage stage, TlSubtitle** subtitles, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_custom_clips(TlStage stage, TlCustomClip** clips, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_take_events(TlStage stage, TlEvent** events, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_play(TlStage stage, TlSequence sequence, TlPlayOptions* options, TlPlay* play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_plays(TlStage stage, TlPlay** plays, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_reload(TlStage stage, TlPlay play, TlSequence sequence);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_remove(TlStage stage, TlPlay play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_status(TlStage stage, TlPlay play, TlPlayStatus* status);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_wait(TlStage stage, TlPlay play, TlWait* wait);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_actor(TlStage stage, TlPlay play, byte* part, TlActor* actor);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_cast(TlStage stage, TlPlay play, TlPart** parts, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_parameter(TlStage stage, TlPlay play, byte* name, TlValue* value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_set_parameter(TlStage stage, TlPlay play, byte* name, TlValue* value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_properties(TlStage stage, TlPlay play, TlNamedValue** properties, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_warnings(TlStage stage, TlPlay play, byte*** warnings, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_frame(TlStage stage, TlPlay play, byte** json);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_state(TlStage stage, TlActor actor, TlActorState* state);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_matrices(TlStage stage, TlActor actor, TlMatrix** matrices, UIntPtr* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_pose(TlStage stage, TlActor actor, TlTransform* pose, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_skinning(TlStage stage, TlActor actor, UIntPtr skin, TlMatrix* matrices, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_morphs(TlStage stage, TlActor actor, float* weights, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_visibility(TlStage stage, TlActor actor, byte* shown, UIntPtr count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_node_in_world(TlStage stage, TlActor actor, UIntPtr node, TlTransform* transform);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_supply_pose(TlStage stage, TlActor actor, TlTransform* pose, UIntPtr count, float* morphs, UIntPtr morph_count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_withdraw_pose(TlStage stage, TlActor actor);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_set_detail(TlStage stage, TlActor actor, uint interval, uint keeps_matrices);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_set_applies_root_motion(TlStage stage, TlActor actor, uint applies);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_report_info(TlReport report, TlReportInfo* info);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_report_free(TlReport report);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_save(TlStage stage, byte** save);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_save(TlStage stage, TlPlay play, byte** save);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_restore(TlStage stage, byte* save, TlRestoreOptions* options, TlRestored* restored);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_snapshot(TlStage stage, TlSnapshot* snapshot);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_roll_back(TlStage stage, TlSnapshot snapshot);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_drop_snapshot(TlStage stage, TlSnapshot snapshot);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_identity(TlStage stage, TlActor actor, ulong* identity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_actor_set_identity(TlStage stage, TlActor actor, ulong identity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_identified_actor(TlStage stage, ulong identity, TlActor* actor);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_identity(TlStage stage, TlPlay play, ulong* identity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_identified_play(TlStage stage, ulong identity, TlPlay* play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_sequence_info(TlSequence sequence, TlSequenceInfo* info);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_sequence_time(TlSequence sequence, byte* spelling, long* time);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_sequence_free(TlSequence sequence);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_skeleton_new(TlNode* nodes, UIntPtr count, uint retarget, TlSkeleton* skeleton);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_skeleton_free(TlSkeleton skeleton);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_play_sound(TlStage stage, uint rate, long latency, TlSpeaker* speaker);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_speaker_pull(TlSpeaker speaker, float* samples, UIntPtr frames, uint channels);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_speaker_free(TlSpeaker speaker);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_steer(TlStage stage, long elapsed, long* delta);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_render_sound(TlStage stage, uint rate);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_take_samples(TlStage stage, float* samples, UIntPtr capacity, UIntPtr* frames);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_silence(TlStage stage);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_set_listener(TlStage stage, TlTransform* listener);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_take_sound_fault(TlStage stage, byte** message);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_new(TlStage* stage);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_free(TlStage stage);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_advance(TlStage stage, long delta, long* unspent);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_advance_scaled(TlStage stage, long real, long game, long* unspent);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_refresh(TlStage stage);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_clock(TlStage stage, long* clock);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_stage_set_threads(TlStage stage, uint threads);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern uint tl_abi_version();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte* tl_last_error();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_pause(TlStage stage, TlPlay play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_resume(TlStage stage, TlPlay play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_restart(TlStage stage, TlPlay play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_seek(TlStage stage, TlPlay play, long to);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_skip(TlStage stage, TlPlay play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_skip_to(TlStage stage, TlPlay play, long to);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_stop(TlStage stage, TlPlay play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_stop_over(TlStage stage, TlPlay play, long fade);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_set_speed(TlStage stage, TlPlay play, double speed);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_set_weight(TlStage stage, TlPlay play, float weight, long over);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_set_priority(TlStage stage, TlPlay play, int priority);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_continue(TlStage stage, TlPlay play, byte* choice);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern TlStatus tl_play_set_wrap(TlStage stage, TlPlay play, uint wrap);
    }
}
