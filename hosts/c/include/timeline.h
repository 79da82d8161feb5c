// timeline: a sequencing engine. The guide is docs/c.md.
// `hosts/c/generate` writes this file from the Rust in hosts/c/src. Do not edit it.
//
// Errors.   A function returns TL_STATUS_OK, or else changes nothing and leaves a message in tl_last_error().
// Handles.  A handle is a number, and 0 is null. One that is stale, or of another sort or stage, gives TL_STATUS_HANDLE.
// Pointers. A pointer may be null only where its function says so, or where its count is 0. Any other must lead to
//           as many items as its count says, which is the one thing that cannot be checked.
// Text.     UTF-8, ended by a zero byte. Text that is absent is a null pointer.
// Lending.  What a function lends is the library's to free. It lasts until that function is next called with the same
//           stage, on any thread, or until the stage is freed, unless the function says otherwise.
// Space.    Metres, right-handed, with +Y up, as in glTF. Cameras and lights look down their -Z.
// Time.     Flicks, of which TL_SECOND make a second.

#ifndef TIMELINE_H
#define TIMELINE_H

#include <stddef.h>
#include <stdint.h>

// The `parent` of a node that has none.
#define TL_NO_PARENT -1

// Changes whenever a program that was compiled against an earlier header would go wrong.
#define TL_ABI_VERSION 1

// What a call came to.
enum TlStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It was done.
  TL_STATUS_OK = 0,
  // A pointer that is needed is null.
  TL_STATUS_NULL = 1,
  // A handle is null or stale, or is of another sort or stage.
  TL_STATUS_HANDLE = 2,
  // An index is past the end, or an array has the wrong length.
  TL_STATUS_INDEX = 3,
  // A value is not finite, out of range or of the wrong sort, or text is not UTF-8.
  TL_STATUS_VALUE = 4,
  // Nothing has that name.
  TL_STATUS_NOT_FOUND = 5,
  // A sequence has errors. The message is the command line's report.
  TL_STATUS_LOAD = 6,
  // The request is well formed, but cannot be met as things stand.
  TL_STATUS_REFUSED = 7,
  // A bug in the library. The stage or speaker that it happened in can now only be freed.
  TL_STATUS_PANIC = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlStatus TlStatus;
#else
typedef uint32_t TlStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What to do with a voice.
enum TlCueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Play it, from the cue's offset.
  TL_CUE_KIND_START = 0,
  // Give it the cue's speed, gain and pan.
  TL_CUE_KIND_CHANGE = 1,
  // End it. Its number is not used again.
  TL_CUE_KIND_STOP = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlCueKind TlCueKind;
#else
typedef uint32_t TlCueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The shape of a light.
enum TlLightKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The actor is no light.
  TL_LIGHT_KIND_NONE = 0,
  // Rays from a point, in every direction.
  TL_LIGHT_KIND_POINT = 1,
  // Rays from a point, within a cone.
  TL_LIGHT_KIND_SPOT = 2,
  // Parallel rays.
  TL_LIGHT_KIND_DIRECTIONAL = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlLightKind TlLightKind;
#else
typedef uint32_t TlLightKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The sorts of event.
enum TlEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // One that this header has no name for. Pass it over.
  TL_EVENT_KIND_OTHER = 0,
  // A marker was reached.
  TL_EVENT_KIND_SIGNAL = 1,
  // A wait was reached.
  TL_EVENT_KIND_WAIT = 2,
  // A jump or a choice moved the playhead.
  TL_EVENT_KIND_JUMP = 3,
  // A lap was completed.
  TL_EVENT_KIND_LOOPED = 4,
  // The play reached its end.
  TL_EVENT_KIND_FINISHED = 5,
  // The play was stopped.
  TL_EVENT_KIND_STOPPED = 6,
  // The actor of the named part was removed.
  TL_EVENT_KIND_VANISHED = 7,
  // A clip that has `events: true` has begun.
  TL_EVENT_KIND_ENTER = 8,
  // Such a clip has been left.
  TL_EVENT_KIND_EXIT = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlEventKind TlEventKind;
#else
typedef uint32_t TlEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a clip was left.
enum TlExitReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The event is no exit.
  TL_EXIT_REASON_NONE = 0,
  // The playhead reached its end, or its start in reverse.
  TL_EXIT_REASON_END = 1,
  // A seek, a restart or a reload took the playhead off it.
  TL_EXIT_REASON_SEEK = 2,
  // A jump or a choice led out of it.
  TL_EXIT_REASON_JUMP = 3,
  // The play was stopped.
  TL_EXIT_REASON_STOP = 4,
  // Its condition no longer holds.
  TL_EXIT_REASON_CONDITION = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlExitReason TlExitReason;
#else
typedef uint32_t TlExitReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a playhead is doing.
enum TlState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It follows the clock, or is fading out after a stop.
  TL_STATE_PLAYING = 0,
  // You have paused it.
  TL_STATE_PAUSED = 1,
  // It is held on a wait: see `tl_play_wait`.
  TL_STATE_WAITING = 2,
  // It has reached its end.
  TL_STATE_FINISHED = 3,
  // You have stopped it.
  TL_STATE_STOPPED = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlState TlState;
#else
typedef uint32_t TlState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which field of a `TlValue` holds it.
enum TlValueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `number`.
  TL_VALUE_KIND_NUMBER = 0,
  // `boolean`.
  TL_VALUE_KIND_BOOLEAN = 1,
  // `text`.
  TL_VALUE_KIND_TEXT = 2,
  // `vector` and `length`. Only a property can be one.
  TL_VALUE_KIND_VECTOR = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlValueKind TlValueKind;
