// The sieve of Eratosthenes. The time goes to filling an array and striding through it, so this
// shows the cost of an element access and its bounds check.

"use strict";

// Folds a non-negative value into a checksum.
function mix(checksum, value) {
  return (checksum * 31 + value) % 1000003;
}

function countPrimes(limit) {
  const isPrime = new Array(limit + 1).fill(true);
  let count = 0;
  for (let candidate = 2; candidate <= limit; candidate++) {
    if (isPrime[candidate]) {
      count++;
      for (let multiple = 2 * candidate; multiple <= limit; multiple += candidate) {
        isPrime[multiple] = false;
      }
    }
  }
  return count;
}

function run(n, seed) {
  let checksum = seed;
  for (let i = 0; i < n; i++) {
    checksum = mix(checksum, countPrimes(5000 + checksum % 64));
  }
  return checksum;
}

function main() {
  const size = Number(process.argv[2]) || 900;
  const rounds = Number(process.argv[3]) || 20;
  let checksum = 1;
  for (let round = 0; round < rounds; round++) {
    const start = process.hrtime.bigint();
    checksum = mix(checksum, run(size, checksum));
    const elapsed = process.hrtime.bigint() - start;
    console.log("round " + elapsed / 1000n);
  }
  console.log("primes up to 5000: " + countPrimes(5000));
  console.log("result " + checksum);
}

main();
