/* Comes first, so that MinGW's headers can stand in for Microsoft's, which only Windows has. They
 * are shown a GNU compiler, and leave the intrinsics to Clang. */
#pragma push_macro("_MSC_VER")
#undef _MSC_VER
#include <_mingw.h>
#pragma pop_macro("_MSC_VER")

#undef __MINGW_INTRIN_INLINE
#undef __forceinline
#define __MINGW_IMPORT extern

/* Otherwise it declares _setjmp, and not as MinGW does. */
#pragma push_macro("__STDC_HOSTED__")
#undef __STDC_HOSTED__
#include <stddef.h>

#include <intrin.h>
#pragma pop_macro("__STDC_HOSTED__")
