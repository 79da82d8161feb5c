// Uses each function as a host would, and then wrongly. Run it from the top of the checkout.

#include <pthread.h>

#include "check.h"

#define NEAR(a, b) (fabs((double)(a) - (double)(b)) < 1e-4)

static const TlTransform IDENTITY = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

static void a_report_gives_each_fault_at_its_place(void) {
  TlLoader loader = holding("actors:\n  hero: { model: hero.glb }\ntracks: [{ type: sginal }]");
  TlSequence sequence;
  TlReport report;
  TlReportInfo info;
  FAILS(tl_load(loader, "scene.yaml", NULL, &sequence, &report), LOAD, "scene.yaml:3:18");
  OK(tl_report_info(report, &info));
  CHECK(sequence.id == 0 && info.wanted_count == 1 && SAME(info.wanted[0], "hero.glb"));
  OK(tl_report_free(report));
  FAILS(tl_report_info(report, &info), HANDLE, "freed");

  OK(tl_loader_refuse_file(loader, "hero.glb", "the pack is damaged"));
  FAILS(tl_load(loader, "scene.yaml", NULL, &sequence, &report), LOAD, "cannot read `hero.glb`: the pack is damaged");
  OK(tl_report_info(report, &info));
  CHECK(info.wanted_count == 0 && info.diagnostic_count == 2 && SAME(info.text, tl_last_error()));
  TlDiagnostic typo = info.diagnostics[1];
  CHECK(typo.is_error && typo.line == 3 && typo.column == 18 && typo.length == 6);
  CHECK(SAME(typo.file, "scene.yaml") && SAME(typo.path, "tracks[0].type") && strstr(typo.hint, "signal"));
  OK(tl_report_free(report));

  OK(tl_loader_forget(loader, NULL));
  FAILS(tl_load(loader, "scene.yaml", NULL, &sequence, NULL), LOAD, "file not found");
  FAILS(tl_load(loader, NULL, NULL, &sequence, &report), NULL, "`path` is null");
  CHECK(report.id == 0);
  FAILS(tl_load(loader, "caf\xe9.yaml", NULL, &sequence, NULL), VALUE, "not UTF-8");
  FAILS(tl_loader_add_file(loader, "a", NULL, 1), NULL, "`bytes` is null");
  OK(tl_loader_free(loader));
}

static TlFile last_file;

static void refuse(void *user, const char *path, TlFile file) {
  (void)user;
  last_file = file;
  if (SAME(path, "locked.yaml")) OK(tl_file_fail(file, "it is locked"));
}

static void a_loader_reads_only_what_it_is_given(void) {
  TlLoader loader;
  TlSequence sequence;
  FAILS(tl_loader_in_folder("no such folder", &loader), NOT_FOUND, "no such folder");
  OK(tl_loader_in_folder("fixtures/film", &loader));
  FAILS(tl_load(loader, "../demo.yaml", NULL, &sequence, NULL), LOAD, "outside the folder");
  FAILS(tl_loader_add_file(loader, "a", NULL, 0), REFUSED, "none in memory");
  OK(tl_loader_free(loader));

  FAILS(tl_loader_with_callback(NULL, NULL, &loader), NULL, "`read` is null");
  OK(tl_loader_with_callback(refuse, NULL, &loader));
  FAILS(tl_load(loader, "shots/../locked.yaml", NULL, &sequence, NULL), LOAD, "it is locked");
  FAILS(tl_load(loader, "other.yaml", NULL, &sequence, NULL), LOAD, "file not found");
  FAILS(tl_file_write(last_file, NULL, 0), HANDLE, "file's handle");
  OK(tl_loader_free(loader));
}

