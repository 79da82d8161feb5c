// Uses saves, rollback, cues and short plays as a game would. Run it from the top of the checkout.

#include "check.h"

static const char *const SLASH =
    "actors: { caster: { external: true }, spark: {} }\n"
    "buses: { effects: { volume: 0.5 } }\n"
    "tracks:\n"
    "  - { type: custom, name: hits, actor: caster, events: true, clips: [{ name: window, start: 1, duration: 2, data: { damage: 3 } }] }\n"
    "  - { type: subtitle, clips: [{ text: Ha, duration: 4 }] }\n"
    "  - { type: audio, bus: effects, actor: caster, clips: [{ event: sword/swing, start: 1, duration: 2 }] }";

static TlPlay slash(TlStage stage, TlSequence sequence, TlActor caster) {
  TlPlay play;
  TlPlayOptions options = {.cast = &(TlPart){caster, "caster"}, .cast_count = 1, .private_actors = 1, .removes_itself = 1};
  OK(tl_stage_play(stage, sequence, &options, &play));
  return play;
}

static size_t actor_count(TlStage stage) {
  const TlActor *actors;
  size_t count;
  OK(tl_stage_actors(stage, &actors, &count));
  return count;
}

static void an_ability_gives_events_and_cues_and_then_goes(void) {
  TlSequence sequence = written(SLASH);
  TlStage stage;
  TlActor caster;
  const TlEvent *events;
  const TlCue *cues;
  const TlSubtitle *lines;
  size_t count;
  OK(tl_stage_new(&stage));
  FAILS(tl_stage_take_cues(stage, &cues, &count), REFUSED, "give cues");
  OK(tl_stage_cue_sound(stage));
  OK(tl_stage_add_actor(stage, "goblin", (TlSkeleton){0}, &caster));
  TlPlay play = slash(stage, sequence, caster);
  OK(tl_stage_advance(stage, TL_SECOND * 5 / 4, NULL));
  CHECK(actor_count(stage) == 2);
  OK(tl_stage_subtitles(stage, &lines, &count));
  CHECK(count == 1 && lines[0].play.id == play.id);
  OK(tl_stage_take_events(stage, &events, &count));
  CHECK(count == 1 && events[0].kind == TL_EVENT_KIND_ENTER && events[0].actor.id == caster.id && events[0].time == TL_SECOND);
  CHECK(SAME(events[0].name, "window") && SAME(events[0].track, "hits") && SAME(events[0].payload, "{\"damage\":3}"));
  OK(tl_stage_take_cues(stage, &cues, &count));
  CHECK(count == 1 && cues[0].kind == TL_CUE_KIND_START && SAME(cues[0].event_name, "sword/swing") && !cues[0].file);
  CHECK(cues[0].age == TL_SECOND / 4 && cues[0].offset == 0 && cues[0].gain == 0.5f && cues[0].speed == 1);
  CHECK(SAME(cues[0].bus, "effects") && cues[0].actor.id == caster.id && cues[0].play.id == play.id);
  uint64_t voice = cues[0].voice;

  OK(tl_play_stop(stage, play));
  OK(tl_stage_advance(stage, TL_SECOND, NULL));
  OK(tl_stage_take_events(stage, &events, &count));
  CHECK(count == 2 && events[0].kind == TL_EVENT_KIND_EXIT && events[0].reason == TL_EXIT_REASON_STOP && events[0].play.id == play.id);
  OK(tl_stage_take_cues(stage, &cues, &count));
  CHECK(count == 1 && cues[0].kind == TL_CUE_KIND_STOP && cues[0].is_cut && cues[0].voice == voice && cues[0].play.id == play.id);
  FAILS(tl_play_pause(stage, play), HANDLE, "removed");
  CHECK(actor_count(stage) == 1);
  OK(tl_sequence_free(sequence));
  OK(tl_stage_free(stage));
}

