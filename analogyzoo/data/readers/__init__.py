"""Reading benchmarks from files: archives, indexes and arrays."""
