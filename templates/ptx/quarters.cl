// A warp moves four 8 x 8 quarters of 16-bit elements between local memory and a word of each lane.
// Lanes 8q to 8q + 7 name the slices of quarter q. `turn` is "" or ".trans".
#define LOAD_QUARTERS(turn, words, from)                                                       \
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" turn ".shared.b16 {%0, %1, %2, %3}, [%4];" \
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "r"(from))
#define STORE_QUARTERS(turn, words, to)                                                        \
  __asm__ volatile("stmatrix.sync.aligned.m8n8.x4" turn ".shared.b16 [%0], {%1, %2, %3, %4};" \
                   :: "r"(to), "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w) : "memory")
