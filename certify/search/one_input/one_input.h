/* The searches for claims about one given input. */
#ifndef GC_ONE_INPUT_H
#define GC_ONE_INPUT_H

#include "certify/search/equilibria/equilibria.h"
#include "certify/search/prove.h"

/* Like gc_prove. A proof that holds for every input is preferred, and loses the claim's input. */
enum gc_verdict gc_prove_at_input(struct gc_search *search, struct gc_certificate *certificate);

/* What is known of the equilibria when nothing is decided. */
struct gc_local_facts {
    struct gc_certificate enclosed; /* verified if it has a condition; it borrows the network */
    struct gc_unproved unproved;
};
void gc_local_facts_clear(struct gc_local_facts *facts);

/* Like gc_decide. `facts` starts zeroed. */
enum gc_verdict gc_decide_at_input(struct gc_search *search, struct gc_certificate *certificate,
                                   unsigned tags, struct gc_local_facts *facts);

#endif
