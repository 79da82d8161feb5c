// Times the same steps through the C library and from Rust, in alternating rounds, and prints the median ratio.
//
// step FOLDER FILE ROUNDS STEPS

#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "../tests/check.h"

void *rust_stage(const char *path);
size_t rust_steps(void *stage, uint32_t steps, TlTime delta);

__attribute__((noipa)) size_t c_steps(TlStage stage, uint32_t steps, TlTime delta) {
  const TlEvent *events;
  size_t count;
  for (uint32_t i = 0; i < steps; i++) OK(tl_stage_advance(stage, delta, NULL));
  OK(tl_stage_take_events(stage, &events, &count));
  return count;
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *numbers, int count) {
  qsort(numbers, (size_t)count, sizeof *numbers, compare);
  return numbers[count / 2];
}

int main(int argc, char **argv) {
  CHECK(argc == 5);
  int rounds = atoi(argv[3]);
  uint32_t steps = (uint32_t)atoi(argv[4]);
  double ratios[1000], costs[1000];
  CHECK(rounds > 0 && rounds <= 1000);

  TlLoader loader;
  TlSequence sequence;
  TlStage stage;
  TlPlay play;
  char path[4096];
  OK(tl_loader_in_folder(argv[1], &loader));
  OK(tl_load(loader, argv[2], NULL, &sequence, NULL));
  OK(tl_stage_new(&stage));
  OK(tl_stage_play(stage, sequence, &(TlPlayOptions){.stand_ins = 1, .passes_waits = 1}, &play));
  OK(tl_play_set_wrap(stage, play, TL_WRAP_LOOP));
  snprintf(path, sizeof path, "%s/%s", argv[1], argv[2]);
  void *rust = rust_stage(path);

  for (int round = 0; round < rounds; round++) {
    double took[2];
    size_t events[2];
    for (int turn = 0; turn < 2; turn++) {
      int is_c = (round + turn) % 2;
      double start = nanoseconds();
      events[is_c] = is_c ? c_steps(stage, steps, TL_SECOND / 60) : rust_steps(rust, steps, TL_SECOND / 60);
      took[is_c] = nanoseconds() - start;
    }
    CHECK(events[0] == events[1]);
    ratios[round] = took[1] / took[0];
    costs[round] = took[0] / steps;
  }
  printf("%s: a step from Rust takes %.0f ns, and through C %.3f times that\n", argv[2], median(costs, rounds), median(ratios, rounds));
  return 0;
}
