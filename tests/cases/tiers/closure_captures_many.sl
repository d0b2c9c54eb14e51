// More captures than a virtual object has fields.
function make(a) {
  b = a; c = a; d = a; e = a; f = a; g = a; h = a; i = a; j = a; k = a; l = a; m = a; n = a; o = a;
  p = a; q = a; r = a; s = a; t = a; u = a; v = a; w = a; x = a; y = a; z = a;
  A = 1; B = 1; C = 1; D = 1; E = 1; F = 1; G = 0.5;
  return function () {
    return a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t + u + v +
           w + x + y + z + A + B + C + D + E + F + G;
  };
}

function main() {
  total = 0;
  for (i = 0; i < 10000; i = i + 1) { total = total + make(i)(); }
  println(total);
}
