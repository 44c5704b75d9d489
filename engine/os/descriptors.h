// Keeping our own files off the descriptors of standard input, output and error.
#ifndef TALUS_OS_DESCRIPTORS_H
#define TALUS_OS_DESCRIPTORS_H

// A new file gets the lowest free descriptor, so in a process that has closed a standard stream it
// would receive what is printed there, and libuv would abort on closing it. This puts a placeholder
// on each standard descriptor that is closed, for the rest of the process. Using that stream still
// fails as it did. Call it before making a libuv loop, or opening a file to write.
//
// Returns 0, or an error of libuv's.
int talus_reserve_standard_descriptors(void);

#endif