#else
typedef uint32_t TlValueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a play does at its end.
enum TlWrap
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It lets go of its actors.
  TL_WRAP_NONE = 0,
  // It keeps showing its last frame.
  TL_WRAP_HOLD = 1,
  // It starts again.
  TL_WRAP_LOOP = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TlWrap TlWrap;
#else
typedef uint32_t TlWrap;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Actors and the sequences that play on them, stepped together. It reads no clock and no file, and calls nothing of yours.
typedef struct TlStage {
  // Opaque.
  uint64_t id;
} TlStage;

// A skeleton of your own, which any number of actors can share.
typedef struct TlSkeleton {
  // Opaque.
  uint64_t id;
} TlSkeleton;

// Something on a stage that sequences drive: a character, a prop, a camera or a light.
typedef struct TlActor {
  // Opaque. An actor always has the same one, so it can be compared and used as a key.
  uint64_t id;
} TlActor;

// A loaded sequence. It never changes, and can play on any number of stages at once.
typedef struct TlSequence {
  // Opaque.
  uint64_t id;
} TlSequence;

// A point, a direction, a scale or a colour.
typedef struct TlVector {
  float x;
  float y;
  float z;
} TlVector;

// A rotation.
typedef struct TlQuaternion {
  float x;
  float y;
  float z;
  float w;
} TlQuaternion;

// A scale, then a rotation, then a translation.
typedef struct TlTransform {
  // In metres.
  struct TlVector position;
  // One that you give is normalised if need be.
  struct TlQuaternion rotation;
  // A factor for each axis.
  struct TlVector scale;
} TlTransform;

// One node of a skeleton.
typedef struct TlNode {
  // What animations find it by. In a model it may be empty or repeat.
  const char *name;
  // In a skeleton of yours: its humanoid role, such as `left_hand`, where its name does not tell. Otherwise null.
  const char *role;
  // The name of each of its morph targets. In a model they may be empty.
  const char *const *morphs;
  // How many there are.
  size_t morph_count;
  // The index of its parent, which may come later, or `TL_NO_PARENT`.
  int32_t parent;
  // Its transform at rest, in its parent's frame.
  struct TlTransform rest;
} TlNode;

// The joints that deform some of a model's meshes.
typedef struct TlSkin {
  // It may be empty.
  const char *name;
  // The node of each joint, in the order in which the vertices number them.
  const size_t *joints;
  // How many there are.
  size_t joint_count;
  // The nodes whose meshes it deforms.
  const size_t *meshes;
  // How many there are.
  size_t mesh_count;
} TlSkin;

// What does not change of an actor, except by a reload.
typedef struct TlActorInfo {
  // Its name on the stage, which need not be unique.
  const char *name;
  // The path in the loader of its model, for you to draw, or null.
  const char *model;
  // Its nodes, in the order of its model or its skeleton.
  const struct TlNode *nodes;
  // How many there are.
  size_t node_count;
  // How many morph targets they have together.
  size_t morph_count;
  // Its model's skins.
  const struct TlSkin *skins;
  // How many there are.
  size_t skin_count;
} TlActorInfo;

// 0 for false. The library gives 1 for true, and takes any other number as true.
typedef uint32_t TlBool;

// The value of a parameter or a property.
typedef struct TlValue {
  // A `TlValueKind`.
  uint32_t kind;
  // For a boolean.
  TlBool boolean;
  // For a number.
  double number;
  // For text.
  const char *text;
  // For a vector or a colour.
  const float *vector;
  // How many numbers the vector has.
  size_t length;
} TlValue;

// A parameter or a property, with its value.
typedef struct TlNamedValue {
  // As in the file.
  const char *name;
  // Its value.
  struct TlValue value;
} TlNamedValue;

// A file that a `TlReadFile` has been asked for. It is stale once that returns.
typedef struct TlFile {
  // Opaque.
  uint64_t id;
} TlFile;

// Answers with `tl_file_write` or `tl_file_fail`. A file that gets neither was not found.
//
// The path has `/` between folders, and no `.` or `..` inside it. A sequence can make it begin with `../` or `/`:
// refuse what you do not mean to serve. The function must return, and not throw or jump out.
typedef void (*TlReadFile)(void *user, const char *path, struct TlFile file);

// A source of files. Its sequences share the models and sounds that they have in common.
typedef struct TlLoader {
  // Opaque.
  uint64_t id;
} TlLoader;

// One playing of a sequence on a stage.
typedef struct TlPlay {
  // Opaque. A play always has the same one, so it can be compared and used as a key.
  uint64_t id;
} TlPlay;

// A time in flicks.
typedef int64_t TlTime;

// One instruction, with all that holds for its voice at that time. A pause or a seek is a stop, and a later start.
typedef struct TlCue {
  // A number for this playing of the sound, from its start to its stop.
  uint64_t voice;
  // The play that it is in, which may have been removed since.
  struct TlPlay play;
  // The actor that it sounds from, or null.
  struct TlActor actor;
  // How long before the end of the last step it was due.
  TlTime age;
  // The position in the sound when it was due.
  TlTime offset;
  // Seconds of the sound for each second. It is negative in reverse.
  double speed;
  // The path in the loader of its file, or null.
  const char *file;
  // The name of its event in your sound engine, or null.
  const char *event_name;
  // The name of its track's bus, or null.
  const char *bus;
  // What to do.
  TlCueKind kind;
  // The factor on its amplitude from the clip, its eases, its track, the buses and their ducking. Distance is not in it.
  float gain;
  // From -1 (left) to 1 (right).
  float pan;
  // Whether it repeats until it is stopped.
  TlBool is_looping;
  // For a stop: whether it comes before the clip's end.
  TlBool is_cut;
} TlCue;

