// The table of operations, which the engine and the worker share.
#include "jit/graph/graph.h"

const OperationInfo operations[OPERATION_COUNT] = {
#define X(id, ...) {__VA_ARGS__},
    OPERATIONS(X)
#undef X
};
