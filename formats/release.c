#include "formats/release.h"

#include <stdlib.h>

void gc_indices_clear(struct gc_indices *list)
{
    free(list->at);
    *list = (struct gc_indices){0};
}

void gc_network_clear(struct gc_network *network)
{
    gc_vector_clear(&network->shape);
    for (int p = 0; p < GC_PARAMETER_COUNT; p++)
        gc_vector_clear(&network->parameter[p]);
    gc_matrix_clear(&network->W);
    for (size_t i = 0; i < network->label_count; i++)
        free(network->labels[i]);
    free(network->labels);
    *network = (struct gc_network){0};
}

void gc_block_clear(struct gc_block *block)
{
    gc_indices_clear(&block->members);
    gc_vector_clear(&block->gamma);
    gc_vector_clear(&block->weights);
}

void gc_proof_clear(struct gc_proof *proof)
{
    for (int k = 0; k < GC_LIST_COUNT; k++)
        gc_vector_clear(&proof->list[k]);
    for (size_t b = 0; b < proof->block_count; b++)
        gc_block_clear(&proof->blocks[b]);
    free(proof->blocks);
    gc_indices_clear(&proof->cycle);
    gc_matrix_clear(&proof->shift);
    gc_vector_clear(&proof->d);
    gc_matrix_clear(&proof->V);
    *proof = (struct gc_proof){0};
}

void gc_claim_clear(struct gc_claim *claim)
{
    gc_vector_clear(&claim->rate);
    gc_vector_clear(&claim->constant);
    gc_tolerance_clear(&claim->tolerance);
    *claim = (struct gc_claim){0};
}

void gc_certificate_clear(struct gc_certificate *certificate)
{
    gc_network_clear(&certificate->network);
    gc_claim_clear(&certificate->claim);
    gc_proof_clear(&certificate->proof);
}
