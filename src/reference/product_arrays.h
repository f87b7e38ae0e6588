// Draws the arrays that say what the products of a batch are.
#ifndef TW_REFERENCE_PRODUCT_ARRAYS_H
#define TW_REFERENCE_PRODUCT_ARRAYS_H

#include "problem/problem.h"

// The output's indices must leave room for every product to have a matrix of its own.
tw_status tw_check_products_can_be_drawn(const tw_problem *problem, tw_error *error);

// Fills the bytes of a role from TW_ROLE_ENDS to TW_ROLE_BETAS. Each row goes to a group at random.
void tw_draw_product_array(const tw_problem *problem, tw_role role, uint64_t *random, void *bytes);

#endif