static void options_give_defaults_and_models(void) {
  TlLoader loader = holding("{ name: shop, duration: 3, fps: 25, parameters: { price: 1 }, actors: { seller: {} } }");
  TlPair price = {"price", "7"}, model = {"seller", "assets/character.glb"};
  TlLoadOptions options = {.defaults = &price, .default_count = 1, .models = &model, .model_count = 1};
  TlSequence sequence = load_in_rounds(loader, "fixtures", "scene.yaml", &options);
  TlSequenceInfo info;
  OK(tl_sequence_info(sequence, &info));
  CHECK(SAME(info.name, "shop") && info.duration == 3 * TL_SECOND && info.fps == 25);
  CHECK(info.part_count == 1 && SAME(info.parts[0], "seller") && info.locale_count == 0);
  CHECK(info.parameter_count == 1 && SAME(info.parameters[0].name, "price") && info.parameters[0].value.number == 7);
  CHECK(info.file_count == 2 && SAME(info.files[1], "assets/character.glb"));
  TlTime time;
  OK(tl_sequence_time(sequence, "end + 50f", &time));
  CHECK(time == 5 * TL_SECOND);
  FAILS(tl_sequence_time(sequence, "impact", &time), VALUE, "impact");
  OK(tl_sequence_free(sequence));
  OK(tl_loader_free(loader));
}

static void a_null_or_stale_handle_is_an_error(void) {
  TlPlay play, other_play;
  TlActor door;
  TlActorState state;
  TlStage stage = playing("{ duration: 1, actors: { door: {} } }", &play);
  TlStage other = playing("{ duration: 1, actors: { door: {} } }", &other_play);
  OK(tl_stage_find_actor(stage, "door", &door));
  FAILS(tl_stage_refresh((TlStage){0}), HANDLE, "is null");
  FAILS(tl_stage_refresh((TlStage){play.id}), HANDLE, "never was one");
  FAILS(tl_play_pause(stage, (TlPlay){0}), HANDLE, "is null");
  FAILS(tl_play_pause(stage, (TlPlay){door.id}), HANDLE, "names nothing");
  FAILS(tl_play_pause(stage, other_play), HANDLE, "belongs to another");
  FAILS(tl_actor_state(other, door, &state), HANDLE, "belongs to another");
  FAILS(tl_actor_state(stage, door, NULL), NULL, "`state` is null");
  FAILS(tl_stage_find_actor(stage, "window", &door), NOT_FOUND, "window");
  FAILS(tl_play_actor(stage, play, "doro", &door), NOT_FOUND, "door");
  FAILS(tl_stage_new(NULL), NULL, "`stage` is null");

  const TlEvent *events;
  const TlPlay *plays;
  size_t count;
  OK(tl_actor_remove(stage, door));
  OK(tl_play_remove(stage, play));
  FAILS(tl_actor_state(stage, door, &state), HANDLE, "removed");
  FAILS(tl_play_remove(stage, play), HANDLE, "removed");
  // A call that is refused takes nothing.
  FAILS(tl_stage_take_events(stage, &events, NULL), NULL, "`count` is null");
  OK(tl_stage_take_events(stage, &events, &count));
  CHECK(count == 2 && events[0].kind == TL_EVENT_KIND_VANISHED && SAME(events[0].name, "door"));
  CHECK(events[1].kind == TL_EVENT_KIND_STOPPED && events[1].play.id == play.id);
  OK(tl_stage_plays(stage, &plays, &count));
  CHECK(count == 0);

  OK(tl_stage_free(stage));
  OK(tl_stage_free(other));
  FAILS(tl_stage_free(stage), HANDLE, "freed");
  FAILS(tl_stage_advance(stage, 1, NULL), HANDLE, "freed");
  OK(tl_stage_free((TlStage){0}));
}

