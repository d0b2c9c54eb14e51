typedef int Graph;
