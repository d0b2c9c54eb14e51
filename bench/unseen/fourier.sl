// Smooths noisy signals with a fast Fourier transform, in place, on arrays of floats.

// A linear congruential generator.
Random = new();
Random.below = function (self, limit) {
  self.seed = self.seed * 48271 % 2147483647;
  return self.seed % limit;
};

function newRandom() {
  random = new(Random);
  random.seed = 1;
  return random;
}

PI = 3.141592653589793;

function swap(values, i, j) {
  kept = values[i];
  values[i] = values[j];
  values[j] = kept;
}

function reverseBits(value, size) {
  reversed = 0;
  for (bit = 1; bit < size; bit = bit * 2) {
    reversed = reversed * 2 + (value & 1);
    value = value >> 1;
  }
  return reversed;
}

function butterfly(re, im, i, j, c, s) {
  x = re[j] * c - im[j] * s;
  y = re[j] * s + im[j] * c;
  re[j] = re[i] - x;
  im[j] = im[i] - y;
  re[i] = re[i] + x;
  im[i] = im[i] + y;
}

function transform(re, im, sign) {
  size = length(re);
  for (i = 0; i < size; i = i + 1) {
    j = reverseBits(i, size);
    if (i < j) {
      swap(re, i, j);
      swap(im, i, j);
    }
  }
  for (half = 1; half < size; half = half * 2) {
    for (k = 0; k < half; k = k + 1) {
      c = cos(PI * k / half);
      s = sign * sin(PI * k / half);
      for (i = k; i < size; i = i + 2 * half) { butterfly(re, im, i, i + half, c, s); }
    }
  }
}

function main() {
  random = newRandom();
  size = 1024;
  total = 0.0;
  for (signal = 0; signal < 70; signal = signal + 1) {
    re = newArray(size, 0.0);
    im = newArray(size, 0.0);
    for (i = 0; i < size; i = i + 1) { re[i] = i % 128 / 64.0 + random:below(100) / 100.0; }
    transform(re, im, -1.0);
    for (i = 40; i <= size - 40; i = i + 1) { re[i] = im[i] = 0.0; }
    transform(re, im, 1.0);
    total = total + re[signal] / size;
  }
  println("result " + floor(total * 1000.0));
}