static void commands_move_the_playhead(void) {
  TlPlay play;
  TlStage stage = playing("{ duration: 20, output_weight: { fade_out: 2 }, tracks: [{ type: signal, markers: ["
                          "{ type: wait, name: ask, time: 10, choices: { stay: 10, go: 15 }, default: go }] }] }", &play);
  CHECK(after(stage, play, TL_SECOND).time == TL_SECOND);
  OK(tl_play_pause(stage, play));
  CHECK(after(stage, play, TL_SECOND).state == TL_STATE_PAUSED);
  OK(tl_play_resume(stage, play));
  OK(tl_play_set_speed(stage, play, 0.7));
  CHECK(after(stage, play, 10 * TL_SECOND).time == 8 * TL_SECOND);
  OK(tl_play_set_speed(stage, play, 1));
  OK(tl_play_seek(stage, play, 2 * TL_SECOND));
  TlTime unspent = 1;
  OK(tl_stage_advance_scaled(stage, 4 * TL_SECOND, TL_SECOND, &unspent));
  CHECK(unspent == 0 && after(stage, play, 0).time == 3 * TL_SECOND);
  OK(tl_play_set_weight(stage, play, 0, 4 * TL_SECOND));
  CHECK(after(stage, play, TL_SECOND).weight == 0.75f);
  OK(tl_play_skip_to(stage, play, 9 * TL_SECOND));

  TlWait wait;
  OK(tl_play_wait(stage, play, &wait));
  CHECK(wait.name == NULL && wait.choice_count == 0);
  FAILS(tl_play_continue(stage, play, NULL), REFUSED, "wait");
  CHECK(after(stage, play, 2 * TL_SECOND).state == TL_STATE_WAITING);
  OK(tl_play_wait(stage, play, &wait));
  CHECK(SAME(wait.name, "ask") && wait.choice_count == 2 && SAME(wait.choices[0], "stay") && SAME(wait.default_choice, "go"));
  FAILS(tl_play_continue(stage, play, "run"), NOT_FOUND, "stay");
  OK(tl_play_continue(stage, play, NULL));
  OK(tl_play_set_wrap(stage, play, TL_WRAP_LOOP));
  TlPlayStatus status = after(stage, play, 6 * TL_SECOND);
  CHECK(status.lap == 1 && status.time == TL_SECOND && status.duration == 20 * TL_SECOND);

  OK(tl_play_stop(stage, play));
  CHECK(!after(stage, play, TL_SECOND).is_released && after(stage, play, TL_SECOND).state == TL_STATE_STOPPED);
  OK(tl_play_restart(stage, play));
  OK(tl_play_stop_over(stage, play, 0));
  CHECK(after(stage, play, 0).is_released);
  OK(tl_play_restart(stage, play));
  OK(tl_play_set_wrap(stage, play, TL_WRAP_HOLD));
  OK(tl_play_skip(stage, play));
  CHECK(after(stage, play, 0).state == TL_STATE_FINISHED);

  FAILS(tl_stage_advance(stage, -1, NULL), VALUE, "from 0 to ten years");
  FAILS(tl_stage_advance(stage, INT64_MAX, NULL), VALUE, "from 0 to ten years");
  FAILS(tl_play_seek(stage, play, INT64_MIN), VALUE, "ten years");
  FAILS(tl_play_set_speed(stage, play, INFINITY), VALUE, "speed");
  FAILS(tl_play_set_weight(stage, play, NAN, 0), VALUE, "weight");
  FAILS(tl_play_set_wrap(stage, play, 9), VALUE, "9 is no TlWrap");
  OK(tl_stage_free(stage));
}

