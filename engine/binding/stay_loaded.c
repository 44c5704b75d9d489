// Linked into each shared module. As LuaJIT closes, it unloads a module and may then still run that
// module's finalizers, so ours stay loaded. On Linux the linker's `-z nodelete` sees to it.
#if defined(_WIN32)
#include <windows.h>

static const char inside_module = 0;

__attribute__((constructor)) static void stay_loaded(void) {
  HMODULE module;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                     &inside_module, &module);
}

#else
#include <dlfcn.h>

static const char inside_module = 0;

__attribute__((constructor)) static void stay_loaded(void) {
  Dl_info module;
  if (dladdr(&inside_module, &module)) dlopen(module.dli_fname, RTLD_LAZY | RTLD_NODELETE);
}
#endif
