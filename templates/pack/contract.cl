// Pack: a launch before the matmul, that copies an operand into the workspace. The view then finds
// it there, and knows nothing of where it came from. Uses: view dtype schedule

#define PACK pack  // the kernel's name
#define PACK_UNITS 64
#define PACK_BYTES 16640  // of local memory
#define OPERAND_IS_PACKED 1
#define OPERAND_PACK_SIDE 64   // a work-group copies a square of so many elements a side
#define OPERAND_PACK_WORD uint  // holds at least an element of the copy
#define OPERAND_PACK_LOAD vload4  // a line of those
#define SQUARE_SPANS 8  // of one slice, where the copy is spans
#define OPERAND_PACK_CONVERTS 1
#define OPERAND_SOURCE_IS_COMPLEX 0  // and the copy is the real matrix of view/parts.cl
#define OPERAND_SOURCE_IS_EXPANDED 1

// Codecs of one element: the caller's, and the copy's.
#define OPERAND_SOURCE(name) codec_##name
#define OPERAND_PACKED(name) codec_##name

// A variant copies its nth square in two halves, with a barrier between them.
INLINE void operand_pack_read(const problem *sizes, input source, local uchar *memory, uint nth);
INLINE void operand_pack_write(const problem *sizes, input source, global uchar *workspace,
    local uchar *memory, uint nth);
