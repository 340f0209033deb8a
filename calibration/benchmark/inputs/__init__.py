"""The benchmark's inputs, each with its expected result."""
