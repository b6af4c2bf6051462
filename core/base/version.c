/* The version of the library, which configure.ac sets. */
#include <kedge/pipeline.h>

const char *kedge_version(void)
{
    return PACKAGE_VERSION;
}
