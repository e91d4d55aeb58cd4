"""From a function's C++ to the orders in which it writes, marks and wakes."""
