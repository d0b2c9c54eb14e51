// A misspelt method is looked for in the parents too.
Shape = new();
Shape.area = function (self) { };
function main() { new(Shape):arae(); }
