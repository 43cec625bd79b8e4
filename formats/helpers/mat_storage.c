/*
 * A version 7.3 file is HDF5, which keeps a large array in chunks. It reads a chunk that its index
 * has lost as zeros, and one marked as not compressed as it stands. No checksum covers that index,
 * so each chunk is looked up.
 */
#include "formats/helpers/mat.h"

static bool has_every_chunk(hid_t set)
{
    hsize_t size[H5S_MAX_RANK], chunk[H5S_MAX_RANK], at[H5S_MAX_RANK] = {0}, bytes;
    hid_t space = H5Dget_space(set);
    if (H5Sget_simple_extent_npoints(space) == 0)
        return true;
    int rank = H5Pget_chunk(H5Dget_create_plist(set), H5S_MAX_RANK, chunk), axis = 0;
    if (rank <= 0) /* it is in one piece, which may never have been written */
        return H5Dget_storage_size(set) > 0;
    if (H5Sget_simple_extent_dims(space, size, NULL) != rank)
        return false;
    while (axis < rank) {
        unsigned skipped_filters = 0;
        haddr_t address = HADDR_UNDEF; /* an uncompressed chunk has a size even if it is absent */
        if (H5Dget_chunk_storage_size(set, at, &bytes) < 0 || bytes == 0 ||
            H5Dget_chunk_info_by_coord(set, at, &skipped_filters, &address, &bytes) < 0 ||
            address == HADDR_UNDEF || skipped_filters)
            return false;
        for (axis = 0; axis < rank && (at[axis] += chunk[axis]) >= size[axis]; axis++)
            at[axis] = 0;
    }
    return true;
}

/* A cell is a data set of references. So is a field of a struct array, which has no class. */
static hid_t open_object(hid_t file, const struct gc_mat_route *route)
{
    hid_t object = route->outer ? open_object(file, route->outer) : file;
    if (route->name) {
        object = H5Oopen(object, route->name, H5P_DEFAULT);
        if (!route->outer || H5Aexists(object, "MATLAB_class") > 0)
            return object;
    }
    hssize_t count = H5Sget_simple_extent_npoints(H5Dget_space(object));
    if (count <= (hssize_t)route->element)
        return H5I_INVALID_HID;
    GC_FREED hobj_ref_t *references = gc_allocate((size_t)count, sizeof *references);
    if (H5Dread(object, H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, references) < 0)
        return H5I_INVALID_HID;
    return H5Rdereference2(object, H5P_DEFAULT, H5R_OBJECT, &references[route->element]);
}

bool gc_mat_is_stored(hid_t file, const struct gc_mat_route *route)
{
    static const char *const sparse_parts[] = {"data", "ir", "jc"};
    hid_t array = open_object(file, route);
    if (H5Iget_type(array) != H5I_GROUP)
        return array >= 0 && has_every_chunk(array);
    for (size_t k = 0; k < GC_COUNT(sparse_parts); k++) {
        hid_t set = H5Dopen2(array, sparse_parts[k], H5P_DEFAULT); /* zeros need only the last */
        if (set >= 0 && !has_every_chunk(set))
            return false;
    }
    return true;
}

size_t gc_mat_stored_fields(hid_t file, const struct gc_mat_route *route)
{
    H5G_info_t info;
    hid_t group = open_object(file, route);
    return H5Iget_type(group) == H5I_GROUP && H5Gget_info(group, &info) >= 0 ? info.nlinks : 0;
}
