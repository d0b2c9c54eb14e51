// Where an output's name leads, and how bytes get there without endangering what was there before.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct Destination {
  FILE *standard; // Standard output or error, if the name is "-" or leads where they do.
  bool is_stream; // Those, a pipe, a device or an open descriptor: added to, and never replaced.
  bool exists;
  struct stat status;  // If it exists.
  char path[PATH_MAX]; // Absolute, and past any links, even one to a file that is yet to be made.
  int error;           // The errno that says why it cannot be written, or 0.
} Destination;

Destination find_destination(const char *name);
// Makes the bytes a file's whole content, or adds them to a stream that is not a standard one.
// Returns a descriptor for writing more, or else -1 with errno set, and a file as it was.
int destination_put(const Destination *destination, const char *bytes, size_t size);

bool is_same_file(const struct stat *one, const struct stat *other);
bool write_fully(int descriptor, const char *bytes, size_t size);
