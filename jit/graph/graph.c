// The table of operations, which the engine and the worker share.
#include "jit/graph/graph.h"

const OperationInfo operations[OPERATION_COUNT] = {
#define X(id, name, result, purity) {name, result, purity},
    OPERATIONS(X)
#undef X
};
