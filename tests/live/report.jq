# Each of these takes an event of a JSON report.

# The samples of the rows whose keys pass the test.
def samples(test): [.entries[] | select(.keys | test) | .samples] | add // 0;

def percent(test): 100 * samples(test) / .samples;

def between($least; $most): . >= $least and . <= $most;

# The same allowance as assert_due.
def about($due): between($due * 2 / 3 | floor; $due * 3 / 2 + 5);

def ledger_balances:
  .ledger | .handler_runs == .recorded + .filtered + (.lost | del(.throttled) | add);
