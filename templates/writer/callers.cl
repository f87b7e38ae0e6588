// The caller's epilogue follows, with its own line numbers, and free to use these short names.
#undef BAND
#undef BIAS
#undef C
#undef OUT
#undef PART
#undef REAL
#undef RESULT
#undef SUM
#line 1 "epilogue"
