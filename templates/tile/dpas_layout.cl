// Intel's dpas: 8 rows, and a column for each lane. The lanes share each row of Lhs along k.
#define LHS_WORDS 8
#define RHS_WORDS 2

INLINE place matrix_lhs_place(uint lane, uint word) { return place_at(word, lane * LHS_RUN); }
INLINE place matrix_rhs_place(uint lane, uint word) { return place_at(word * RHS_RUN, lane); }
INLINE place matrix_sum_place(uint lane, uint run) { return place_at(run, lane); }
