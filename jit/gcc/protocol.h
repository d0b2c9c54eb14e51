// What the engine and the worker say to each other, over one socket.
//
// The worker starts by sending PROTOCOL_VERSION. Then each request is a Request, its source path,
// and for each function a FunctionHeader, its name and the graph's three arrays. Each reply is a
// Reply and its parts. The functions of one request become one shared library.
#pragma once

#include "jit/graph/graph.h"

enum { PROTOCOL_VERSION = 4 + (OPERATION_COUNT << 8) + (sizeof(Instruction) << 16) };
enum { WORKER_SOCKET = 3 };

typedef struct Request {
  int32_t function_count;
  int32_t path_size; // With its NUL. Not 0 if the library is to have debug information.
  bool wants_c, wants_assembly;
  bool wants_only_lines; // Of the debug information. They cost GCC far less than the variables.
} Request;

typedef struct FunctionHeader {
  Graph graph;       // Its pointers mean nothing to the worker.
  int32_t name_size; // With its NUL.
} FunctionHeader;

typedef enum Part { PART_ERROR, PART_LIBRARY, PART_C, PART_ASSEMBLY, PART_COUNT } Part;

typedef struct Reply {
  int32_t sizes[PART_COUNT];
} Reply;