// A name, and the text that goes with it.
typedef struct TlPair {
  // A parameter's or an actor's.
  const char *name;
  // A value or a path.
  const char *text;
} TlPair;

// How a sequence is to be loaded. All zeros is the default.
typedef struct TlLoadOptions {
  // The locale whose files and text to pick, or null for the sequence's own.
  const char *locale;
  // Other defaults for parameters, spelled as in a file.
  const struct TlPair *defaults;
  // How many there are.
  size_t default_count;
  // Other models for actors, by their paths in the loader.
  const struct TlPair *models;
  // How many there are.
  size_t model_count;
} TlLoadOptions;

// The errors and warnings of one load.
typedef struct TlReport {
  // Opaque.
  uint64_t id;
} TlReport;

// What the active cameras see together.
typedef struct TlCamera {
  // The camera with the largest share. If none is active it is null, and the weight is 0.
  struct TlActor actor;
  // Changes on a cut and stays through a blend, for resetting motion blur and the like.
  uint64_t shot;
  // In the world.
  struct TlVector position;
  // In the world.
  struct TlQuaternion rotation;
  // The vertical field of view, in degrees.
  float fov;
  // The distance to the near plane.
  float near_plane;
  // The distance to the far plane.
  float far_plane;
  // The distance that is in focus.
  float focus_distance;
  // The aperture.
  float f_stop;
  // How far to blend from the game's own camera to this view, from 0 to 1.
  float weight;
} TlCamera;

// An actor's light. It shines from the actor's place while the actor is active.
typedef struct TlLight {
  // Its shape.
  TlLightKind kind;
  // Linear red, green and blue.
  struct TlVector color;
  // In lux for a directional light, and otherwise in candela.
  float intensity;
  // The distance at which it has faded to nothing, or 0 for no limit.
  float range;
  // For a spot: the radians from its axis at which it starts to fade.
  float inner_angle;
  // For a spot: the radians from its axis to its edge.
  float outer_angle;
} TlLight;

// A line that is on screen.
typedef struct TlSubtitle {
  // The play that it is in.
  struct TlPlay play;
  // Plain text, which is not to be read as markup.
  const char *text;
  // Who says it, or null.
  const char *speaker;
  // Its opacity.
  float weight;
} TlSubtitle;

// An active clip of a `custom` track.
typedef struct TlCustomClip {
  // The play that it is in.
  struct TlPlay play;
  // The actor of its track, or null.
  struct TlActor actor;
  // The time within it.
  TlTime local_time;
  // How long it lasts.
  TlTime duration;
  // Its track's `kind`.
  const char *kind;
  // Its track's name.
  const char *track;
  // Its track's `data` as JSON, or null.
  const char *track_data;
  // Its name.
  const char *name;
  // Its `data` as JSON, or null.
  const char *data;
  // Its weight, with those of the clips that nest it.
  float weight;
} TlCustomClip;

// Something that has happened.
typedef struct TlEvent {
  // The play that it came from, which may have been removed since. It is null for an animator's marker.
  struct TlPlay play;
  // The actor that it is about, or null.
  struct TlActor actor;
  // When it happened, on the stage's clock.
  TlTime clock;
  // When it happened, in its sequence.
  TlTime time;
  // The lap that it happened on.
  int64_t lap;
  // Where a jump led. For other events it is their `time`.
  TlTime destination;
  // The name of its marker or its clip, or null.
  const char *name;
  // Its marker's `payload` or its clip's `data` as JSON, or null.
  const char *payload;
  // The clips that lead down to a marker in a nested sequence, or null.
  const char *path;
  // The choice that a wait was left by, or null.
  const char *choice;
  // The track of the clip that was entered or left, or null.
  const char *track;
  // Its sort.
  TlEventKind kind;
  // Why a clip was left.
  TlExitReason reason;
  // Whether a skip passed it.
  TlBool is_skipped;
} TlEvent;

// One of a sequence's actors, and the stage's actor that plays it.
typedef struct TlPart {
  // The stage's actor.
  struct TlActor actor;
  // Its name in the sequence.
  const char *name;
} TlPart;

// How a sequence is to be played. All zeros is the default.
typedef struct TlPlayOptions {
  // The actors that play these parts. Other parts are found on the stage by name, or else added.
  const struct TlPart *cast;
  // How many there are.
  size_t cast_count;
  // Values for parameters and flags.
  const struct TlNamedValue *parameters;
  // How many there are.
  size_t parameter_count;
  // Higher lies over lower, and of equals the later lies over the earlier.
  int32_t priority;
  // Adds a stand-in for each `external` actor that is not on the stage, as the command line does.
  TlBool stand_ins;
  // Leaves each wait at once by its default, as `timeline eval` does without a script.
  TlBool passes_waits;
  // Follows the `real` time of `tl_stage_advance_scaled`, and so plays on while the game is paused.
  TlBool follows_real_time;
  // Gives it actors of its own, which go with it, for the parts that are neither in `cast` nor `external`.
  TlBool private_actors;
  // Removes it once it has finished, or a stop has faded out. Its last events outlive it.
  TlBool removes_itself;
} TlPlayOptions;

