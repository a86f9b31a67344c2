# Makes jq fit for assertions. A metric that is missing or NaN is null in a table, and plain jq
# holds that null < 0.2, that null + 1 is 1, and that all of nothing is true. Here each is an error.
# jq compiles its operators to calls of the names below; test_tools.sh checks that it still does.

def known: if . == null then error("a value is missing") else . end;
def filled: if length == 0 then error("there is nothing to check") else . end;

def plain_less(a; b): a < b;
def plain_plus(a; b): a + b;
def plain_all(condition): all(condition);
def plain_min: min;
def plain_max: max;

def _less(a; b): plain_less(a | known; b | known);
def _greater(a; b): b < a;
def _lesseq(a; b): b < a | not;
def _greatereq(a; b): a < b | not;
def _plus(a; b): plain_plus(a | known; b | known);
def all(condition): filled | plain_all(condition);
def all: all(.);
def min: filled | map(known) | plain_min;
def max: filled | map(known) | plain_max;
