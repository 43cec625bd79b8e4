/* The steps of gc_describe_network that the reading of a file needs too. */
#ifndef GC_DESCRIBE_H
#define GC_DESCRIBE_H

#include "certify/handle.h"

/* Each changes the network only where the options say something. */
bool gc_choose_model(struct gc_network *network, const struct gammacert_options *options,
                     struct gc_reason *why);
bool gc_choose_class(struct gc_network *network, const struct gammacert_options *options,
                     struct gc_reason *why);
bool gc_choose_activation(struct gc_network *network, const char *text, struct gc_reason *why);

#endif