// How a play stands.
typedef struct TlPlayStatus {
  // The playhead.
  TlTime time;
  // The sequence's length.
  TlTime duration;
  // How many loops have been completed.
  int64_t lap;
  // How fast the playhead follows the clock.
  double speed;
  // What the playhead is doing.
  TlState state;
  // The sequence's fades times your weight.
  float weight;
  // Whether it has let go of its actors.
  TlBool is_released;
} TlPlayStatus;

// The wait that a playhead is held on.
typedef struct TlWait {
  // Its marker's name. It is null if the playhead is on no wait.
  const char *name;
  // What `tl_play_continue` can leave it by.
  const char *const *choices;
  // How many there are.
  size_t choice_count;
  // The choice that is taken if none is given, or null.
  const char *default_choice;
} TlWait;

// An actor as the last step left it.
typedef struct TlActorState {
  // Where it is in the world.
  struct TlTransform placement;
  // How far root motion took it in that step, in the world.
  struct TlVector root_translation;
  // How root motion turned it: the new rotation is this one times the old.
  struct TlQuaternion root_rotation;
  // An inactive actor is still posed, and is not to be drawn.
  TlBool is_active;
} TlActorState;

// A 4 by 4 matrix.
typedef struct TlMatrix {
  // Column by column, so the translation is at 12, 13 and 14.
  float m[16];
} TlMatrix;

// An error or a warning in a file.
typedef struct TlDiagnostic {
  // The file that it is in.
  const char *file;
  // The keys that lead to it, such as `tracks[0].actor`.
  const char *path;
  // What is wrong.
  const char *message;
  // What to try, or null.
  const char *hint;
  // Counted from 1. It is 0 for a fault of the whole file.
  size_t line;
  // In characters, counted from 1.
  size_t column;
  // How many characters to mark.
  size_t length;
  // If not, it is a warning.
  TlBool is_error;
} TlDiagnostic;

// All that a report holds.
typedef struct TlReportInfo {
  // The diagnostics as the command line prints them. It is empty if there are none.
  const char *text;
  // The first 1,000.
  const struct TlDiagnostic *diagnostics;
  // How many there are.
  size_t diagnostic_count;
  // The paths that a loader in memory lacked. Add or refuse each, and load again until there are none.
  const char *const *wanted;
  // How many there are.
  size_t wanted_count;
} TlReportInfo;

// Where a restore finds the sequences that a save names.
typedef struct TlRestoreOptions {
  // Loads those that are not among `sequences`, by the paths that they were loaded by before. It may be null.
  struct TlLoader loader;
  // How it loads them, as in another locale, or null.
  const struct TlLoadOptions *load_options;
  // Sequences that you have loaded. They are known by their paths, and with no loader also by their names.
  const struct TlSequence *sequences;
  // How many there are.
  size_t sequence_count;
} TlRestoreOptions;

// What a restore came to.
typedef struct TlRestored {
  // The play, for a save of one alone. Otherwise null.
  struct TlPlay play;
  // What had to be adapted to edited sequences or another locale. If nothing, the stage goes on bit for bit.
  const char *const *adaptations;
  // How many there are.
  size_t adaptation_count;
} TlRestored;

// A stage's state in memory, to roll back to.
typedef struct TlSnapshot {
  // Opaque.
  uint64_t id;
} TlSnapshot;

// What a sequence declares.
typedef struct TlSequenceInfo {
  // Its length, with no time spent at waits.
  TlTime duration;
  // Its frames a second.
  double fps;
  // Its `name`, or else its file's.
  const char *name;
  // The names of its actors.
  const char *const *parts;
  // How many there are.
  size_t part_count;
  // Its parameters and flags, with their defaults.
  const struct TlNamedValue *parameters;
  // How many there are.
  size_t parameter_count;
  // The locales that it has files or text for.
  const char *const *locales;
  // How many there are.
  size_t locale_count;
  // The files that it was loaded from, to watch for changes.
  const char *const *files;
  // How many there are.
  size_t file_count;
} TlSequenceInfo;

// The end of a stage's live sound that your audio thread pulls from.
typedef struct TlSpeaker {
  // Opaque.
  uint64_t id;
} TlSpeaker;

// 50 ms: enough for frames of up to 33 ms, on a device that asks for 10 ms at a time.
#define TL_DEFAULT_LATENCY (TL_SECOND / 20)

// The flicks in a second. It divides evenly by every usual frame rate and sample rate.
#define TL_SECOND (TlTime)705600000

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Adds an actor with a skeleton of yours, or with no nodes if that is the null handle. Sequences played afterwards
// take it in place of their own actor of that name.
//
// Ownership: the stage holds the actor until `tl_actor_remove`. Threads: any; calls on one stage take turns.
TlStatus tl_stage_add_actor(struct TlStage stage, const char *name, struct TlSkeleton skeleton, struct TlActor *actor);

// Adds an actor as a sequence declares it, with its model and its animator. Each call adds another.
//
// Ownership: the stage holds the actor until `tl_actor_remove`. Threads: any; calls on one stage take turns.
TlStatus tl_stage_spawn(struct TlStage stage, struct TlSequence sequence, const char *part, struct TlActor *actor);

// Finds the first actor of this name.
//
// Ownership: the stage holds the actor until `tl_actor_remove`. Threads: any; calls on one stage take turns.
TlStatus tl_stage_find_actor(struct TlStage stage, const char *name, struct TlActor *actor);

// Lists a stage's actors.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_stage_actors(struct TlStage stage, const struct TlActor **actors, size_t *count);