static void parameters_reach_text_and_data(void) {
  const char *yaml = "parameters: { name: Rhea, force: 1 }\n"
                     "actors: { torch: { light: { type: spot, intensity: 20, angle: 60, color: [1, 0.5, 0] } } }\n"
                     "tracks:\n"
                     "  - { type: subtitle, clips: [{ text: \"Zo\\u00eb\\0{name}\", duration: 4, ease_in: 2 }] }\n"
                     "  - { type: custom, kind: rumble, actor: torch, clips: [{ duration: 4, data: { force: $force } }] }";
  TlSequence sequence = written(yaml);
  TlNamedValue name = {"name", {.kind = TL_VALUE_KIND_TEXT, .text = "Ada"}};
  TlStage stage;
  TlPlay play;
  OK(tl_stage_new(&stage));
  OK(tl_stage_play(stage, sequence, &(TlPlayOptions){.parameters = &name, .parameter_count = 1}, &play));
  OK(tl_play_set_parameter(stage, play, "force", &(TlValue){.number = 2.5}));
  OK(tl_stage_advance(stage, TL_SECOND, NULL));

  TlValue value;
  size_t count;
  const TlSubtitle *lines;
  const TlCustomClip *clips;
  OK(tl_play_parameter(stage, play, "name", &value));
  CHECK(value.kind == TL_VALUE_KIND_TEXT && SAME(value.text, "Ada"));
  OK(tl_stage_subtitles(stage, &lines, &count));
  CHECK(count == 1 && SAME(lines[0].text, "Zo\xc3\xab\xef\xbf\xbd" "Ada") && lines[0].weight == 0.5f && !lines[0].speaker);
  OK(tl_stage_custom_clips(stage, &clips, &count));
  CHECK(count == 1 && SAME(clips[0].kind, "rumble") && SAME(clips[0].data, "{\"force\":2.5}") && !clips[0].track_data);
  CHECK(clips[0].play.id == play.id && clips[0].local_time == TL_SECOND && clips[0].duration == 4 * TL_SECOND);

  TlLight light;
  TlActor torch = clips[0].actor;
  float blue[] = {0, 0, 1};
  OK(tl_actor_light(stage, torch, &light));
  CHECK(light.kind == TL_LIGHT_KIND_SPOT && light.intensity == 20 && light.color.y == 0.5f && light.range == 0);
  CHECK(NEAR(light.outer_angle, 1.0471976));
  OK(tl_actor_set_property(stage, torch, "color", &(TlValue){.kind = TL_VALUE_KIND_VECTOR, .vector = blue, .length = 3}));
  OK(tl_actor_light(stage, torch, &light));
  CHECK(light.color.x == 0 && light.color.z == 1);

  FAILS(tl_play_set_parameter(stage, play, "froce", &value), NOT_FOUND, "force");
  FAILS(tl_play_set_parameter(stage, play, "force", &value), VALUE, "a number");
  FAILS(tl_play_set_parameter(stage, play, "force", &(TlValue){.kind = 77}), VALUE, "77 is no TlValueKind");
  FAILS(tl_play_set_parameter(stage, play, "name", &(TlValue){.kind = TL_VALUE_KIND_TEXT}), NULL, "value.text");
  FAILS(tl_actor_set_property(stage, torch, "color", &(TlValue){.kind = TL_VALUE_KIND_VECTOR, .vector = blue, .length = 2}), VALUE, "color");
  FAILS(tl_actor_set_property(stage, torch, "intensity", &(TlValue){.number = 1e300}), VALUE, "not finite");

  TlSequence edited = written("{ parameters: { name: Rhea }, tracks: [{ type: subtitle, clips: [{ text: \"Hi {name}\", duration: 4 }] }] }");
  OK(tl_play_reload(stage, play, edited));
  OK(tl_stage_subtitles(stage, &lines, &count));
  CHECK(count == 1 && SAME(lines[0].text, "Hi Ada") && after(stage, play, 0).time == TL_SECOND);
  OK(tl_sequence_free(edited));
  OK(tl_sequence_free(sequence));
  OK(tl_stage_free(stage));
}

