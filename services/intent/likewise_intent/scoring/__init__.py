"""Merit and confidence from examples, a query, feedback or nothing. Arrays in, arrays out."""
