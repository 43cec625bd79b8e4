#include "claim_support.h"

const struct gc_claim_kind gc_claim_zames_falb = {0};