// Takes an actor off the stage. Each play that has a part for it gives a `TL_EVENT_KIND_VANISHED`, and plays on.
//
// Ownership: frees the actor. Threads: any; calls on one stage take turns.
TlStatus tl_actor_remove(struct TlStage stage, struct TlActor actor);

// Describes an actor. Call it when you bind the actor, and not in each frame.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_actor_info(struct TlStage stage, struct TlActor actor, struct TlActorInfo *info);

// Sets where an actor stands when nothing moves it.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_actor_set_placement(struct TlStage stage, struct TlActor actor, const struct TlTransform *placement);

// Sets whether an actor is active when nothing says otherwise.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_actor_set_active(struct TlStage stage, struct TlActor actor, TlBool is_active);

// Sets whether a node, with all under it, is shown when nothing says otherwise.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_actor_set_visible(struct TlStage stage, struct TlActor actor, size_t node, TlBool is_visible);

// Lists an actor's properties as they are now, in the order declared.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_actor_properties(struct TlStage stage,
                             struct TlActor actor,
                             const struct TlNamedValue **properties,
                             size_t *count);

// Sets the value that a property has when nothing drives it. An actor of yours gains the properties of each part
// that it plays.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_actor_set_property(struct TlStage stage,
                               struct TlActor actor,
                               const char *name,
                               const struct TlValue *value);

// Sets a parameter of an actor's animator to a number or a boolean. True also sets a trigger.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_actor_set_animator_parameter(struct TlStage stage,
                                         struct TlActor actor,
                                         const char *name,
                                         const struct TlValue *value);

// Makes a loader that calls `read` for each file, as for a game's pack. A model or a sound is not asked
// for again while a sequence uses it, until `tl_loader_forget`.
//
// Ownership: free the loader with `tl_loader_free`. `user` stays yours, and may be null.
// Threads: any. `read` is called only during a call that is given this loader, on that call's thread.
TlStatus tl_loader_with_callback(TlReadFile read, void *user, struct TlLoader *loader);

// Adds bytes to the end of a file that has been asked for.
//
// Ownership: the bytes are copied. Threads: any, until the `TlReadFile` returns.
TlStatus tl_file_write(struct TlFile file, const uint8_t *bytes, size_t count);

// Says why a file cannot be read, whatever has been written. The load reports it where the file is named.
//
// Ownership: the reason is copied. Threads: any, until the `TlReadFile` returns.
TlStatus tl_file_fail(struct TlFile file, const char *reason);

// Has each step from now on give cues, for a sound engine of yours such as FMOD or Wwise. Samples are not affected.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_stage_cue_sound(struct TlStage stage);

// Takes the cues since they were last taken, in time order. They pile up until then, so call it after each step.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_stage_take_cues(struct TlStage stage, const struct TlCue **cues, size_t *count);

// Makes a loader that reads from disk. Paths are relative to `folder`, and nothing outside it is read.
//
// Ownership: free the loader with `tl_loader_free`. Threads: any.
TlStatus tl_loader_in_folder(const char *folder, struct TlLoader *loader);

// Makes a loader that has only the files that you add. A load's report lists those that it wanted and lacked.
//
// Ownership: free the loader with `tl_loader_free`. Threads: any.
TlStatus tl_loader_in_memory(struct TlLoader *loader);

// Adds a file to a loader in memory, or replaces it.
//
// Ownership: the bytes are copied. Threads: any.
TlStatus tl_loader_add_file(struct TlLoader loader, const char *path, const uint8_t *bytes, size_t count);

// Tells a loader in memory that a file cannot be had, so that it is no longer wanted. A load gives the
// `reason` where the file is named. With null, the file was not found.
//
// Ownership: borrows its arguments. Threads: any.
TlStatus tl_loader_refuse_file(struct TlLoader loader, const char *path, const char *reason);

// Has the next load read or want a file again; with a null `path`, every file. This frees a loader's
// copies in memory. Sequences that are loaded play on.
//
// Ownership: borrows its arguments. Threads: any.
TlStatus tl_loader_forget(struct TlLoader loader, const char *path);

// Frees a loader. The null handle is passed over.
//
// Ownership: its sequences live on. Threads: any; a load that is under way finishes.
TlStatus tl_loader_free(struct TlLoader loader);

// Loads the sequence at `path`, with all that it names. `options` and `report` may be null.
//
// A report is made when the status is `TL_STATUS_OK` or `TL_STATUS_LOAD`. A handle that is not made is set to null.
//
// Ownership: free the sequence with `tl_sequence_free` and the report with `tl_report_free`.
// Threads: any, and several at once with one loader.
TlStatus tl_load(struct TlLoader loader,
                 const char *path,
                 const struct TlLoadOptions *options,
                 struct TlSequence *sequence,
                 struct TlReport *report);

// Gives the view.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_stage_camera(struct TlStage stage, struct TlCamera *camera);

// Gives an actor's light as it is now.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_actor_light(struct TlStage stage, struct TlActor actor, struct TlLight *light);

// Lists the lines to show: by play, lowest first, then by track, then by start.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_stage_subtitles(struct TlStage stage, const struct TlSubtitle **subtitles, size_t *count);

// Lists the active custom clips: by play, lowest first, then by track, then by start.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_stage_custom_clips(struct TlStage stage, const struct TlCustomClip **clips, size_t *count);

// Takes the events since they were last taken, in time order. They pile up until then, so call it after each step.
//
// Ownership: lent, so you can command the stage as you go through them. Threads: any; calls on one stage take turns.
TlStatus tl_stage_take_events(struct TlStage stage, const struct TlEvent **events, size_t *count);

