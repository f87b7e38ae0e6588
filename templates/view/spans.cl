// What a pack makes of f32 that it rounds to 8 bits: a span for each 256 elements of a slice. The
// same word of its 16 lines lies side by side, so that a vector has a line in each of its places.
typedef struct {
  uint words[4][16];  // of four signed bytes
  float scales[16];   // each two lines have the same
  float sums[16];     // of a line's bytes, for the weights' zero or minimum
} span;
