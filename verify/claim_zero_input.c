#include "claim_support.h"

const struct gc_claim_kind gc_claim_zero_input = {0};