// Starts a sequence. It shows from the next step, which may be of zero length. `options` may be null.
//
// Ownership: the stage holds the play, even once it has ended, until `tl_play_remove` or until it removes itself.
// The sequence may be freed. Threads: any; calls on one stage take turns.
TlStatus tl_stage_play(struct TlStage stage,
                       struct TlSequence sequence,
                       const struct TlPlayOptions *options,
                       struct TlPlay *play);

// Lists a stage's plays, from the oldest.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_stage_plays(struct TlStage stage, const struct TlPlay **plays, size_t *count);

// Gives a play an edited version of its sequence, and shows it at once. It keeps its time, its state and its actors.
//
// Ownership: either sequence may be freed. Threads: any; calls on one stage take turns.
TlStatus tl_play_reload(struct TlStage stage, struct TlPlay play, struct TlSequence sequence);

// Takes a play off the stage. One that still plays is stopped first, with no fade.
//
// Ownership: frees the play and its private actors. Its other actors stay. Threads: any; calls on one stage take turns.
TlStatus tl_play_remove(struct TlStage stage, struct TlPlay play);

// Says how a play stands.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_play_status(struct TlStage stage, struct TlPlay play, struct TlPlayStatus *status);

// Gives the wait that a play is held on, with its choices.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_play_wait(struct TlStage stage, struct TlPlay play, struct TlWait *wait);

// Finds the actor that plays a part.
//
// Ownership: the stage holds the actor. Threads: any; calls on one stage take turns.
TlStatus tl_play_actor(struct TlStage stage, struct TlPlay play, const char *part, struct TlActor *actor);

// Lists a play's parts with their actors, in the sequence's order. Actors that have been removed are left out.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_play_cast(struct TlStage stage, struct TlPlay play, const struct TlPart **parts, size_t *count);

// Gives the value of a parameter or a flag.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_play_parameter(struct TlStage stage, struct TlPlay play, const char *name, struct TlValue *value);

// Gives a parameter or a flag a value of its own sort. It shows from the next step or refresh.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_play_set_parameter(struct TlStage stage, struct TlPlay play, const char *name, const struct TlValue *value);

// Lists the sequence's own properties, such as `fade`.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_play_properties(struct TlStage stage,
                            struct TlPlay play,
                            const struct TlNamedValue **properties,
                            size_t *count);

// Lists the channels of a play's animations that do nothing on the skeletons that you gave it.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_play_warnings(struct TlStage stage, struct TlPlay play, const char *const **warnings, size_t *count);

// Gives a play and its actors as a line of `timeline eval`, with the events that have not been taken. It is for
// tests and logs, and costs far more than a step.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_play_frame(struct TlStage stage, struct TlPlay play, const char **json);

// Gives an actor's place in the world, its root motion, and whether it is active.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_actor_state(struct TlStage stage, struct TlActor actor, struct TlActorState *state);

// Gives each node's matrix in the actor's frame. Nothing is copied: this is the engine's own memory, aligned to 64 bytes.
//
// Ownership: lent until the next call that changes the stage, such as a step. Many actors' can be held at once.
// Threads: any; calls on one stage take turns. Any threads may read the matrices while they are lent.
TlStatus tl_actor_matrices(struct TlStage stage,
                           struct TlActor actor,
                           const struct TlMatrix **matrices,
                           size_t *count);

// Writes each node's transform in its parent's frame. `count` must be the actor's `node_count`.
//
// Ownership: writes straight to your array. Threads: any; calls on one stage take turns.
TlStatus tl_actor_pose(struct TlStage stage, struct TlActor actor, struct TlTransform *pose, size_t count);

// Writes the skinning matrix of each joint of one skin. `count` must be the skin's `joint_count`.
//
// They take a vertex from the mesh's frame to the actor's, so draw with the actor's placement as the model matrix.
//
// Ownership: works them out straight into your array, which may be a mapped buffer. Threads: any; calls on one stage take turns.
TlStatus tl_actor_skinning(struct TlStage stage,
                           struct TlActor actor,
                           size_t skin,
                           struct TlMatrix *matrices,
                           size_t count);

// Writes the morph weights of each node in turn. `count` must be the actor's `morph_count`.
//
// Ownership: writes straight to your array. Threads: any; calls on one stage take turns.
TlStatus tl_actor_morphs(struct TlStage stage, struct TlActor actor, float *weights, size_t count);

// Writes 1 for each node that is shown, and 0 for each that is hidden or under one that is. `count` must be the
// actor's `node_count`.
//
// Ownership: writes straight to your array. Threads: any; calls on one stage take turns.
TlStatus tl_actor_visibility(struct TlStage stage, struct TlActor actor, uint8_t *shown, size_t count);

// Gives one node's transform in the world, as for something that is held in a hand.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_actor_node_in_world(struct TlStage stage, struct TlActor actor, size_t node, struct TlTransform *transform);

// Supplies the pose that sequences blend over, from your own animator. It shows from the next step, and stays
// until it is replaced or withdrawn. With a `morph_count` of 0 the morph targets are at rest.
//
// Ownership: the arrays are copied. Threads: any; calls on one stage take turns.
TlStatus tl_actor_supply_pose(struct TlStage stage,
                              struct TlActor actor,
                              const struct TlTransform *pose,
                              size_t count,
                              const float *morphs,
                              size_t morph_count);