static void sequences_blend_over_the_hosts_own_pose(void) {
  TlSequence sequence = written(
      "actors: { arm: { external: true, nodes: [{ name: hand }, { name: claw }] } }\n"
      "animations: { reach: { duration: 2, channels: [{ node: hand, property: position, keys: [{ time: 0, value: [8, 0, 0] }] },\n"
      "                                               { node: claw, property: scale, keys: [{ time: 0, value: [2, 2, 2] }] }] } }\n"
      "tracks: [{ type: animation, actor: arm, clips: [{ animation: reach }] }]");
  const char *fist = "fist";
  TlNode nodes[] = {{.name = "hand", .parent = 1, .rest = IDENTITY, .morphs = &fist, .morph_count = 1},
                    {.name = "elbow", .parent = TL_NO_PARENT, .rest = IDENTITY}};
  TlSkeleton skeleton;
  TlStage stage;
  TlActor mine;
  TlPlay play;
  OK(tl_skeleton_new(nodes, 2, 0, &skeleton));
  OK(tl_stage_new(&stage));
  FAILS(tl_stage_play(stage, sequence, NULL, &play), REFUSED, "external");
  OK(tl_stage_add_actor(stage, "mine", skeleton, &mine));
  OK(tl_skeleton_free(skeleton));
  TlPlayOptions options = {.cast = &(TlPart){mine, "arm"}, .cast_count = 1};
  OK(tl_stage_play(stage, sequence, &options, &play));
  const char *const *warnings;
  size_t count;
  OK(tl_play_warnings(stage, play, &warnings, &count));
  CHECK(count == 1 && strstr(warnings[0], "claw"));

  TlTransform pose[2] = {IDENTITY, IDENTITY}, place = IDENTITY, world;
  float morph = 0.5f;
  const TlMatrix *matrices;
  pose[0].position.x = 4, pose[1].position.y = 3, place.position.z = 7, place.rotation.w = 2;
  OK(tl_actor_supply_pose(stage, mine, pose, 2, &morph, 1));
  OK(tl_actor_set_placement(stage, mine, &place));
  OK(tl_play_set_weight(stage, play, 0.25f, 0));
  OK(tl_stage_advance(stage, TL_SECOND, NULL));
  OK(tl_actor_matrices(stage, mine, &matrices, &count));
  CHECK(count == 2 && (uintptr_t)matrices % 64 == 0 && matrices[0].m[12] == 5 && matrices[0].m[13] == 3);
  OK(tl_actor_node_in_world(stage, mine, 0, &world));
  CHECK(world.position.x == 5 && world.position.z == 7 && world.rotation.w == 1);
  morph = 0;
  OK(tl_actor_morphs(stage, mine, &morph, 1));
  CHECK(morph == 0.5f);
  OK(tl_actor_withdraw_pose(stage, mine));
  OK(tl_stage_refresh(stage));
  OK(tl_actor_pose(stage, mine, pose, 2));
  CHECK(pose[0].position.x == 2 && pose[1].position.y == 0);

  uint8_t shown[2];
  TlActorState state;
  OK(tl_actor_set_visible(stage, mine, 1, 0));
  OK(tl_actor_set_active(stage, mine, 0));
  OK(tl_actor_visibility(stage, mine, shown, 2));
  OK(tl_actor_state(stage, mine, &state));
  CHECK(!shown[0] && !shown[1] && !state.is_active);

  FAILS(tl_actor_pose(stage, mine, pose, 1), INDEX, "there are 2 nodes");
  FAILS(tl_actor_pose(stage, mine, NULL, 2), NULL, "`pose` is null");
  FAILS(tl_actor_pose(stage, mine, pose, SIZE_MAX), INDEX, "cannot have");
  FAILS(tl_actor_set_visible(stage, mine, 2, 1), INDEX, "no node 2");
  FAILS(tl_actor_node_in_world(stage, mine, SIZE_MAX, &world), INDEX, "no node");
  FAILS(tl_actor_skinning(stage, mine, 0, NULL, 0), INDEX, "no skin 0");
  FAILS(tl_actor_set_placement(stage, mine, &(TlTransform){0}), VALUE, "all zeros");
  FAILS(tl_actor_set_animator_parameter(stage, mine, "speed", &(TlValue){0}), REFUSED, "no animator");
  pose[1].scale.y = NAN;
  FAILS(tl_actor_supply_pose(stage, mine, pose, 2, NULL, 0), VALUE, "node 1");
  OK(tl_actor_set_detail(stage, mine, 1, 0));
  FAILS(tl_actor_matrices(stage, mine, &matrices, &count), REFUSED, "no matrices");
  FAILS(tl_stage_add_actor(stage, "late", skeleton, &mine), HANDLE, "skeleton's handle");
  nodes[1].parent = 0;
  FAILS(tl_skeleton_new(nodes, 2, 0, &skeleton), VALUE, "ancestor");
  nodes[1].parent = 2;
  FAILS(tl_skeleton_new(nodes, 2, 0, &skeleton), INDEX, "parent");
  nodes[1].parent = TL_NO_PARENT, nodes[1].role = "elbwo";
  FAILS(tl_skeleton_new(nodes, 2, 0, &skeleton), VALUE, "elbwo");
  OK(tl_sequence_free(sequence));
  OK(tl_stage_free(stage));
}

