/* The objects of a version 7.3 file, which is HDF5. */
#include "formats/helpers/mat.h"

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
        return array >= 0 && gc_hdf5_is_stored(array);
    for (size_t k = 0; k < GC_COUNT(sparse_parts); k++) {
        hid_t set = H5Dopen2(array, sparse_parts[k], H5P_DEFAULT); /* zeros need only the last */
        if (set >= 0 && !gc_hdf5_is_stored(set))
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