static void a_rollback_brings_back_handles_and_no_sound(void) {
  TlSequence sequence = written(SLASH);
  TlStage stage;
  TlActor caster;
  TlSnapshot snapshot = {0};
  const TlCue *cues;
  size_t count;
  OK(tl_stage_new(&stage));
  OK(tl_stage_cue_sound(stage));
  OK(tl_stage_add_actor(stage, "goblin", (TlSkeleton){0}, &caster));
  TlPlay play = slash(stage, sequence, caster);
  OK(tl_stage_snapshot(stage, &snapshot));
  uint64_t first = snapshot.id;
  after(stage, play, TL_SECOND / 2);
  OK(tl_stage_snapshot(stage, &snapshot));
  CHECK(snapshot.id == first);
  OK(tl_stage_advance(stage, 5 * TL_SECOND, NULL));
  OK(tl_stage_take_cues(stage, &cues, &count));
  CHECK(count == 2);
  TlPlay later = slash(stage, sequence, caster);
  FAILS(tl_play_pause(stage, play), HANDLE, "removed");

  OK(tl_stage_roll_back(stage, snapshot));
  FAILS(tl_play_pause(stage, later), HANDLE, "removed");
  CHECK(after(stage, play, TL_SECOND).time == TL_SECOND * 3 / 2);
  OK(tl_stage_take_cues(stage, &cues, &count));
  CHECK(count == 0);
  OK(tl_stage_drop_snapshot(stage, snapshot));
  FAILS(tl_stage_roll_back(stage, snapshot), HANDLE, "snapshot's handle");
  FAILS(tl_stage_snapshot(stage, &snapshot), HANDLE, "snapshot's handle");
  OK(tl_sequence_free(sequence));
  OK(tl_stage_free(stage));
}

static void a_save_rebuilds_a_stage(void) {
  TlLoader loader;
  TlSequence sequence;
  TlStage stages[3];
  TlPlay play, rebuilt;
  TlActor keeper;
  TlRestored restored;
  const char *save, *frames[2];
  uint64_t play_identity, keeper_identity;
  for (int i = 0; i < 3; i++) OK(tl_stage_new(&stages[i]));
  OK(tl_loader_in_folder("fixtures", &loader));
  OK(tl_load(loader, "dialogue.yaml", NULL, &sequence, NULL));
  OK(tl_stage_play(stages[0], sequence, NULL, &play));
  after(stages[0], play, 2 * TL_SECOND);
  OK(tl_play_actor(stages[0], play, "keeper", &keeper));
  OK(tl_play_identity(stages[0], play, &play_identity));
  OK(tl_actor_identity(stages[0], keeper, &keeper_identity));
  OK(tl_stage_save(stages[0], &save));

  FAILS(tl_stage_restore(stages[1], "{\"version\"", NULL, NULL), VALUE, "no save");
  FAILS(tl_stage_restore(stages[1], save, &(TlRestoreOptions){.sequence_count = 0}, NULL), REFUSED, "dialogue.yaml");
  FAILS(tl_stage_identified_play(stages[1], play_identity, &rebuilt), NOT_FOUND, "identity");
  OK(tl_stage_restore(stages[1], save, &(TlRestoreOptions){.sequences = &sequence, .sequence_count = 1}, &restored));
  CHECK(restored.adaptation_count == 0 && restored.play.id == 0);
  OK(tl_stage_identified_play(stages[1], play_identity, &rebuilt));
  after(stages[0], play, 5 * TL_SECOND);
  after(stages[1], rebuilt, 5 * TL_SECOND);
  OK(tl_play_frame(stages[0], play, &frames[0]));
  OK(tl_play_frame(stages[1], rebuilt, &frames[1]));
  CHECK(SAME(frames[0], frames[1]));

  // The stage that plays it keeps its handles.
  OK(tl_stage_restore(stages[0], save, NULL, NULL));
  CHECK(after(stages[0], play, 0).time == 2 * TL_SECOND);

  TlActorInfo info;
  const TlSubtitle *lines;
  size_t count;
  TlRestoreOptions in_french = {.loader = loader, .load_options = &(TlLoadOptions){.locale = "fr"}};
  OK(tl_stage_restore(stages[2], save, &in_french, &restored));
  CHECK(restored.adaptation_count > 0 && strstr(restored.adaptations[0], "dialogue"));
  OK(tl_stage_subtitles(stages[2], &lines, &count));
  CHECK(count == 1 && SAME(lines[0].speaker, "Voyageur"));
  OK(tl_stage_identified_actor(stages[2], keeper_identity, &keeper));
  OK(tl_actor_info(stages[2], keeper, &info));
  CHECK(SAME(info.name, "keeper") && SAME(info.model, "assets/character.glb") && info.skin_count == 1);
  for (int i = 0; i < 3; i++) OK(tl_stage_free(stages[i]));
  OK(tl_sequence_free(sequence));
  OK(tl_loader_free(loader));
}

