// Plays a scene and prints the bits of all that the library's functions give for each frame.
// expected.py prints the same from `timeline eval`, and Frames.cs from C#.
//
// frames folder|memory|callback FOLDER FILE LOCALE STEP UNTIL CHOICE CHOSEN_AT [SOUND]

#include <inttypes.h>

#include "check.h"

static const char *or_dash(const char *text) { return text ? text : "-"; }

static void print_floats(const void *floats, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t bits;
    memcpy(&bits, (const char *)floats + 4 * i, 4);
    printf(" %08" PRIx32, bits);
  }
}

static void print_properties(const TlNamedValue *properties, size_t count) {
  for (size_t i = 0; i < count; i++) {
    TlValue value = properties[i].value;
    float number = (float)value.number;
    printf("property %s", properties[i].name);
    if (value.kind == TL_VALUE_KIND_NUMBER) print_floats(&number, 1);
    if (value.kind == TL_VALUE_KIND_VECTOR) print_floats(value.vector, value.length);
    if (value.kind == TL_VALUE_KIND_BOOLEAN) printf(" %" PRIu32, value.boolean);
    if (value.kind == TL_VALUE_KIND_TEXT) printf(" %s", value.text);
    puts("");
  }
}

static void print_actor(TlStage stage, TlPart part) {
  TlActorInfo info;
  TlActorState state;
  const TlNamedValue *properties;
  size_t count;
  OK(tl_actor_info(stage, part.actor, &info));
  OK(tl_actor_state(stage, part.actor, &state));
  printf("actor %s %" PRIu32, part.name, state.is_active);
  print_floats(&state.placement, 10);
  puts("");
  OK(tl_actor_properties(stage, part.actor, &properties, &count));
  print_properties(properties, count);

  // Of just the right size, so that valgrind sees a write past the end.
  TlTransform *pose = malloc(info.node_count * sizeof *pose);
  float *morphs = malloc(info.morph_count * sizeof *morphs);
  uint8_t *shown = malloc(info.node_count);
  OK(tl_actor_pose(stage, part.actor, pose, info.node_count));
  OK(tl_actor_morphs(stage, part.actor, morphs, info.morph_count));
  OK(tl_actor_visibility(stage, part.actor, shown, info.node_count));
  for (size_t i = 0, first = 0; i < info.node_count; first += info.nodes[i++].morph_count) {
    printf("node %s %d", info.nodes[i].name, shown[i]);
    print_floats(&pose[i], 10);
    print_floats(morphs + first, info.nodes[i].morph_count);
    puts("");
  }
  free(pose);
  free(morphs);
  free(shown);
}

static void print_frame(TlStage stage, TlPlay play) {
  static const char *const states[] = {"playing", "paused", "waiting", "finished", "stopped"};
  static const char *const kinds[] = {"other", "signal", "wait", "jump", "looped", "finished", "stopped", "vanished", "enter", "exit"};
  size_t count;

  const char *json;
  OK(tl_play_frame(stage, play, &json));
  puts(json);

  TlTime clock;
  TlPlayStatus status;
  OK(tl_stage_clock(stage, &clock));
  OK(tl_play_status(stage, play, &status));
  printf("status %" PRId64 " %" PRId64 " %" PRId64 " %s\n", clock, status.time, status.lap, states[status.state]);

  const TlPart *parts;
  OK(tl_play_cast(stage, play, &parts, &count));
  for (size_t i = 0; i < count; i++) print_actor(stage, parts[i]);

  const TlNamedValue *properties;
  OK(tl_play_properties(stage, play, &properties, &count));
  print_properties(properties, count);

  TlCamera view;
  OK(tl_stage_camera(stage, &view));
  if (view.actor.id != 0) {
    TlActorInfo info;
    OK(tl_actor_info(stage, view.actor, &info));
    float numbers[] = {view.position.x, view.position.y, view.position.z, view.rotation.x, view.rotation.y,
                       view.rotation.z, view.rotation.w, view.fov, view.near_plane, view.far_plane,
                       view.focus_distance, view.f_stop, view.weight};
    for (size_t i = 0; i < 13; i++) numbers[i] += 0.0f; // A frame writes a camera's -0 as 0.
    printf("camera %s %" PRIu64, info.name, view.shot);
    print_floats(numbers, 13);
    puts("");
  }

  const TlSubtitle *lines;
  OK(tl_stage_subtitles(stage, &lines, &count));
  for (size_t i = 0; i < count; i++) printf("subtitle %s: %s\n", or_dash(lines[i].speaker), lines[i].text);

  const TlEvent *events;
  OK(tl_stage_take_events(stage, &events, &count));
  for (const TlEvent *it = events; count > 0; count--, it++) {
    printf("event %s %s %" PRId64 " %" PRId64 " %s %s %s\n", kinds[it->kind], or_dash(it->name), it->time, it->destination,
           or_dash(it->choice), or_dash(it->path), or_dash(it->payload));
  }
}

static void serve(void *folder, const char *path, TlFile file) {
  size_t count;
  uint8_t *bytes = read_file(folder, path, &count);
  if (!bytes) return;
  OK(tl_file_write(file, bytes, count / 2));
  OK(tl_file_write(file, bytes + count / 2, count - count / 2));
  free(bytes);
}

int main(int argc, char **argv) {
  CHECK(argc >= 9);
  TlLoader loader;
  TlSequence sequence;
  TlLoadOptions options = {.locale = argv[4]};
  if (SAME(argv[1], "memory")) {
    OK(tl_loader_in_memory(&loader));
    sequence = load_in_rounds(loader, argv[2], argv[3], &options);
  } else {
    OK(SAME(argv[1], "folder") ? tl_loader_in_folder(argv[2], &loader) : tl_loader_with_callback(serve, argv[2], &loader));
    OK(tl_load(loader, argv[3], &options, &sequence, NULL));
  }
  TlTime step, until, chosen_at, clock = 0;
  OK(tl_sequence_time(sequence, argv[5], &step));
  OK(tl_sequence_time(sequence, argv[6], &until));
  OK(tl_sequence_time(sequence, argv[8], &chosen_at));

  TlStage stage;
  TlPlay play;
  FILE *sound = argc > 9 ? fopen(argv[9], "wb") : NULL;
  OK(tl_stage_new(&stage));
  if (sound) OK(tl_stage_render_sound(stage, 48000));
  OK(tl_stage_play(stage, sequence, &(TlPlayOptions){.stand_ins = 1}, &play));
  // The play keeps what it needs.
  OK(tl_loader_free(loader));
  OK(tl_sequence_free(sequence));

  for (TlTime next = 0; next <= until; clock = next, next += step) {
    if (clock < chosen_at && chosen_at <= next) {
      OK(tl_stage_advance(stage, chosen_at - clock, NULL));
      OK(tl_play_continue(stage, play, argv[7]));
      clock = chosen_at;
    }
    OK(tl_stage_advance(stage, next - clock, NULL));
    print_frame(stage, play);
    for (size_t frames = 1; sound && frames > 0;) {
      float samples[2 * 1000];
      OK(tl_stage_take_samples(stage, samples, 1000, &frames));
      fwrite(samples, 2 * sizeof(float), frames, sound);
    }
  }
  if (sound) fclose(sound);
  OK(tl_stage_free(stage));
  return 0;
}