// Withdraws the supplied pose, so that the rest pose lies beneath again.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_actor_withdraw_pose(struct TlStage stage, struct TlActor actor);

// Does less for an actor: it is posed in every `interval` steps, which is 1 at first, and its matrices are worked
// out only with `keeps_matrices`. Its place and its events still follow each step.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_actor_set_detail(struct TlStage stage, struct TlActor actor, uint32_t interval, TlBool keeps_matrices);

// Sets whether root motion moves an actor, as it does at first. If not, the actor stays where you put it, and
// `tl_actor_state` gives each step's travel for your character controller.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_actor_set_applies_root_motion(struct TlStage stage, struct TlActor actor, TlBool applies);

// Reads a report.
//
// Ownership: lent until the report is freed. Threads: any.
TlStatus tl_report_info(struct TlReport report, struct TlReportInfo *info);

// Frees a report. The null handle is passed over.
//
// Ownership: what it has lent goes with it. Threads: any.
TlStatus tl_report_free(struct TlReport report);

// Gives a stage's state as JSON. It holds no assets and no pose that you supplied.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_stage_save(struct TlStage stage, const char **save);

// Gives the state of one play and its actors as JSON. Restoring it leaves all else on the stage as it is.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_play_save(struct TlStage stage, struct TlPlay play, const char **save);

// Goes on from a save, and shows it at once. Nothing fires again. `restored` may be null.
//
// With `options` the stage may be empty but for the actors of your own skeletons. With null it must be playing the
// save's sequences. What is rebuilt has a new handle, and its old identity.
//
// Ownership: `restored` is lent. Threads: any; calls on one stage take turns, so a loader's `TlReadFile` must not use this stage.
TlStatus tl_stage_restore(struct TlStage stage,
                          const char *save,
                          const struct TlRestoreOptions *options,
                          struct TlRestored *restored);

// Saves a stage in memory. If `*snapshot` is the null handle it is set to a new one. Otherwise that one is written
// over, which allocates nothing once warm.
//
// Ownership: the stage holds it until `tl_stage_drop_snapshot`. Threads: any; calls on one stage take turns.
TlStatus tl_stage_snapshot(struct TlStage stage, struct TlSnapshot *snapshot);

// Goes back to a snapshot, to simulate the steps since then again, which make no sound twice. What has been removed
// comes back under its old handle, and what has been added goes.
//
// Ownership: the snapshot can be used again. Threads: any; calls on one stage take turns.
TlStatus tl_stage_roll_back(struct TlStage stage, struct TlSnapshot snapshot);

// Lets go of a snapshot.
//
// Ownership: frees it, with what only it could bring back. Threads: any; calls on one stage take turns.
TlStatus tl_stage_drop_snapshot(struct TlStage stage, struct TlSnapshot snapshot);

// Gives the number that saves know an actor by. Store it in place of the handle.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_actor_identity(struct TlStage stage, struct TlActor actor, uint64_t *identity);

// Tells a restore which of your own actors this is. An actor that has the identity already is given a new one.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_actor_set_identity(struct TlStage stage, struct TlActor actor, uint64_t identity);

// Finds the actor that has an identity.
//
// Ownership: the stage holds the actor until `tl_actor_remove`. Threads: any; calls on one stage take turns.
TlStatus tl_stage_identified_actor(struct TlStage stage, uint64_t identity, struct TlActor *actor);

// Gives the number that saves know a play by. Store it in place of the handle.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_play_identity(struct TlStage stage, struct TlPlay play, uint64_t *identity);

// Finds the play that has an identity.
//
// Ownership: the stage holds the play. Threads: any; calls on one stage take turns.
TlStatus tl_stage_identified_play(struct TlStage stage, uint64_t identity, struct TlPlay *play);

// Describes a sequence.
//
// Ownership: lent until the sequence is freed. Threads: any.
TlStatus tl_sequence_info(struct TlSequence sequence, struct TlSequenceInfo *info);

// Works out a time that is spelled as the sequence itself could spell it, such as `impact + 2f`.
//
// Ownership: borrows its arguments. Threads: any.
TlStatus tl_sequence_time(struct TlSequence sequence, const char *spelling, TlTime *time);

// Frees a sequence. The null handle is passed over.
//
// Ownership: its plays go on, and keep what they need. Threads: any.
TlStatus tl_sequence_free(struct TlSequence sequence);

// Makes a skeleton. Its nodes keep your order in every pose. With `retarget`, other rigs' animations are adapted
// to its rest pose and proportions.
//
// Ownership: the nodes are copied. Free the skeleton with `tl_skeleton_free`. Threads: any.
TlStatus tl_skeleton_new(const struct TlNode *nodes, size_t count, TlBool retarget, struct TlSkeleton *skeleton);

// Frees a skeleton. The null handle is passed over.
//
// Ownership: its actors live on. Threads: any.
TlStatus tl_skeleton_free(struct TlSkeleton skeleton);

// Sends a stage's sound to a new speaker, in place of wherever it went. The speaker plays at `rate` frames a second,
// `latency` behind the steps, which must be longer than a step and one of the device's buffers together.
//
// Ownership: free the speaker with `tl_speaker_free`, before or after the stage. Threads: any; calls on one stage take turns.
TlStatus tl_stage_play_sound(struct TlStage stage,
                             uint32_t rate,
                             TlTime latency,
                             struct TlSpeaker *speaker);

