/*
 * Frees networks, claims and proofs, and leaves them zeroed. gammacert-verify checks one
 * certificate and exits, so none of this needs to be trusted.
 */
#ifndef GC_RELEASE_H
#define GC_RELEASE_H

#include "verify/certificate.h"

void gc_indices_clear(struct gc_indices *list);
void gc_network_clear(struct gc_network *network);
void gc_block_clear(struct gc_block *block);
void gc_proof_clear(struct gc_proof *proof);
void gc_claim_clear(struct gc_claim *claim);
void gc_certificate_clear(struct gc_certificate *certificate);

#endif