static void the_higher_priority_lies_over_the_lower(void) {
  TlPlay low, high;
  TlStage stage = playing("{ actors: { lamp: { properties: { glow: 0 } } },"
                          "  tracks: [{ type: property, actor: lamp, property: glow, clips: [{ value: 1, duration: 2 }] }] }", &low);
  TlSequence sequence = written("{ actors: { lamp: { properties: { glow: 0 } } },"
                                "  tracks: [{ type: property, actor: lamp, property: glow, clips: [{ value: 2, duration: 2 }] }] }");
  OK(tl_stage_play(stage, sequence, &(TlPlayOptions){.priority = 1}, &high));
  for (int expected = 2; expected > 0; expected--) {
    const TlActor *actors;
    const TlNamedValue *properties;
    size_t count;
    OK(tl_stage_advance(stage, 1, NULL));
    OK(tl_stage_actors(stage, &actors, &count));
    CHECK(count == 1);
    OK(tl_actor_properties(stage, actors[0], &properties, &count));
    CHECK(properties[0].value.number == expected);
    OK(tl_play_set_priority(stage, low, 2));
  }
  OK(tl_sequence_free(sequence));
  OK(tl_stage_free(stage));
}

// The model is bound at rest, so a joint's skinning matrix takes its place at rest to its place now.
static void skinning_follows_the_animator(void) {
  TlSequence sequence = written("duration: 1\n"
                                "actors:\n"
                                "  hero:\n"
                                "    model: assets/character.glb\n"
                                "    animator:\n"
                                "      parameters: { moving: false }\n"
                                "      states: { idle: { animation: idle }, walk: { animation: walk } }\n"
                                "      transitions: [{ from: idle, to: walk, when: moving }]");
  TlStage stage;
  TlActor heroes[2];
  TlActorInfo info;
  TlMatrix rest[64], skinning[2][64];
  const TlMatrix *now;
  size_t count;
  OK(tl_stage_new(&stage));
  OK(tl_stage_set_threads(stage, 1));
  FAILS(tl_stage_spawn(stage, sequence, "heor", &heroes[0]), NOT_FOUND, "hero");
  OK(tl_stage_spawn(stage, sequence, "hero", &heroes[0]));
  OK(tl_stage_spawn(stage, sequence, "hero", &heroes[1]));
  OK(tl_actor_info(stage, heroes[1], &info));
  CHECK(SAME(info.model, "assets/character.glb") && info.skin_count == 1 && info.node_count <= 64);
  OK(tl_actor_matrices(stage, heroes[1], &now, &count));
  memcpy(rest, now, count * sizeof *now);
  OK(tl_actor_set_animator_parameter(stage, heroes[1], "moving", &(TlValue){.kind = TL_VALUE_KIND_BOOLEAN, .boolean = 1}));
  OK(tl_stage_advance(stage, TL_SECOND * 3 / 4, NULL));

  TlSkin skin = info.skins[0];
  CHECK(skin.joint_count > 10);
  for (int i = 0; i < 2; i++) OK(tl_actor_skinning(stage, heroes[i], 0, skinning[i], skin.joint_count));
  CHECK(memcmp(skinning[0], skinning[1], skin.joint_count * sizeof(TlMatrix)) != 0);
  OK(tl_actor_matrices(stage, heroes[1], &now, &count));
  for (size_t j = 0; j < skin.joint_count; j++) {
    const float *m = skinning[1][j].m, *p = &rest[skin.joints[j]].m[12];
    for (int a = 0; a < 3; a++) CHECK(NEAR(m[a] * p[0] + m[4 + a] * p[1] + m[8 + a] * p[2] + m[12 + a], now[skin.joints[j]].m[12 + a]));
  }
  OK(tl_sequence_free(sequence));
  OK(tl_stage_free(stage));
}

