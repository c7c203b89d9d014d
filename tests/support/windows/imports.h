/* Standing between Bobbin and Windows. */
#ifndef TESTS_SUPPORT_WINDOWS_IMPORTS_H
#define TESTS_SUPPORT_WINDOWS_IMPORTS_H

typedef void any_function(void);

/* Makes this program, and Bobbin's DLL if that is loaded, call `replacement` in place of what they
 * import by that name. Returns what they called before, or NULL if neither imports it. */
any_function *import_replace(const char *name, any_function *replacement);

/* The same, with the types checked. */
#define REPLACE_IMPORT(function, replacement) \
    ((__typeof__(&function))import_replace(#function, (any_function *)(1 ? replacement : function)))

#endif