// Fills `samples` with `frames` frames of `channels` interleaved samples. One channel gets both sides, and any past
// the second get silence.
//
// Ownership: writes to your array. Threads: any, and it is meant for the audio thread. It never waits for the stage and
// allocates nothing; it waits only while another thread makes or frees a speaker, or pulls from this one.
TlStatus tl_speaker_pull(struct TlSpeaker speaker, float *samples, size_t frames, uint32_t channels);

// Frees a speaker. The null handle is passed over.
//
// Ownership: its stage lives on. Threads: any; a pull that is under way finishes.
TlStatus tl_speaker_free(struct TlSpeaker speaker);

// Turns the wall time since the last step into the next step, stretched by up to 5% to keep pace with the
// speaker's device. With no speaker it comes back unchanged.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_stage_steer(struct TlStage stage, TlTime elapsed, TlTime *delta);

// Has each step render its own stereo samples at `rate` frames a second, in place of wherever the sound went. They are
// those of `timeline render`. A step that would leave more than 33,554,432 frames waiting is refused.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_stage_render_sound(struct TlStage stage, uint32_t rate);

// Takes up to `capacity` rendered frames, each a left and a right sample, and sets `frames` to how many it took.
//
// Ownership: writes straight to your array. Threads: any; calls on one stage take turns.
TlStatus tl_stage_take_samples(struct TlStage stage, float *samples, size_t capacity, size_t *frames);

// Ends a stage's samples, live or rendered, and spends nothing more on them.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_stage_silence(struct TlStage stage);

// Sets where sounds on actors are heard from. With null, as at first, it is the sequence's camera.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_stage_set_listener(struct TlStage stage, const struct TlTransform *listener);

// Takes the next fault met while playing, such as a corrupt part of a long file, or gives null. What it concerns was silent.
//
// Ownership: lent. Threads: any; calls on one stage take turns.
TlStatus tl_stage_take_sound_fault(struct TlStage stage,
                                   const char **message);

// Makes an empty stage, with no sound.
//
// Ownership: free it with `tl_stage_free`. Threads: any.
TlStatus tl_stage_new(struct TlStage *stage);

// Frees a stage. The null handle is passed over.
//
// Ownership: its actors, its plays and all that it has lent go with it. Threads: any; a call that is under way finishes.
TlStatus tl_stage_free(struct TlStage stage);

// Steps everything by `delta`. The result does not depend on how time is cut into steps.
//
// A step ends early at a million events. `unspent`, which may be null, gets the time that was left then, or 0.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_stage_advance(struct TlStage stage, TlTime delta, TlTime *unspent);

// As `tl_stage_advance`, while the game's time is slowed or paused and `real` time is not.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_stage_advance_scaled(struct TlStage stage, TlTime real, TlTime game, TlTime *unspent);

// Shows what commands have changed, with no time passing and no marker firing.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_stage_refresh(struct TlStage stage);

// Gives all the game time that a stage has been stepped by.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_stage_clock(struct TlStage stage, TlTime *clock);

// Shares the steps of a large stage among this many threads; 1 at first. The results are the same for any count.
//
// Ownership: the library starts a pool of threads, which lasts as long as the process, so do not unload it afterwards.
// Threads: any; calls on one stage take turns.
TlStatus tl_stage_set_threads(struct TlStage stage, uint32_t threads);

// The `TL_ABI_VERSION` that the library was built with, to compare with the header's.
//
// Ownership: none. Threads: any.
uint32_t tl_abi_version(void);

// The message of the last call on this thread that failed. It is empty before any has, and never null.
//
// Ownership: lent until a call on this thread next fails. Threads: each has its own message.
const char *tl_last_error(void);

// Holds the playhead, and the timeout of a wait.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_play_pause(struct TlStage stage, struct TlPlay play);

// Ends a pause.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_play_resume(struct TlStage stage, struct TlPlay play);

// Plays again from the start, in any state.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_play_restart(struct TlStage stage, struct TlPlay play);

// Moves the playhead. Of the signals passed, only retroactive ones fire.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_play_seek(struct TlStage stage, struct TlPlay play, TlTime to);

// Runs to the end as watching would, at once and in silence. Signals fire, and waits take their defaults.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_play_skip(struct TlStage stage, struct TlPlay play);

// As `tl_play_skip`, until the playhead reaches `to`.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_play_skip_to(struct TlStage stage, struct TlPlay play, TlTime to);

// Stops the playhead, fades out over the sequence's own `fade_out`, and lets go of the actors.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_play_stop(struct TlStage stage, struct TlPlay play);

// As `tl_play_stop`, with a fade of this length.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_play_stop_over(struct TlStage stage, struct TlPlay play, TlTime fade);

// Sets how fast the playhead follows the clock, to the nearest billionth. A negative speed plays in reverse.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_play_set_speed(struct TlStage stage, struct TlPlay play, double speed);

// Leads your weight, by which the play lies over what is beneath it, to `weight` in a straight line.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_play_set_weight(struct TlStage stage, struct TlPlay play, float weight, TlTime over);

// Moves a play over or under the others.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_play_set_priority(struct TlStage stage, struct TlPlay play, int32_t priority);

// Leaves a wait by a choice, or with null by its default. What follows fires on the next step.
//
// Ownership: borrows its arguments. Threads: any; calls on one stage take turns.
TlStatus tl_play_continue(struct TlStage stage, struct TlPlay play, const char *choice);

// Overrides what the sequence does at its end, with a `TlWrap`.
//
// Ownership: none. Threads: any; calls on one stage take turns.
TlStatus tl_play_set_wrap(struct TlStage stage, struct TlPlay play, uint32_t wrap);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TIMELINE_H */
