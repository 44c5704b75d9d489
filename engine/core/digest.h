// xxHash, inlined so that a game ships one library. Its XXH3 results are frozen from 0.8.0 on.
#ifndef TALUS_CORE_DIGEST_H
#define TALUS_CORE_DIGEST_H

#ifndef __clang_analyzer__ // The analyser would otherwise review xxHash with each of our files.
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#if XXH_VERSION_NUMBER < 800
#error "Talus needs xxHash 0.8.0 or later"
#endif

#endif
