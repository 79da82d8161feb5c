// Plays the dialogue scene, pays the fare, and prints what is said. Run it from the top of the checkout.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "timeline.h"

static void must(TlStatus status) {
  if (status == TL_STATUS_OK) return;
  fprintf(stderr, "%s\n", tl_last_error());
  exit(1);
}

int main(void) {
  TlLoader loader;
  TlSequence sequence;
  TlStage stage;
  TlPlay play;
  TlActor keeper;
  must(tl_loader_in_folder("fixtures", &loader));
  must(tl_load(loader, "dialogue.yaml", NULL, &sequence, NULL));
  must(tl_stage_new(&stage));
  must(tl_stage_play(stage, sequence, NULL, &play));
  must(tl_play_actor(stage, play, "keeper", &keeper));

  char shown[256] = "";
  for (int is_over = 0; !is_over;) {
    must(tl_stage_advance(stage, TL_SECOND / 60, NULL));

    size_t count;
    const TlMatrix *matrices; // one for each node, to draw with
    must(tl_actor_matrices(stage, keeper, &matrices, &count));

    const TlEvent *events;
    must(tl_stage_take_events(stage, &events, &count));
    for (size_t i = 0; i < count; i++) {
      if (events[i].kind == TL_EVENT_KIND_WAIT) must(tl_play_continue(stage, play, "pay"));
      if (events[i].kind == TL_EVENT_KIND_SIGNAL) printf("(%s %s)\n", events[i].name, events[i].payload ? events[i].payload : "");
      if (events[i].kind == TL_EVENT_KIND_FINISHED) is_over = 1;
    }

    const TlSubtitle *lines;
    must(tl_stage_subtitles(stage, &lines, &count));
    if (count > 0 && strcmp(lines[0].text, shown) != 0) {
      snprintf(shown, sizeof shown, "%s", lines[0].text);
      printf("%s: %s\n", lines[0].speaker ? lines[0].speaker : "", shown);
    }
  }

  must(tl_stage_free(stage));
  must(tl_sequence_free(sequence));
  must(tl_loader_free(loader));
  return 0;
}
