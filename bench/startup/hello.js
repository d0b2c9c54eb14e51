// The time to start and stop.

"use strict";

console.log("Hello, world!");
