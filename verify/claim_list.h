/*
 * The claims beyond the kernel's, one for each file. They restate and check a goal in this order:
 * `via` replaces the tested condition before any other looks at it, and the B of a shift includes
 * the rate, so it replaces that of the rate.
 */
/* clang-format off */
#define GC_CLAIM_LIST(each) \
    each(gc_claim_models) \
    each(gc_claim_equivalents) \
    each(gc_claim_dominant) \
    each(gc_claim_semidefinite) \
    each(gc_claim_identity) \
    each(gc_claim_rows) \
    each(gc_claim_minors) \
    each(gc_claim_contraction) \
    each(gc_claim_lotka_volterra) \
    each(gc_claim_delay) \
    each(gc_claim_delay_tests) \
    each(gc_claim_delay_common) \
    each(gc_claim_circle) \
    each(gc_claim_popov) \
    each(gc_claim_zames_falb) \
    each(gc_claim_zero_input) \
    each(gc_claim_decision) \
    each(gc_claim_unstable) \
    each(gc_claim_equilibria) \
    each(gc_claim_input) \
    each(gc_claim_box) \
    each(gc_claim_via) \
    each(gc_claim_symmetric) \
    each(gc_claim_every_gain) \
    each(gc_claim_rate) \
    each(gc_claim_constant) \
    each(gc_claim_tolerance) \
    each(gc_claim_reserve) \
    each(gc_claim_shift) \
    each(gc_claim_given) \
    each(gc_claim_transfer) \
    each(gc_claim_version) \
    each(gc_claim_theorem)