static void *pull_for_a_while(void *speaker) {
  float samples[6 * 64];
  for (int i = 0; i < 100; i++) OK(tl_speaker_pull(*(TlSpeaker *)speaker, samples, 64, 6));
  CHECK(SAME(tl_last_error(), ""));
  return NULL;
}

static void a_speaker_plays_on_another_thread_and_outlives_its_stage(void) {
  TlPlay play;
  TlSpeaker speaker;
  TlTime delta;
  TlStage stage = playing("{ actors: { bell: { position: [1, 0, 0] } },"
                          "  tracks: [{ type: audio, actor: bell, clips: [{ file: assets/chime.wav }] }] }", &play);
  float samples[2 * 480], left = 0, right = 0;
  size_t frames;
  FAILS(tl_stage_take_samples(stage, samples, 480, &frames), REFUSED, "render sound");
  FAILS(tl_stage_play_sound(stage, 0, TL_DEFAULT_LATENCY, &speaker), VALUE, "0");
  OK(tl_stage_play_sound(stage, 48000, TL_DEFAULT_LATENCY, &speaker));
  OK(tl_stage_set_listener(stage, &IDENTITY));
  for (int i = 0; i < 12; i++) {
    OK(tl_stage_steer(stage, TL_SECOND / 100, &delta));
    CHECK(delta >= TL_SECOND / 100 * 95 / 100 && delta <= TL_SECOND / 100 * 105 / 100);
    OK(tl_stage_advance(stage, delta, NULL));
    OK(tl_speaker_pull(speaker, samples, 480, 2));
  }
  for (int i = 0; i < 480; i++) left += fabsf(samples[2 * i]), right += fabsf(samples[2 * i + 1]);
  CHECK(left > 0 && right > 4 * left);
  FAILS(tl_speaker_pull(speaker, samples, 480, 0), VALUE, "0 channels");
  FAILS(tl_speaker_pull(speaker, samples, SIZE_MAX, 2), INDEX, "cannot have");
  const char *fault = "";
  OK(tl_stage_take_sound_fault(stage, &fault));
  CHECK(fault == NULL);

  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, pull_for_a_while, &speaker) == 0);
  for (int i = 0; i < 5; i++) OK(tl_stage_advance(stage, TL_SECOND / 100, NULL));
  OK(tl_stage_silence(stage));
  OK(tl_stage_free(stage));
  CHECK(pthread_join(thread, NULL) == 0);
  for (int i = 0; i < 2; i++) OK(tl_speaker_pull(speaker, samples, 480, 2));
  for (int i = 0; i < 2 * 480; i++) CHECK(samples[i] == 0);
  OK(tl_speaker_free(speaker));
  FAILS(tl_speaker_pull(speaker, samples, 480, 2), HANDLE, "speaker's handle");
}

int main(void) {
  CHECK(tl_abi_version() == TL_ABI_VERSION && SAME(tl_last_error(), ""));
  a_report_gives_each_fault_at_its_place();
  a_loader_reads_only_what_it_is_given();
  options_give_defaults_and_models();
  a_null_or_stale_handle_is_an_error();
  commands_move_the_playhead();
  parameters_reach_text_and_data();
  sequences_blend_over_the_hosts_own_pose();
  the_higher_priority_lies_over_the_lower();
  skinning_follows_the_animator();
  a_speaker_plays_on_another_thread_and_outlives_its_stage();
  return 0;
}