static void identities_tell_goblins_of_one_name_apart(void) {
  TlSequence sequence = written(SLASH);
  TlStage stages[2];
  TlActor goblins[2][2], caster;
  TlRestored restored;
  const char *save;
  for (int s = 0; s < 2; s++) {
    OK(tl_stage_new(&stages[s]));
    for (int g = 0; g < 2; g++) OK(tl_stage_add_actor(stages[s], "goblin", (TlSkeleton){0}, &goblins[s][g]));
    // The second stage has them the other way round.
    for (int g = 0; g < 2; g++) OK(tl_actor_set_identity(stages[s], goblins[s][g], 100 + (uint64_t)(g ^ s)));
  }
  TlPlay play = slash(stages[0], sequence, goblins[0][1]);
  after(stages[0], play, TL_SECOND);
  OK(tl_play_save(stages[0], play, &save));
  OK(tl_stage_restore(stages[1], save, &(TlRestoreOptions){.sequences = &sequence, .sequence_count = 1}, &restored));
  OK(tl_play_actor(stages[1], restored.play, "caster", &caster));
  CHECK(caster.id == goblins[1][0].id && after(stages[1], restored.play, 0).time == TL_SECOND);
  for (int s = 0; s < 2; s++) OK(tl_stage_free(stages[s]));
  OK(tl_sequence_free(sequence));
}

static void root_motion_can_be_left_to_the_host(void) {
  TlSequence sequence = written(
      "actors: { hero: { nodes: [{ name: root }] } }\n"
      "animations: { stride: { channels: [{ node: root, property: position, keys: [{ time: 0, value: [0, 0, 0] }, { time: 2, value: [0, 0, 3] }] }] } }\n"
      "tracks: [{ type: animation, actor: hero, root_motion: root, clips: [{ animation: stride }] }]");
  TlStage stage;
  TlActor heroes[2];
  TlActorState states[2];
  TlPlay play;
  OK(tl_stage_new(&stage));
  for (int i = 0; i < 2; i++) {
    OK(tl_stage_spawn(stage, sequence, "hero", &heroes[i]));
    OK(tl_stage_play(stage, sequence, &(TlPlayOptions){.cast = &(TlPart){heroes[i], "hero"}, .cast_count = 1}, &play));
  }
  OK(tl_actor_set_applies_root_motion(stage, heroes[1], 0));
  after(stage, play, TL_SECOND);
  for (int i = 0; i < 2; i++) OK(tl_actor_state(stage, heroes[i], &states[i]));
  CHECK(fabsf(states[0].placement.position.z - 1.5f) < 1e-5f && states[1].placement.position.z == 0);
  CHECK(fabsf(states[1].root_translation.z - 1.5f) < 1e-5f);

  OK(tl_stage_play(stage, sequence, &(TlPlayOptions){.follows_real_time = 1}, &play));
  OK(tl_stage_advance_scaled(stage, TL_SECOND, 0, NULL));
  CHECK(after(stage, play, 0).time == TL_SECOND);
  OK(tl_sequence_free(sequence));
  OK(tl_stage_free(stage));
}

int main(void) {
  an_ability_gives_events_and_cues_and_then_goes();
  a_rollback_brings_back_handles_and_no_sound();
  a_save_rebuilds_a_stage();
  identities_tell_goblins_of_one_name_apart();
  root_motion_can_be_left_to_the_host();
  return 0;
}
