// Only hot code is compiled. isLeapYear is called often enough to pass the threshold; report is
// called once, and stays in the interpreter. The call table counts the calls in each tier.
//
//   trifle --trace-compilation-details --inline=none examples/tiering.sl
//   trifle --profile-calls examples/tiering.sl
//   trifle --profile-calls --jit=off examples/tiering.sl

function isLeapYear(year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

function report(count, years) {
  println(count + " leap years in " + years);
}

function main() {
  years = 400000;
  count = 0;
  for (year = 0; year < years; year = year + 1) {
    if (isLeapYear(year)) {
      count = count + 1;
    }
  }
  report(count, years);
}
