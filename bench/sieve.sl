// The sieve of Eratosthenes. The time goes to filling an array and striding through it, so this
// shows the cost of an element access and its bounds check.

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function countPrimes(limit) {
  isPrime = newArray(limit + 1, true);
  count = 0;
  for (candidate = 2; candidate <= limit; candidate = candidate + 1) {
    if (isPrime[candidate]) {
      count = count + 1;
      for (multiple = 2 * candidate; multiple <= limit; multiple = multiple + candidate) {
        isPrime[multiple] = false;
      }
    }
  }
  return count;
}

function run(n, seed) {
  checksum = seed;
  for (i = 0; i < n; i = i + 1) {
    checksum = mix(checksum, countPrimes(5000 + checksum % 64));
  }
  return checksum;
}

// The number that the command line gives at this index, if it gives one.
function wordOr(index, fallback) {
  words = arguments();
  if (index >= length(words) || isNull(toNumber(words[index]))) {
    return fallback;
  }
  return toNumber(words[index]);
}

function main() {
  size = wordOr(0, 900);
  rounds = wordOr(1, 20);
  checksum = 1;
  for (round = 0; round < rounds; round = round + 1) {
    start = nanoTime();
    checksum = mix(checksum, run(size, checksum));
    elapsed = nanoTime() - start;
    println("round " + elapsed / 1000);
  }
  println("primes up to 5000: " + countPrimes(5000));
  println("result " + checksum);
}
