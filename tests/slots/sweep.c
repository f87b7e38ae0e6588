// Runs every combination of tiling, loader, pipeline and planes on the test device. See USAGE.
#include <getopt.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/numbers.h"
#include "run_trial.h"

static const char USAGE[] =
    "usage: slots-sweep [OPTION...]\n"
    "Runs each tiling x loader x pipeline x planes, for each operand, with a draw of the other\n"
    "keys, on the device in $TILEWRIGHT_TEST_DEVICE (cpu or gpu). A failure is printed as words\n"
    "for try-case.\n"
    "  --jobs N       processes; default 1\n"
    "  --shard I/N    only the Ith of N shares, from 1/N to N/N\n"
    "  --draws N      kernels for each combination; 4 covers its four layouts; default 1\n"
    "  --seed N       other draws; default 0\n"
    "  --list TARGET  run nothing: print the kernels for a built-in profile\n";

enum { MAX_JOBS = 256, SECONDS_FOR_A_KERNEL = 180, NO_DEVICE = 3 };

typedef struct options {
  unsigned jobs, shard, shards, draws, seed;
  const tw_profile *listed;
} options;

// Shared between the processes, so that it outlives one that crashes.
typedef struct board {
  atomic_size_t next;
  atomic_uint right, refused, wrong;
  struct {
    pid_t process;
    char running[TRIAL_TEXT_CAPACITY];  // "" between kernels
  } workers[MAX_JOBS];
} board;

static size_t trial_count(const options *asked) { return (size_t)COMBINATIONS * asked->draws; }

// Takes the next trial that the selector accepts; false at the end.
static bool take_trial(const options *asked, board *shared, const tw_profile *profile,
                       trial *taken) {
  for (;;) {
    const size_t nth = atomic_fetch_add(&shared->next, 1) * asked->shards + asked->shard - 1;
    if (nth >= trial_count(asked)) return false;
    const size_t index = nth % COMBINATIONS;
    *taken = trial_of(profile, index + nth / COMBINATIONS + asked->seed);
    trial_pin_combination(taken, combination_at(index));
    if (trial_draw(taken, (uint64_t)asked->seed << 32 | nth, NULL) == TW_OK) return true;
    shared->refused++;
  }
}

static void report(board *shared, char *running, const char *why) {
  printf("WRONG: %s\n       %s\n", why, running);
  fflush(stdout);
  shared->wrong++;
  *running = '\0';
}

// Stops at the first failure, since a kernel that faults can leave its context unusable.
static int work(const options *asked, board *shared, char *running) {
  void *device = NULL;
  if (test_device_setup(&device) != 0) return NO_DEVICE;
  const tw_profile profile = prepare_for_trials(device);
  for (trial subject; take_trial(asked, shared, &profile, &subject);) {
    trial_format(&subject, running);
    alarm(SECONDS_FOR_A_KERNEL);
    tw_error error;
    if (trial_run(device, &subject, &error) != TW_OK) {
      report(shared, running, error.message);
      return EXIT_FAILURE;
    }
    *running = '\0';
    const unsigned right = ++shared->right;
    if (right % 50 == 0) fprintf(stderr, "%u right so far, %u wrong\n", right, shared->wrong);
  }
  return EXIT_SUCCESS;
}

static void start_worker(const options *asked, board *shared, size_t nth) {
  const pid_t process = fork();
  if (process == 0) _exit(work(asked, shared, shared->workers[nth].running));
  if (process < 0) perror("fork");
  shared->workers[nth].process = process;
}

// False if a worker ended in a way that no kernel is to blame for.
static bool supervise(const options *asked, board *shared) {
  for (size_t nth = 0; nth < asked->jobs; nth++) start_worker(asked, shared, nth);
  bool is_sound = true;
  int status = 0;
  for (pid_t ended = 0; (ended = wait(&status)) > 0;) {
    size_t nth = 0;
    while (shared->workers[nth].process != ended) nth++;
    char *running = shared->workers[nth].running;
    if (*running) {
      report(shared, running, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    } else if (!WIFEXITED(status) || WEXITSTATUS(status) != EXIT_FAILURE) {
      is_sound &= status == 0;
      continue;
    }
    start_worker(asked, shared, nth);
  }
  return is_sound;
}

static void list(const options *asked, board *shared) {
  for (trial subject; take_trial(asked, shared, asked->listed, &subject);) {
    trial_format(&subject, shared->workers[0].running);
    puts(shared->workers[0].running);
  }
}

// Reads a number that ends at `end`, and moves past both.
static bool read_number(const char **text, char end, unsigned least, unsigned most,
                        unsigned *number) {
  char *after = NULL;
  const unsigned long value = strtoul(*text, &after, 10);
  const bool is_good = after != *text && *after == end && value >= least && value <= most;
  *number = value;
  *text = after + 1;
  return is_good;
}

static bool read_option(int letter, const char *value, options *asked) {
  switch (letter) {
    case 'j':
      return read_number(&value, '\0', 1, MAX_JOBS, &asked->jobs);
    case 'd':
      return read_number(&value, '\0', 1, 1000, &asked->draws);
    case 'r':
      return read_number(&value, '\0', 0, UINT32_MAX, &asked->seed);
    case 's':
      return read_number(&value, '/', 1, COMBINATIONS, &asked->shard) &&
             read_number(&value, '\0', asked->shard, COMBINATIONS, &asked->shards);
    case 'l':
      asked->listed = tw_profile_builtin(value);
      return asked->listed;
    default:
      return false;
  }
}

static bool read_options(int count, char **words, options *asked) {
  static const struct option KNOWN[] = {{"jobs", 1, NULL, 'j'},  {"shard", 1, NULL, 's'},
                                        {"draws", 1, NULL, 'd'}, {"seed", 1, NULL, 'r'},
                                        {"list", 1, NULL, 'l'},  {0}};
  for (int letter = 0; (letter = getopt_long(count, words, "", KNOWN, NULL)) != -1;) {
    if (!read_option(letter, optarg, asked)) return false;
  }
  return optind == count;
}

int main(int count, char **words) {
  if (strcmp(words[count - 1], "--help") == 0) return fputs(USAGE, stdout) < 0;
  options asked = {.jobs = 1, .shard = 1, .shards = 1, .draws = 1};
  if (!read_options(count, words, &asked)) {
    fputs(USAGE, stderr);
    return 2;
  }
  board *shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) {
    perror("mmap");
    return EXIT_FAILURE;
  }
  if (asked.listed) {
    list(&asked, shared);
    return EXIT_SUCCESS;
  }
  const bool is_sound = supervise(&asked, shared);
  printf("%u ran, %u refused, %u wrong%s\n", shared->right + shared->wrong, shared->refused,
         shared->wrong, is_sound ? "" : "; a worker failed outside any kernel");
  return is_sound && shared->right && !shared->wrong ? EXIT_SUCCESS : EXIT_FAILURE;
}
