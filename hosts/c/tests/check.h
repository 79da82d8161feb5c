// What the test programs share.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "timeline.h"

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == TL_STATUS_OK)
// The call gives this status, and a message with these words in it.
#define FAILS(call, status, words) CHECK((call) == TL_STATUS_##status && strstr(tl_last_error(), words))
#define SAME(a, b) ((a) != NULL && strcmp((a), (b)) == 0)

static inline void check(int holds, const char *condition, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\nthe last error: %s\n", file, line, condition, tl_last_error());
  exit(1);
}

// A whole file, to free; or null.
static inline uint8_t *read_file(const char *folder, const char *path, size_t *count) {
  char name[4096];
  snprintf(name, sizeof name, "%s/%s", folder, path);
  FILE *file = fopen(name, "rb");
  if (!file) return NULL;
  fseek(file, 0, SEEK_END);
  *count = (size_t)ftell(file);
  rewind(file);
  uint8_t *bytes = malloc(*count + 1);
  CHECK(fread(bytes, 1, *count, file) == *count);
  fclose(file);
  return bytes;
}

// Loads as a host does whose files arrive later. Those that are wanted come from `folder`.
static inline TlSequence load_in_rounds(TlLoader loader, const char *folder, const char *path, const TlLoadOptions *options) {
  for (;;) {
    TlSequence sequence;
    TlReport report;
    TlReportInfo info;
    TlStatus status = tl_load(loader, path, options, &sequence, &report);
    OK(tl_report_info(report, &info));
    for (size_t i = 0, count; i < info.wanted_count; i++) {
      uint8_t *bytes = read_file(folder, info.wanted[i], &count);
      OK(bytes ? tl_loader_add_file(loader, info.wanted[i], bytes, count) : tl_loader_refuse_file(loader, info.wanted[i], NULL));
      free(bytes);
    }
    OK(tl_report_free(report));
    if (info.wanted_count == 0) {
      OK(status);
      return sequence;
    }
    OK(tl_sequence_free(sequence));
  }
}

// A loader in memory whose one file is scene.yaml.
static inline TlLoader holding(const char *yaml) {
  TlLoader loader;
  OK(tl_loader_in_memory(&loader));
  OK(tl_loader_add_file(loader, "scene.yaml", (const uint8_t *)yaml, strlen(yaml)));
  return loader;
}

// The files that it names are fixtures.
static inline TlSequence written(const char *yaml) {
  TlLoader loader = holding(yaml);
  TlSequence sequence = load_in_rounds(loader, "fixtures", "scene.yaml", NULL);
  OK(tl_loader_free(loader));
  return sequence;
}

static inline TlStage playing(const char *yaml, TlPlay *play) {
  TlStage stage;
  TlSequence sequence = written(yaml);
  OK(tl_stage_new(&stage));
  OK(tl_stage_play(stage, sequence, NULL, play));
  OK(tl_sequence_free(sequence));
  return stage;
}

static inline TlPlayStatus after(TlStage stage, TlPlay play, TlTime delta) {
  TlPlayStatus status;
  OK(tl_stage_advance(stage, delta, NULL));
  OK(tl_play_status(stage, play, &status));
  return status;
}
